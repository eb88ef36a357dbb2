"""The `filter` command."""

from pathlib import Path
from typing import Annotated

import typer

from ..assessment.screening import MIN_SCORE
from ..batch.filtering import ERROR, KEPT, filter_into
from ..batch.running import scoring_setup
from ..batch.workers import Workers
from ..errors import CoherenceError
from ..formats.inputs import list_sources
from ..formats.outputs import FORMATS
from ..formats.records import Columns
from . import options
from .screen import print_figures


def filter_rows(
    paths: options.Paths,
    output: Annotated[
        Path, typer.Option("--output", "-o", help=f"For the kept rows: {', '.join(FORMATS)}.")
    ],
    rejected: Annotated[
        Path | None, typer.Option(help="A file for the other rows, each with its reason.")
    ] = None,
    min_score: Annotated[
        float, typer.Option(min=0, max=1, help="Drop the texts that score lower.")
    ] = MIN_SCORE,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    prompt: options.Prompt = None,
    prompt_column: options.PromptColumn = None,
    reader: Annotated[
        str, typer.Option(help="builtin, or a folder made by `train reader`.")
    ] = "builtin",
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Keep the generated texts worth keeping: none that loops, stops short or strays."""
    counts = filter_into(
        output,
        rejected,
        list_sources(paths),
        Columns(text_column, id_column, prompt_column),
        prompt,
        min_score,
        scoring_setup(reader=options.reader_source(reader)),
        Workers(jobs, scheduler),
    )
    total = counts.total()
    kept = counts.pop(KEPT)
    print_figures(
        {"read": total, KEPT: kept, "rejected": total - kept, **dict(counts.most_common())}, as_json
    )
    if counts[ERROR]:
        raise CoherenceError(f"{counts[ERROR]} of {total} could not be read or scored")
