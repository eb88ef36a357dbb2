"""The `score` command."""

import json
import logging
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from ..batch.journal import Journal
from ..batch.rows import Contents, Result, Table, Unit, column_names, results
from ..batch.running import component, scoring_setup
from ..batch.scoring import Tally, score_into
from ..batch.workers import Workers, run
from ..errors import CoherenceError
from ..formats.inputs import count_texts, list_sources, read_records
from ..formats.outputs import FORMATS, Row
from ..formats.records import Columns
from . import options
from .screen import print_table

log = logging.getLogger(__name__)

SCORED_TOO_LOW = 3
_LONGEST_LEADING_ID = 40
_NEVER_SHOWN = ("error", "version")
_SHOWN_IF_FILLED = ("language", "relevance", "coverage", "rating", "related", "author")


def _shown_columns(names: Sequence[str], rows: Iterable[Row]) -> list[str]:
    hidden, has_long_ids = {*_NEVER_SHOWN, *_SHOWN_IF_FILLED}, False
    for row in rows:
        hidden -= {name for name in _SHOWN_IF_FILLED if row.get(name) is not None}
        has_long_ids |= len(row["id"]) > _LONGEST_LEADING_ID
    shown = [name for name in (*names, "author") if name not in hidden]
    if has_long_ids and "author" in shown:  # As learning platforms name their files
        shown[0], shown[-1] = shown[-1], shown[0]
    return shown


def _show(found: Iterable[Result], names: Sequence[str]) -> None:
    """The rows wait in a scratch file until the columns' widths are known."""
    description = None
    with tempfile.TemporaryDirectory() as folder:
        journal = Journal(Path(folder, "rows"), "")
        for result in found:
            for row in result.rows:
                journal.add(row | {"author": result.author})
            description = result.description
        print_table(_shown_columns(names, journal), lambda: journal)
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
    fail_under: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Exit with status 3 if any text scores lower."),
    ] = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    prompt: options.Prompt = None,
    prompt_column: options.PromptColumn = None,
    reader: options.Reader = "builtin",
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
    if fail_under is not None and options.reader_source(reader) is None:
        raise CoherenceError("--fail-under needs a score, and there is none with --reader none")
    sources, columns = list_sources(paths), Columns(text_column, id_column, prompt_column)
    workers, contents, tally = Workers(jobs, scheduler), Contents(by, indices), Tally(fail_under)
    models, source = options.named_models(model), options.reader_source(reader)
    setup = workers.here(scoring_setup(models, rater, parser, coreference, reader=source))
    component(setup)
    if output:
        score_into(output, sources, columns, prompt, contents, setup, workers, tally)
        log.info("Wrote %d %s to %s", tally.texts, "text" if tally.texts == 1 else "texts", output)
    else:
        records = read_records(sources, columns, prompt)
        first = list(islice(records, 2))
        contents = replace(
            contents, explain=len(first) == 1 and by == Unit.document and not as_json
        )
        names = column_names(contents, setup)
        found = tally.counted(
            run(
                partial(results, contents),
                setup,
                chain(first, records),
                workers,
                count_texts(sources),
            )
        )
        if as_json:
            for row in Table(names).rows(found):
                print(json.dumps(row), flush=True)
        else:
            _show(found, names)
    faults = f"{tally.failures} of {tally.texts} could not be read or scored"
    if tally.under_floor:
        if tally.failures:
            log.error("%s", faults)
        log.error("%d of %d scored under %g", tally.under_floor, tally.texts, fail_under)
        raise typer.Exit(SCORED_TOO_LOW)
    if tally.failures:
        raise CoherenceError(faults)
