"""The `train` and `show` commands."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from .. import storage
from ..assessment.rater import Rater
from ..batch import training
from ..batch.reader_training import train_reader
from ..batch.running import Setup
from ..batch.task_files import Task, TaskColumns, task_pairs, text_pairs
from ..batch.workers import Workers
from ..errors import CoherenceError
from ..formats.inputs import read_paths
from ..formats.rated import RatedTable, listed_pairs
from ..formats.records import Columns
from ..models.registry import MODEL_NAMES, load_model, model_class
from ..report.terminal import printable
from . import options
from .screen import print_figures


def train(
    model: Annotated[
        str,
        typer.Argument(
            help=f"reader, rater, or one of {', '.join(MODEL_NAMES)}.", show_default=False
        ),
    ],
    paths: options.Paths,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to save it in.")],
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A setting; `show MODEL` lists them."),
    ] = None,
    pairs: Annotated[
        Path | None,
        typer.Option(help="Learn from this list of a better and a worse text on each line."),
    ] = None,
    task: Annotated[
        Task | None,
        typer.Option(help="Learn from the better and worse texts in this task's files."),
    ] = None,
    start: Annotated[
        Path | None, typer.Option(help="Go on from the reader or the neural model in this folder.")
    ] = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    rating_column: options.RatingColumn = "rating",
    group_column: options.GroupColumn = "group",
    system_column: options.SystemColumn = "system",
    reference: options.Reference = "ref",
    ranks: options.Ranks = False,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Train the reader or a rater on rated texts, or a model on well-written texts or pairs."""
    storage.check_output_folder(output)
    columns, setup, workers = (
        Columns(text_column, id_column),
        Setup(parser, coreference),
        Workers(jobs),
    )
    values = options.parse_assignments(settings, "--set")
    if pairs and task:
        raise CoherenceError("choose one of --pairs and --task")
    if model == "reader":
        if pairs or task or ranks or setup != Setup():
            raise CoherenceError(
                "the reader takes none of --pairs, --task, --ranks, --parser and --coreference"
            )
        figures = train_reader(paths, output, columns, rating_column, values, start)
    elif model == "rater":
        if values or pairs or task or start or ranks or setup != Setup():
            raise CoherenceError(
                "a rater takes none of --set, --pairs, --task, --start, --ranks, --parser "
                "and --coreference"
            )
        figures = training.train_rater(
            RatedTable(read_paths(paths, columns)), rating_column, output, workers
        )
    else:
        lesson = training.Lesson.checked(model, values, start)
        if pairs:
            ranked = text_pairs(*listed_pairs(pairs, paths, columns), setup, workers)
            figures = training.train_on_pairs(lesson, ranked, output)
        elif task:
            rating = rating_column if task == Task.summaries else None
            named = TaskColumns(text_column, group_column, rating, ranks, system_column, reference)
            ranked = task_pairs(task, paths, named, setup, workers)
            figures = training.train_on_pairs(lesson, ranked, output)
        else:
            records = read_paths(paths, columns)
            figures = training.train_on_texts(lesson, records, output, setup, workers)
    print_figures(figures, as_json)
    print(f"Saved to {output}", file=sys.stderr)


def show(
    model: Annotated[
        str, typer.Argument(help="A model's name, or the folder of a model or a rater.")
    ],
) -> None:
    """Print a model's settings and what it has learned."""
    if Rater.is_in(Path(model)):
        rater = Rater.load(Path(model))
        print_figures(
            {"rater": rater.version, "scale": rater.arrays["scale"].tolist(), **rater.figures},
            False,
        )
        return
    is_untrained = model in MODEL_NAMES and not any(
        (folder / model / "meta.json").exists() for folder in (storage.BUNDLED, Path())
    )
    loaded = None if is_untrained else load_model(model)
    cls = type(loaded) if loaded else model_class(model)
    print(f"{cls.name}: {(cls.__doc__ or '').splitlines()[0]}")
    print(
        f"Version {loaded.version}"
        if loaded
        else "No weights are bundled; train it on your own texts."
    )
    print("\nSettings:" if cls.Settings.model_fields else "\nIt has no settings.")
    for name, value in (loaded.settings if loaded else cls.configure({})).model_dump().items():
        print(
            f"  {name} = {json.dumps(value)}".ljust(34), cls.Settings.model_fields[name].description
        )
    print()
    for line in loaded.parameters() if loaded else ():
        print(printable(line))
