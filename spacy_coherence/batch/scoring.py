"""The job of scoring files into a table."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..formats.inputs import count_texts, read_records
from ..formats.outputs import FORMATS, check_output, write_rows
from ..formats.records import Columns
from ..formats.sources import Source
from ..report.wording import LOW_COVERAGE
from .journal import job_name, resumed
from .rows import Contents, Result, Table, column_names, results
from .running import Setup
from .workers import Workers

log = logging.getLogger(__name__)

_MOST_NOTICES = 10


@dataclass
class Tally:
    """Counts the results that pass through it, and reports those that need a second look.

    floor: The score that no text should fall under.
    """

    floor: float | None = None
    texts: int = 0
    failures: int = 0
    partly_scored: int = 0
    under_floor: int = 0

    def counted(self, found: Iterable[Result]) -> Iterator[Result]:
        for result in found:
            self._count(result)
            yield result
        if self.partly_scored > _MOST_NOTICES:
            log.warning(
                "Much was left out of %d more texts; see the coverage column",
                self.partly_scored - _MOST_NOTICES,
            )

    def _count(self, result: Result) -> None:
        self.texts += 1
        if result.error:
            self.failures += 1
            log.error("%s", result.error)
        if result.score is None:
            return
        if self.floor is not None and result.score < self.floor:
            self.under_floor += 1
            if self.under_floor <= _MOST_NOTICES:
                log.warning("%s scores %.3f, under %g", result.id, result.score, self.floor)
        if result.coverage is not None and result.coverage < LOW_COVERAGE:
            self.partly_scored += 1
            if self.partly_scored <= _MOST_NOTICES:
                log.warning(
                    "%s: only %.0f%% of its words were scored; `spacy-coherence text` shows which",
                    result.id,
                    100 * result.coverage,
                )


def score_into(
    output: Path,
    sources: Sequence[Source],
    columns: Columns,
    prompt: str | None,
    contents: Contents,
    setup: Setup,
    workers: Workers,
    tally: Tally,
) -> None:
    """Write every text's rows, going on from any run of the same job that was stopped."""
    check_output(output, sources, FORMATS)
    setup = workers.here(setup)
    job = job_name(sources, setup, columns, prompt, contents)
    records, table = read_records(sources, columns, prompt), Table(column_names(contents, setup))
    work, total = partial(results, contents), count_texts(sources)
    with resumed(output, job, work, setup, records, workers, total) as journal:

        def finished() -> Iterator[Result]:
            return (Result(*entry) for entry in journal)

        for result in tally.counted(finished()):
            table.make_room(result.columns)
        write_rows(output, table.names, lambda: table.rows(finished()))
