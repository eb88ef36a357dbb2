"""The `score` command."""

import json
import sys
import tempfile
import uuid
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from spacy.tokens import Doc

from .. import storage
from ..errors import CoherenceError
from ..models.registry import DEFAULT_MODELS
from ..pipeline import state
from ..pipeline.reviews import review_of
from ..report.terminal import describe, printable
from . import options
from .inputs import list_files, read_records
from .journal import Journal
from .outputs import FORMATS, Row, check_output, write_rows
from .records import Columns, Record
from .running import Setup, component, located, scored_docs
from .screen import print_table
from .workers import Workers, run

_PLACE = ("sentence", "start", "end", "text", "score", "kind", "reason")


class Unit(StrEnum):
    document = "document"
    sentence = "sentence"
    issue = "issue"


class Result(NamedTuple):
    """One document's rows, the cells that came with it, and its error or its description."""

    rows: list[Row]
    columns: Row
    error: str | None
    description: str | None


def scoring_setup(
    parser: str, coreference: str | None, models: list[str] | None, rater: Path | None
) -> Setup:
    named = dict(DEFAULT_MODELS)
    for model in models or ():
        name, _, source = model.rpartition("=")
        named[name or Path(source).name.replace("-", "_")] = located(source)
    if taken := {
        "id",
        "score",
        "rating",
        "status",
        "error",
        "version",
        "n_sentences",
        "n_issues",
    } & set(named):
        raise CoherenceError(
            f"a model cannot be named {taken.pop()}; name it with --model NAME=FOLDER"
        )
    setup = Setup(
        parser, coreference, tuple(named.items()), str(rater.absolute()) if rater else None
    )
    component(setup)
    return setup


def _rounded(value: Any) -> Any:
    return round(value, 6) if isinstance(value, float) else value


def _document_rows(doc: Doc, indices: bool) -> list[Row]:
    row = {
        "score": doc._.coherence_score,
        **doc._.coherence_scores,
        "rating": doc._.coherence_rating,
    }
    row |= {
        "n_sentences": len(doc.spans[state.SENTENCES]),
        "n_issues": len(doc.spans[state.ISSUES]),
    }
    return [row | (doc._.coherence_indices if indices else {})]


def _located_rows(doc: Doc, unit: Unit) -> list[Row]:
    review = review_of(doc)
    rows: list[Row] = []
    for k, sentence in enumerate(review.sentences):
        issues = review.issues_by_sentence[k]
        parts = (
            [(sentence, issues)]
            if unit == Unit.sentence
            else [(issue, [issue]) for issue in issues]
        )
        for place, found in parts:
            kinds, reasons = "; ".join(i.kind for i in found), " ".join(i.reason for i in found)
            cells = (
                k + 1,
                place.start,
                place.end,
                review.text[place.start : place.end],
                sentence.score,
                kinds or None,
                reasons or None,
            )
            rows.append(dict(zip(_PLACE, cells, strict=True)))
    # A text that could not be scored keeps a row, to carry its status.
    return rows or ([{}] if review.score is None else [])


def _results(
    unit: Unit, indices: bool, explain: bool, setup: Setup, records: Sequence[Record]
) -> list[Result]:
    results = []
    for record, doc in zip(records, scored_docs(setup, records), strict=True):
        rows: list[Row] = [{}]
        if isinstance(doc, Doc):
            rows = (
                _document_rows(doc, indices) if unit == Unit.document else _located_rows(doc, unit)
            )
            outcome = {
                "status": doc._.coherence_status,
                "error": None,
                "version": doc._.coherence_version,
            }
        else:
            outcome = {"status": "error", "error": str(doc), "version": None}
        rows = [
            {"id": record.id} | {name: _rounded(v) for name, v in row.items()} | outcome
            for row in rows
        ]
        description = describe(review_of(doc)) if explain and isinstance(doc, Doc) else None
        results.append(Result(rows, record.columns, outcome["error"], description))
    return results


def _layout(results: Iterable[Sequence[Any]], ours: list[str]) -> tuple[list[str], dict[str, str]]:
    """Our columns, and the name that each of theirs goes by so that none is lost."""
    names, theirs = dict.fromkeys(ours), {}
    for rows, columns, *_ in results:
        names.update(dict.fromkeys(name for row in rows[:1] for name in row))
        theirs.update({name: name for name in columns})
    taken = {name.lower() for name in names}
    for name in theirs:
        while theirs[name].lower() in taken or theirs[name] != name and theirs[name] in theirs:
            theirs[name] = f"input_{theirs[name]}"
        taken |= {theirs[name].lower()} if theirs[name] != name else set()
    return list(names), theirs


