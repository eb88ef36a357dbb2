"""The `report` command."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..errors import CoherenceError
from ..pipeline.reviews import review_of
from ..report import html
from ..report.review import Review
from ..report.terminal import printable
from . import options
from .inputs import list_files, read_records
from .outputs import check_output, whole_file
from .records import Columns, Record
from .running import Setup, component, scored_docs
from .score import scoring_setup
from .workers import Workers, run

_PAGES = (".html", ".htm")


def _reviews(setup: Setup, records: Sequence[Record]) -> list[tuple[Review, Path]]:
    return [
        (
            review_of(doc, record.id, component(setup).reorder(doc))
            if isinstance(doc, Doc)
            else Review(record.id, str(doc)),
            record.path,
        )
        for record, doc in zip(records, scored_docs(setup, records), strict=True)
    ]


def _handouts(reviews: Iterable[tuple[Review, Path]], folder: Path) -> Iterator[tuple[Path, str]]:
    """A page for each text that could be read, named after it and not after where it was kept."""
    taken: set[str] = set()
    for review, path in reviews:
        if review.version:
            name = (
                path.stem + review.name.removeprefix(str(path))
                if review.name.startswith(str(path))
                else review.name
            )
            stem = unique = re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "text"
            while unique.lower() in taken:
                unique = f"{stem}-{len(taken) + 1}" if unique == stem else f"{unique}-1"
            taken.add(unique.lower())
            yield folder / f"{unique}.html", html.handout(replace(review, name=name))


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
    files = list_files(paths)
    is_folder = output.is_dir() or not output.suffix and not output.exists()
    if not is_folder:
        check_output(output, files, _PAGES)
    setup = scoring_setup(parser, coreference, model, rater)
    records = read_records(files, Columns(text_column, id_column))
    reviews = list(
        run(_reviews, setup, records, Workers(jobs), len(files) if len(files) > 1 else None)
    )
    pages = (
        _handouts(reviews, output)
        if is_folder
        else [(output, html.class_page([review for review, _ in reviews]))]
    )
    for path, page in pages:
        if is_folder:
            check_output(path, [file for file in files if file.suffix.lower() in _PAGES], _PAGES)
        with whole_file(path) as scratch:
            scratch.write_text(page, "utf8", errors="replace")
    failed = [review for review, _ in reviews if not review.version]
    for review in failed:
        print(printable(review.status), file=sys.stderr)
    print(f"Wrote {output}", file=sys.stderr)
    if failed:
        raise CoherenceError(f"{len(failed)} of {len(reviews)} could not be read or scored")
