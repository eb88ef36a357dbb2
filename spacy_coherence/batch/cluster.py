"""Work on a Dask cluster."""

import logging
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial

from ..assessment.assessor import bundled_assessor
from ..errors import CoherenceError
from ..version import __version__
from .ordering import Chunk, Done, in_order
from .running import forget_folders

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_current_run = [""]


def _release() -> str:
    return f"{__version__} {bundled_assessor().version}"


def _on_worker(version: str, run_name: str, work: Callable[[Chunk], Done], chunk: Chunk) -> Done:
    """A cluster's workers outlive a command, and model folders may have changed since the last."""
    if _release() != version:
        raise CoherenceError(
            "a worker has another release of spacy-coherence; install the same one everywhere"
        )
    if _current_run != [run_name]:
        forget_folders()
        _current_run[:] = [run_name]
    return work(chunk)


def on_cluster(
    work: Callable[[Chunk], Done], chunks: Iterable[Chunk], address: str
) -> Iterator[Done]:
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
        task = partial(_on_worker, _release(), uuid.uuid4().hex, work)
        # Not `get_executor`, which takes a result for an error if its worker dies as it is fetched.
        submit = partial(client.submit, task, pure=False)
        try:
            yield from in_order(submit, chunks, lambda: max(1, sum(client.nthreads().values())))
        except (KilledWorker, CancelledError) as error:
            raise CoherenceError(
                f"the cluster at {address} gave up ({error}); run the command again"
            ) from None