def _merged(results: Iterable[Sequence[Any]], theirs: dict[str, str]) -> Iterable[Row]:
    for rows, columns, *_ in results:
        yield from (row | {theirs[name]: cell for name, cell in columns.items()} for row in rows)


def _job(files: Sequence[Path], *settings: object) -> str:
    """Changes whenever the inputs or the settings do. Standard input is never the same twice."""
    stamps = [
        (str(path), path.stat().st_size, path.stat().st_mtime_ns)
        if path.is_file()
        else uuid.uuid4()
        for path in files
    ]
    return storage.fingerprint(ascii([stamps, settings]).encode())


class _Tally:
    """Counts the results that pass through it, and prints their errors."""

    texts = failures = 0

    def __call__(self, result: Sequence[Any]) -> Result:
        result = Result(*result)
        self.texts, self.failures = self.texts + 1, self.failures + bool(result.error)
        if result.error:
            print(printable(result.error), file=sys.stderr)
        return result


def _show(results: Iterable[Result], ours: list[str], hidden: set[str], tally: _Tally) -> None:
    """The rows wait in a scratch file until the columns' widths are known."""
    with tempfile.TemporaryDirectory() as folder:
        journal, description = Journal(Path(folder, "rows"), ""), None
        for result in results:
            journal.add(result._replace(columns={}))
            description = result.description
        names, _ = _layout(map(tally, journal), ours)
        print_table([name for name in names if name not in hidden], partial(_merged, journal, {}))
    if description:
        print(f"\n{description}")


def score(
    paths: options.Paths,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help=f"A file to write: {', '.join(FORMATS)}.")
    ] = None,
    by: Annotated[
        Unit, typer.Option(case_sensitive=False, help="What each row is.")
    ] = Unit.document,
    indices: Annotated[
        bool, typer.Option("--indices", help="Add the named cohesion indices.")
    ] = False,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    rater: options.Rater = None,
    model: options.NamedModels = None,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each row as a line of JSON.")
    ] = False,
) -> None:
    """Score texts: how coherent each is, where it breaks and why."""
    if indices and by != Unit.document:
        raise CoherenceError("--indices describes whole documents; leave out --by")
    files, columns = list_files(paths), Columns(text_column, id_column)
    if output:
        check_output(output, files, FORMATS)
    setup = scoring_setup(parser, coreference, model, rater)
    pipe = component(setup)
    ours = (
        ["score", *dict(setup.models), "rating", "n_sentences", "n_issues"]
        if by == Unit.document
        else list(_PLACE)
    )
    ours = ["id", *ours, "status", "error", "version"]
    records = read_records(files, columns)
    first = list(islice(records, 2))
    explain = len(first) == 1 and by == Unit.document and not (output or as_json)
    records, work = chain(first, records), partial(_results, by, indices, explain)
    workers, total, tally = (
        Workers(jobs, scheduler),
        len(files) if len(files) > 1 else None,
        _Tally(),
    )
    if output:
        journal = Journal(
            output,
            _job(
                files,
                by,
                indices,
                columns,
                setup,
                pipe.assessor.version,
                pipe.rater and pipe.rater.version,
            ),
        )
        if journal.done:
            print(f"Going on after {journal.done} texts", file=sys.stderr)
        for result in run(work, setup, islice(records, journal.done, None), workers, total):
            journal.add(result)
        names, theirs = _layout(map(tally, journal), ours)
        write_rows(output, [*names, *theirs.values()], partial(_merged, journal, theirs))
        journal.remove()
        print(
            f"Wrote {tally.texts} {'text' if tally.texts == 1 else 'texts'} to {output}",
            file=sys.stderr,
        )
    elif as_json:
        for result in map(tally, run(work, setup, records, workers, total)):
            names, theirs = _layout([result], ours)
            for row in _merged([result], theirs):
                print(json.dumps(dict.fromkeys(names) | row), flush=True)
    else:
        _show(
            run(work, setup, records, workers, total),
            ours,
            {"error", "version", *(() if rater else ["rating"])},
            tally,
        )
    if tally.failures:
        raise CoherenceError(f"{tally.failures} of {tally.texts} could not be read or scored")
