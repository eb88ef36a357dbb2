"""Arguments and options that several commands take."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import CoherenceError
from ..models.registry import DEFAULT_MODELS

Paths = Annotated[
    list[Path],
    typer.Argument(
        help=(
            "Files, folders and zips of documents (text, Markdown, docx, odt, rtf, PDF, HTML), "
            "tables (CSV, xlsx, JSONL, Parquet), Docs, trees or grids; - is standard input."
        ),
        show_default=False,
    ),
]
TextColumn = Annotated[str | None, typer.Option(help="The column of a table that holds the text.")]
IdColumn = Annotated[str | None, typer.Option(help="The column that names each row.")]
AuthorColumn = Annotated[str | None, typer.Option(help="The column that names each writer.")]
Prompt = Annotated[
    str | None,
    typer.Option(help="The question or task that the texts answer, unless a row has its own."),
]
PromptColumn = Annotated[str | None, typer.Option(help="The column that holds each row's prompt.")]
Reader = Annotated[
    str,
    typer.Option(help="builtin, a folder made by `train reader`, or none for the models alone."),
]
RatingColumn = Annotated[str, typer.Option(help="The column that holds people's ratings.")]
Parser = Annotated[str, typer.Option(help="builtin, or a benepar model's name or path.")]
Coreference = Annotated[
    str | None, typer.Option(help="same_head (the default), builtin, spans or gold.")
]
GroupColumn = Annotated[str, typer.Option(help="The column that names each text's source.")]
SystemColumn = Annotated[str, typer.Option(help="The column that names each translation's system.")]
Reference = Annotated[
    str, typer.Option(help="How the system name of a reference translation begins.")
]
Ranks = Annotated[bool, typer.Option("--ranks", help="The ratings are ranks: lower is better.")]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, help="Cores to use. By default those allowed, up to eight."
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's cluster.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Seed = Annotated[int, typer.Option(min=0, help="Seeds all that is random.")]
Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model",
        "-m",
        help=(
            "A bundled model or a folder; repeat for a joint model. By default, orders of one "
            "text are judged by the bundled models together, and different texts by the reader."
        ),
    ),
]
NamedModels = Annotated[
    list[str] | None,
    typer.Option(
        "--model",
        "-m",
        metavar="NAME=MODEL",
        help="Add a score, or replace one, with a bundled model or a folder.",
    ),
]
Rater = Annotated[Path | None, typer.Option(help="A folder made by `train rater`.")]


def reader_source(reader: str) -> str | None:
    return None if reader.lower() == "none" else reader


def named_models(assignments: list[str] | None) -> dict[str, str]:
    """The default scores, with those that `--model` adds or replaces."""
    models = dict(DEFAULT_MODELS)
    for assignment in assignments or ():
        name, _, source = assignment.rpartition("=")
        models[name or Path(source).name.replace("-", "_")] = source
    return models


def parse_assignments(assignments: list[str] | None, option: str) -> dict[str, Any]:
    """NAME=VALUE pairs; a value is JSON if it reads as such."""
    values = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise CoherenceError(f"{option} takes NAME=VALUE, not {assignment!r}")
        try:
            values[name.strip().replace("-", "_")] = json.loads(value)
        except ValueError:
            values[name.strip().replace("-", "_")] = value.strip()
    return values
