"""The `report` command."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from .. import api
from ..batch.workers import Workers
from ..errors import CoherenceError
from ..formats.inputs import list_sources, read_records
from ..formats.outputs import check_output, whole_file
from ..formats.records import Columns
from ..report import html
from ..report.review import Review
from ..report.terminal import printable
from . import options

_PAGES = (".html", ".htm")


def _handouts(reviews: Iterable[Review], folder: Path) -> Iterator[tuple[Path, str]]:
    """A page for each text that could be read."""
    taken: set[str] = set()
    for review in reviews:
        if review.version:
            name = review.name
            stem = unique = re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "text"
            while unique.lower() in taken:
                unique = f"{stem}-{len(taken) + 1}" if unique == stem else f"{unique}-1"
            taken.add(unique.lower())
            yield folder / f"{unique}.html", html.handout(review)


def report(
    paths: options.Paths,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="An .html file, or a folder for one handout a text."),
    ],
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    rater: options.Rater = None,
    model: options.NamedModels = None,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
) -> None:
    """Write the annotated texts as one HTML page, or as handouts."""
    files = list_sources(paths)
    is_folder = output.is_dir() or not output.suffix and not output.exists()
    if not is_folder:
        check_output(output, files, _PAGES)
    records = read_records(files, Columns(text_column, id_column))
    reviews = list(
        api.reviews(
            records,
            models=options.named_models(model),
            rater=rater,
            parser=parser,
            coreference=coreference,
            workers=Workers(jobs),
        )
    )
    pages = _handouts(reviews, output) if is_folder else [(output, html.class_page(reviews))]
    for path, page in pages:
        if is_folder:
            check_output(path, [file for file in files if file.ending in _PAGES], _PAGES)
        with whole_file(path) as scratch:
            scratch.write_text(page, "utf8", errors="replace")
    failed = [review for review in reviews if not review.version]
    for review in failed:
        print(printable(review.status), file=sys.stderr)
    print(f"Wrote {output}", file=sys.stderr)
    if failed:
        raise CoherenceError(f"{len(failed)} of {len(reviews)} could not be read or scored")
