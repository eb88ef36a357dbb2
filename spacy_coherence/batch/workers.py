"""Work shared out in order: here, among local processes, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Protocol, TypeVar

from tqdm import tqdm

from ..assessment.assessor import bundled_assessor
from ..batching import batches
from ..errors import CoherenceError
from ..runtime import one_blas_thread, usable_cpus
from .running import Setup, forget_folders

log = logging.getLogger(__name__)


class Item(Protocol):
    @property
    def size(self) -> int:
        """About how many characters there are to read."""


It = TypeVar("It", bound=Item)
T = TypeVar("T")

_ITEMS_AT_ONCE = 64
_CHARACTERS_AT_ONCE = 50_000
# Processes take a second or two to start, which fewer chunks than this would not repay.
_CHUNKS_FOR_PROCESSES = 12
_MAX_DEFAULT_JOBS = 8
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    """Where the work is done.

    jobs: The cores to use; by default, as many as pay. scheduler: A Dask scheduler's address.
    may_spawn: Whether processes may be started unasked. They import the main module again, which
    only a program that is written for it allows.
    """

    jobs: int | None = None
    scheduler: str | None = None
    may_spawn: bool = True

    @property
    def cores(self) -> int:
        return min(self.jobs or _MAX_DEFAULT_JOBS, usable_cpus())

    def here(self, setup: Setup) -> Setup:
        """The setup for this process, so that its component is built only once."""
        return replace(setup, threads=self.cores) if self.jobs else setup


def _in_order(
    pool: Executor,
    work: Callable[[list[It]], list[T]],
    chunks: Iterable[list[It]],
    width: Callable[[], int],
) -> Iterator[list[T]]:
    """Like `Executor.map`, but reading only a little ahead of what `width` workers can take."""
    pending: deque[Future[list[T]]] = deque()
    try:
        for chunk in chunks:
            pending.append(pool.submit(work, chunk))
            while len(pending) > 2 * width():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def process_pool(jobs: int, ignores_interrupts: bool = False) -> Executor:
    """ignores_interrupts: Whether Ctrl+C is left to the parent, which then shuts the pool down."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(jobs, context, _end_with_parent, (ignores_interrupts,))


def _in_processes(
    work: Callable[[list[It]], list[T]], chunks: Iterable[list[It]], jobs: int
) -> Iterator[list[T]]:
    try:
        with process_pool(jobs) as pool:
            yield from _in_order(pool, work, chunks, lambda: jobs)
    except BrokenExecutor:
        raise CoherenceError(
            "a worker process was killed, perhaps for want of memory; run the command again "
            "with fewer --jobs"
        ) from None


def _end_with_parent(ignores_interrupts: bool) -> None:
    """A pool's processes would otherwise wait for ever once the command is killed."""
    if ignores_interrupts:
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


_current_run = [""]


def _on_worker(
    version: str, run_name: str, work: Callable[[list[It]], list[T]], chunk: list[It]
) -> list[T]:
    """A cluster's workers outlive a command, and model folders may have changed since the last."""
    if bundled_assessor().version != version:
        raise CoherenceError(
            "a worker has another release of spacy-coherence; install the same one everywhere"
        )
    if _current_run != [run_name]:
        forget_folders()
        _current_run[:] = [run_name]
    return work(chunk)


@one_blas_thread()
def _alone(
    work: Callable[[Setup, Sequence[It]], list[T]], setup: Setup, chunk: list[It]
) -> list[T]:
    return work(replace(setup, threads=1), chunk)


def _on_cluster(
    work: Callable[[list[It]], list[T]], chunks: Iterable[list[It]], address: str
) -> Iterator[list[T]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CoherenceError(
            '--scheduler needs Dask. Run: pip install "spacy-coherence[dask]"'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CoherenceError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        if not client.nthreads():
            log.info("Waiting for a worker to join %s", address)
        task = partial(_on_worker, bundled_assessor().version, uuid.uuid4().hex, work)
        try:
            yield from _in_order(
                client.get_executor(pure=False),
                task,
                chunks,
                lambda: max(1, sum(client.nthreads().values())),
            )
        except (KilledWorker, CancelledError) as error:
            raise CoherenceError(
                f"the cluster at {address} gave up ({error}); run the command again"
            ) from None


def run(
    work: Callable[[Setup, Sequence[It]], list[T]],
    setup: Setup,
    items: Iterable[It],
    workers: Workers,
    total: int | None = None,
) -> Iterator[T]:
    """One result for each item, with a progress bar on a terminal if the run is long."""
    rest = batches(items, _ITEMS_AT_ONCE, lambda item: item.size, _CHARACTERS_AT_ONCE)
    enough = 2 if workers.jobs else _CHUNKS_FOR_PROCESSES
    first = list(islice(rest, enough))
    chunks = chain(first, rest)
    alone = partial(_alone, work, setup)
    if workers.scheduler:
        results = _on_cluster(alone, chunks, workers.scheduler)
    elif len(first) == enough and workers.cores > 1 and (workers.jobs or workers.may_spawn):
        results = _in_processes(alone, chunks, workers.cores)
    else:
        results = map(partial(work, workers.here(setup)), chunks)
    with tqdm(total=total, unit=" texts", delay=1, leave=False, disable=None) as bar:
        for chunk in results:
            bar.update(len(chunk))
            yield from chunk
