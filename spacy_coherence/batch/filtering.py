"""The job of keeping the generated texts that are worth it."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..assessment.screening import Rejection, rejection_on_reading, rejection_on_sight
from ..errors import CoherenceError
from ..formats.docs import record_doc
from ..formats.inputs import count_texts, read_records
from ..formats.outputs import FORMATS, Row, check_output, claimed, write_rows
from ..formats.records import Columns, Record
from ..formats.sources import Source
from ..pipeline import state
from ..syntax.sentences import find_prose
from .journal import Journal, job_name, resumed
from .rows import Result, Table
from .running import Setup, blank_pipeline, scored_docs
from .workers import Workers

log = logging.getLogger(__name__)

KEPT, ERROR = "kept", "error"


class Decision(NamedTuple):
    """reason, detail: Why the text is rejected; None if it is kept.

    score, relevance: None also where a cheap check made a model run needless.
    """

    reason: str | None = None
    detail: str | None = None
    score: float | None = None
    relevance: float | None = None


def check_settings(setup: Setup, min_score: float) -> None:
    if setup.reader is None:
        raise CoherenceError("filtering needs a reader; name one, or leave the setting out")
    if not 0 <= min_score <= 1:
        raise CoherenceError(f"the least score must be from 0 to 1, not {min_score}")


def on_sight(nlp: Language, record: Record) -> Rejection | None:
    try:
        doc = record_doc(nlp, record)
    except CoherenceError:
        return None  # It fails again in the pipeline, which names the record.
    prose = find_prose(doc, state.given_blocks(doc))
    tokens = [word for sentence in prose.sentences for word in sentence.words]
    return rejection_on_sight(doc.text, prose.blocks, tokens, bool(record.prompt))


def _on_reading(doc: Doc | CoherenceError, min_score: float) -> Decision:
    if not isinstance(doc, Doc):
        return Decision(ERROR, str(doc))
    assessment = state.assessment_of(doc)
    reason, detail = rejection_on_reading(doc.text, assessment, min_score) or (None, None)
    return Decision(reason, detail, assessment.score, assessment.relevance)


def decisions(min_score: float, setup: Setup, records: Sequence[Record]) -> list[Decision]:
    """Only the texts that pass the cheap checks go through the models."""
    nlp = blank_pipeline()
    seen = [on_sight(nlp, record) for record in records]
    passed = [record for record, rejection in zip(records, seen, strict=True) if not rejection]
    docs = iter(scored_docs(setup, passed) if passed else ())
    return [
        Decision(rejection.reason, rejection.detail)
        if rejection
        else _on_reading(next(docs), min_score)
        for rejection in seen
    ]


def _own_row(record: Record) -> Row:
    if record.row is not None:
        return record.row
    return {"id": record.id} | ({} if record.text is None else {"text": record.text})


def _decided_rows(
    min_score: float, setup: Setup, records: Sequence[Record]
) -> list[tuple[Row, Decision]]:
    return list(zip(map(_own_row, records), decisions(min_score, setup, records), strict=True))


def _write(journal: Journal, output: Path, rejected: Path | None) -> Counter[str]:
    def entries() -> Iterator[tuple[Row, Decision]]:
        return ((row, Decision(*decision)) for row, decision in journal)

    counts: Counter[str] = Counter({KEPT: 0})
    names: dict[str, None] = {}
    table = Table(Decision._fields)
    for row, decision in entries():
        counts[decision.reason or KEPT] += 1
        if decision.reason:
            table.make_room(row)
        if decision.reason == ERROR:
            log.error("%s", decision.detail)
        else:
            names.update(dict.fromkeys(row))

    def rejections() -> Iterator[Result]:
        return (Result("", [own._asdict()], row) for row, own in entries() if own.reason)

    if rejected:
        write_rows(rejected, table.names, lambda: table.rows(rejections()), keep_nested=True)
    # In JSON lines, a row need not be given the cells that only others have.
    shared = [] if output.suffix.lower() == ".jsonl" else list(names)
    write_rows(
        output, shared, lambda: (row for row, own in entries() if not own.reason), keep_nested=True
    )
    return counts


def filter_into(
    output: Path,
    rejected: Path | None,
    sources: Sequence[Source],
    columns: Columns,
    prompt: str | None,
    min_score: float,
    setup: Setup,
    workers: Workers,
) -> Counter[str]:
    """Write the rows worth keeping, going on from any run of the same job that was stopped.

    RETURNS: How many rows were `kept`, and how many were rejected for each reason.
    """
    check_settings(setup, min_score)
    for path in filter(None, (output, rejected)):
        check_output(path, sources, FORMATS)
    if rejected and rejected.resolve() == output.resolve():
        raise CoherenceError("the kept and the rejected rows need two different files")
    setup = workers.here(setup)
    job = job_name(sources, setup, "filter", columns, prompt, min_score)
    records, work = read_records(sources, columns, prompt), partial(_decided_rows, min_score)
    with (
        claimed(rejected) if rejected else nullcontext(),
        resumed(output, job, work, setup, records, workers, count_texts(sources)) as journal,
    ):
        return _write(journal, output, rejected)
