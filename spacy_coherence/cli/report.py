"""The `report` command."""

import logging
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .. import api
from ..batch.workers import Workers
from ..errors import CoherenceError
from ..formats.inputs import list_sources, read_records
from ..formats.records import Columns
from ..report.html import HANDOUT_MARKS
from . import options

log = logging.getLogger(__name__)


class Format(StrEnum):
    html = "html"
    docx = "docx"


def report(
    paths: options.Paths,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="An .html or .docx file, or a folder for one file a student."
        ),
    ],
    format: Annotated[
        Format | None,
        typer.Option(help="In a folder: handouts (the default), or Word files with comments."),
    ] = None,
    marks: Annotated[
        int, typer.Option(min=1, help="The most marks that a handout shows.")
    ] = HANDOUT_MARKS,
    no_scores: Annotated[
        bool, typer.Option("--no-scores", help="Leave the scores off handouts and Word files.")
    ] = False,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    author_column: options.AuthorColumn = None,
    prompt: options.Prompt = None,
    prompt_column: options.PromptColumn = None,
    reader: options.Reader = "builtin",
    rater: options.Rater = None,
    model: options.NamedModels = None,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
) -> None:
    """Write the marked texts as one page, as handouts, or as Word files with comments."""
    columns = Columns(text_column, id_column, prompt_column, author_column)
    reviews = api.report(
        read_records(list_sources(paths), columns, prompt),
        output,
        format=format,
        marks=marks,
        scores=not no_scores,
        models=options.named_models(model),
        reader=options.reader_source(reader),
        rater=rater,
        parser=parser,
        coreference=coreference,
        workers=Workers(jobs),
    )
    failed = [review.status for review in reviews if not review.was_read]
    for cause in failed:
        log.warning("%s", cause)
    log.info("Wrote %s", output)
    if failed:
        raise CoherenceError(f"{len(failed)} of {len(reviews)} could not be read or scored")
