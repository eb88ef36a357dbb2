"""The `train` and `show` commands."""

import json
import pickle
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from .. import storage
from ..assessment.rater import Essay, Rater, read_essay
from ..batch.running import Setup, component, discourses, scored_docs
from ..batch.task_files import Task, TaskColumns, task_pairs, text_pairs
from ..batch.workers import Workers, run
from ..entities.discourse import Discourse, Resolver
from ..errors import CoherenceError
from ..formats.inputs import read_paths
from ..formats.rated import RatedTable, listed_pairs
from ..formats.records import Columns, Record
from ..models.registry import MODEL_NAMES, load_model, model_class, save_model
from ..pipeline import state
from ..report.terminal import printable
from ..training.any_model import check_trainable, train_any, train_any_on_pairs
from . import options
from .screen import print_figures


class _Spool:
    """Documents parsed once and kept in a scratch file, so that many passes need little memory."""

    def __init__(self, path: Path, documents: Iterable[Discourse]) -> None:
        self._path, self._count = path, 0
        self._resolver: Resolver | None = None
        with path.open("wb") as file:
            for discourse in documents:
                pickle.dump(replace(discourse, resolver=None), file, pickle.HIGHEST_PROTOCOL)
                self._count, self._resolver = self._count + 1, discourse.resolver

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Discourse]:
        with self._path.open("rb") as file:
            yield from (
                replace(pickle.load(file), resolver=self._resolver) for _ in range(self._count)
            )


@contextmanager
def _spooled(documents: Iterable[Discourse]) -> Iterator[_Spool]:
    with tempfile.TemporaryDirectory() as folder:
        yield _Spool(Path(folder, "documents"), documents)


def _essays(setup: Setup, records: Sequence[Record]) -> list[Essay | None]:
    essays = []
    for doc in scored_docs(setup, records):
        if not isinstance(doc, Doc):
            raise doc
        is_scored = doc._.coherence_score is not None
        essays.append(
            read_essay(state.discourse_of(doc), state.layout_of(doc), state.assessment_of(doc))
            if is_scored
            else None
        )
    return essays


def _train_rater(
    paths: list[Path],
    output: Path,
    columns: Columns,
    rating_column: str,
    workers: Workers,
    as_json: bool,
) -> None:
    table = RatedTable(paths, columns)
    ratings, unrated = table.keep_rated(rating_column)
    essays = list(run(_essays, Setup(), table.records, workers, len(ratings)))
    kept = [(essay, rating) for essay, rating in zip(essays, ratings, strict=True) if essay]
    rater = Rater.train(
        component(Setup()).assessor, [essay for essay, _ in kept], [rating for _, rating in kept]
    )
    storage.write_folder(output, rater.to_files())
    print_figures(
        rater.figures | {"unrated": unrated, "unscored": len(essays) - len(kept)}, as_json
    )


def train(
    model: Annotated[
        str, typer.Argument(help=f"rater, or one of {', '.join(MODEL_NAMES)}.", show_default=False)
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
        Path | None, typer.Option(help="Go on from the neural model in this folder.")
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
    """Train a coherence model on well-written texts or on pairs, or a rater on rated essays."""
    storage.check_output_folder(output)
    columns, setup, workers = (
        Columns(text_column, id_column),
        Setup(parser, coreference),
        Workers(jobs),
    )
    values = options.parse_assignments(settings, "--set")
    if pairs and task:
        raise CoherenceError("choose one of --pairs and --task")
    if model == "rater":
        if values or pairs or task or start or ranks or setup != Setup():
            raise CoherenceError(
                "a rater takes none of --set, --pairs, --task, --start, --ranks, --parser "
                "and --coreference"
            )
        _train_rater(paths, output, columns, rating_column, workers, as_json)
    else:
        model, first = model.replace("_", "-"), load_model(start) if start else None
        check_trainable(model, values, first)
        checkpoints = output.absolute().with_name(f".{output.absolute().name}.checkpoints")
        ranked = None
        if pairs:
            ranked = text_pairs(*listed_pairs(pairs, paths, columns), setup, workers)
        elif task:
            rating = rating_column if task == Task.summaries else None
            ranked = task_pairs(
                task,
                paths,
                TaskColumns(text_column, group_column, rating, ranks, system_column, reference),
                setup,
                workers,
            )
        if ranked is not None:
            trained, figures = (
                train_any_on_pairs(model, ranked, values, first, checkpoints),
                {"pairs": len(ranked)},
            )
        else:
            with _spooled(run(discourses, setup, read_paths(paths, columns), workers)) as documents:
                trained, figures = (
                    train_any(model, documents, values, first, checkpoints),
                    {"documents": len(documents)},
                )
        save_model(trained, output)
        shutil.rmtree(checkpoints, ignore_errors=True)
        print_figures({"model": model, "version": trained.version, **figures}, as_json)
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
