"""How the networks run: onnxruntime's sessions, and the threads that we may use."""

import multiprocessing
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

_MAX_DEFAULT_THREADS = 4
_CUDA = "CUDAExecutionProvider"


@cache
def usable_cpus() -> int:
    """The CPUs that this process may use, within a container's quota."""
    import joblib

    return int(joblib.cpu_count())


def default_threads() -> int:
    """One in a worker process; otherwise OMP_NUM_THREADS, or the CPUs allowed, up to four."""
    if multiprocessing.parent_process():
        return 1
    if os.environ.get("OMP_NUM_THREADS", "").isdigit():
        return max(1, int(os.environ["OMP_NUM_THREADS"]))
    return min(usable_cpus(), _MAX_DEFAULT_THREADS)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


class _BlasLimit:
    """The limit is the whole process's, so the last of our threads to leave lifts it."""

    def __init__(self) -> None:
        self._lock, self._holders, self._limit = threading.Lock(), 0, ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(_blas().limit(limits=1))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


# Our matrices are small: numpy's own threads would only spin, and fight any other workers.
one_blas_thread = _BlasLimit()


@cache
def import_onnxruntime() -> ModuleType:
    """onnxruntime without its telemetry, which it would start, with a stored id, as it loads."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    # For Windows' own tracing, and for a host program that loaded onnxruntime before us.
    onnxruntime.disable_telemetry_events()
    return onnxruntime


def _providers() -> tuple[str, ...]:
    """The GPU too, after `spacy.prefer_gpu()` or `require_gpu()`, if onnxruntime has one."""
    from thinc.api import get_current_ops

    on_gpu = get_current_ops().device_type == "gpu"
    if on_gpu and _CUDA in import_onnxruntime().get_available_providers():
        return _CUDA, "CPUExecutionProvider"
    return ("CPUExecutionProvider",)


class Session:
    """An ONNX model, loaded at its first run. Safe to share between threads, and to fork.

    It has no threads of its own, which a fork would lose. Callers bring theirs, and each run
    releases the GIL.
    """

    def __init__(self, *parts: bytes) -> None:
        self._parts = parts
        self._loaded: dict[tuple[str, ...], Any] = {}

    def _load(self, providers: tuple[str, ...]) -> Any:
        onnxruntime = import_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        return onnxruntime.InferenceSession(b"".join(self._parts), options, list(providers))

    def load(self) -> Any:
        """onnxruntime's session for this thread's device. Call it before starting other threads."""
        providers = _providers()
        if providers not in self._loaded:
            self._loaded[providers] = self._load(providers)
        return self._loaded[providers]

    def run(
        self, outputs: Sequence[str] | None, inputs: Mapping[str, np.ndarray]
    ) -> list[np.ndarray]:
        found: list[np.ndarray] = self.load().run(outputs, inputs)
        return found


def open_session(model_bytes: bytes, addition: bytes = b"") -> Session:
    """addition: A serialized model to merge into it."""
    return Session(*filter(None, (model_bytes, addition)))
