"""Scoring for a server: one text at a time, from many threads, for as long as it runs."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from dataclasses import replace
from typing import Any, TypeVar

from ..errors import CoherenceError
from ..formats.records import Record
from ..report.review import Review
from . import rows
from .reviews import reviewed
from .running import Setup
from .workers import process_pool

T = TypeVar("T")

_WARM_UP = Record("", "The kettle boiled. We made tea.")


def _rows(setup: Setup, records: Sequence[Record]) -> list[dict[str, Any]]:
    contents = rows.Contents(issues=True)
    return rows.rows_of(rows.results(contents, setup, records), contents, setup)


class Service:
    """A text that someone is typing is scored in this process, so that no class holds it up.

    All else goes to `jobs` worker processes, which start when they are first needed. The
    component is not safe to share among threads, so this process runs it on one alone.
    """

    def __init__(self, setup: Setup, jobs: int) -> None:
        self.jobs = jobs
        self._setup = setup
        self._here = ThreadPoolExecutor(1)
        self._pool: Executor | None = None
        self._pool_lock = threading.Lock()
        self._here.submit(reviewed, setup, [_WARM_UP], in_full=False)

    def _working_pool(self, broken: Executor | None) -> Executor:
        with self._pool_lock:
            if self._pool is None or self._pool is broken:
                self._pool = process_pool(self.jobs, ignores_interrupts=True)
            return self._pool

    def _shared_out(self, work: Callable[[Setup, Sequence[Record]], list[T]], record: Record) -> T:
        if self.jobs == 1:
            return self._here.submit(work, self._setup, [record]).result()[0]
        # A killed worker fails every text in its pool, so each gets a second chance.
        pool = None
        for _ in range(2):
            pool = self._working_pool(broken=pool)
            try:
                return pool.submit(work, replace(self._setup, threads=1), [record]).result()[0]
            except BrokenExecutor:
                continue
        raise CoherenceError("the process that was scoring it ended, perhaps for want of memory")

    def row(self, record: Record) -> dict[str, Any]:
        """What `score` gives for the text."""
        return self._shared_out(_rows, record)

    def review(self, record: Record) -> Review:
        return self._shared_out(reviewed, record)

    def quick_review(self, record: Record) -> Review:
        """The scores and marks alone, ahead of any queue."""
        return self._here.submit(reviewed, self._setup, [record], in_full=False).result()[0]

    def close(self) -> None:
        for pool in filter(None, (self._here, self._pool)):
            pool.shutdown(cancel_futures=True)
