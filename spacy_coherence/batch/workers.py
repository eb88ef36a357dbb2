"""Work shared out in order: here, among local processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Protocol, TypeVar

from tqdm import tqdm

from ..batching import batches
from ..errors import CoherenceError
from ..runtime import one_blas_thread, usable_cpus
from .cluster import on_cluster
from .ordering import in_order
from .running import Setup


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


def process_pool(jobs: int, ignores_interrupts: bool = False) -> Executor:
    """ignores_interrupts: Whether Ctrl+C is left to the parent, which then shuts the pool down."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(jobs, context, _end_with_parent, (ignores_interrupts,))


def _in_processes(
    work: Callable[[list[It]], list[T]], chunks: Iterable[list[It]], jobs: int
) -> Iterator[list[T]]:
    try:
        with process_pool(jobs) as pool:
            yield from in_order(lambda chunk: pool.submit(work, chunk), chunks, lambda: jobs)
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


@one_blas_thread()
def _alone(
    work: Callable[[Setup, Sequence[It]], list[T]], setup: Setup, chunk: list[It]
) -> list[T]:
    return work(replace(setup, threads=1), chunk)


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
        results = on_cluster(alone, chunks, workers.scheduler)
    elif len(first) == enough and workers.cores > 1 and (workers.jobs or workers.may_spawn):
        results = _in_processes(alone, chunks, workers.cores)
    else:
        results = map(partial(work, workers.here(setup)), chunks)
    with tqdm(total=total, unit=" texts", delay=1, leave=False, disable=None) as bar:
        for chunk in results:
            bar.update(len(chunk))
            yield from chunk
