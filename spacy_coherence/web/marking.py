"""Scoring, in the background, the drafts that wait in the store."""

import logging
import sqlite3
import threading

from ..batch.service import Service
from ..errors import CoherenceError
from ..formats.records import Record
from ..report.review import Review
from .store import Store

log = logging.getLogger(__name__)

_RETRY_SECONDS = 5


def follow_on(store: Store, draft_id: int) -> None:
    """Bring a scored draft into line with the one before it.

    A mark that the teacher dismissed there does not come back here. If other weights scored that
    draft, it is scored again, so that a change in the scores is the student's own.
    """
    with store.choosing(draft_id) as later:
        drafts = store.drafts(later.essay_id)
        place = [draft.id for draft in drafts].index(draft_id)
        earlier = drafts[place - 1]
        if not (place and earlier.review and later.review and later.review.was_read):
            return
        if not later.choices.dismissed:
            later.choices.dismissed.update(earlier.dismissed_in(later.review))
        if earlier.review.version != later.review.version:
            store.forget_review(earlier.id)


class Marker:
    """The store is the queue, so what a crash or a restart interrupts is taken up again."""

    def __init__(self, store: Store, service: Service) -> None:
        self._store, self._service = store, service
        self._changed = threading.Condition()
        self._taken: set[int] = set()
        self._is_stopped = False
        self._threads = [
            threading.Thread(target=self._work, daemon=True) for _ in range(service.jobs)
        ]
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def stop(self) -> None:
        self._is_stopped = True
        self.wake()
        for thread in self._threads:
            thread.join()

    def _take(self) -> tuple[int, Record] | None:
        with self._changed:
            while not self._is_stopped:
                if waiting := self._store.next_waiting(self._taken):
                    self._taken.add(waiting[0])
                    return waiting
                self._changed.wait()
        return None

    def _score(self, id: int, record: Record) -> None:
        try:
            review = self._service.review(record)
        except CoherenceError as error:
            if self._is_stopped:
                return
            review = Review(record.id, f"It could not be scored: {error}.")
        with self._store.transaction():
            if self._store.save_review(id, review, record.prompt):
                follow_on(self._store, id)

    def _work(self) -> None:
        while taken := self._take():
            try:
                self._score(*taken)
            except sqlite3.OperationalError as error:
                log.warning("A score could not be saved (%s); trying again", error)
                with self._changed:
                    self._changed.wait(_RETRY_SECONDS)
            with self._changed:
                self._taken.discard(taken[0])
