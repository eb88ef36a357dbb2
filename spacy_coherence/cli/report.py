"""The `report` command."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .. import api
from ..batch import reports
from ..batch.workers import Workers
from ..errors import CoherenceError
from ..formats.inputs import list_sources, read_records
from ..formats.outputs import check_output
from ..formats.records import Columns
from ..report.html import HANDOUT_MARKS
from ..report.terminal import printable
from ..report.wording import counted
from . import options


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
    files = list_sources(paths)
    is_folder = output.is_dir() or not output.suffix and not output.exists()
    if not is_folder:
        endings = {Format.html: reports.PAGES, Format.docx: (reports.WORD,)}
        check_output(output, files, endings[format] if format else (*reports.PAGES, reports.WORD))
    columns = Columns(text_column, id_column, prompt_column, author_column)
    records = list(read_records(files, columns, prompt))
    reviews = list(
        api.reviews(
            records,
            models=options.named_models(model),
            reader=options.reader_source(reader),
            rater=rater,
            parser=parser,
            coreference=coreference,
            workers=Workers(jobs),
        )
    )
    if is_folder:
        ending = f".{format or Format.html}"
        written = reports.write_handouts(output, records, reviews, ending, marks)
        outcome = f"Wrote {counted(len(written), 'file')} in {output}"
    else:
        reports.write_report(output, reviews)
        outcome = f"Wrote {output}"
    failed = [review.status for review in reviews if not review.was_read]
    for line in (*failed, outcome):
        print(printable(line), file=sys.stderr)
    if failed:
        raise CoherenceError(f"{len(failed)} of {len(reviews)} could not be read or scored")
