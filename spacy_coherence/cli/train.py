"""The `train` and `show` commands."""

import json
import pickle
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
from ..entities.discourse import Discourse, Resolver
from ..errors import CoherenceError
from ..models.calibration import calibrate
from ..models.registry import MODEL_NAMES, load_model, model_class, save_model
from ..pipeline import state
from ..pipeline.learning import train_any
from ..report.terminal import printable
from . import options
from .inputs import list_files, read_records
from .rated import rated_records, read_pairs
from .records import Columns, Record
from .running import Setup, component, discourses, run, scored_docs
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
    paths: list[Path], output: Path, columns: Columns, rating_column: str, jobs: int, as_json: bool
) -> None:
    records, ratings, _, unrated = rated_records(paths, columns, rating_column)
    essays = list(run(_essays, Setup(), records, jobs, len(records)))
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
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    rating_column: options.RatingColumn = "rating",
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = 1,
    as_json: options.Json = False,
) -> None:
    """Train a coherence model on well-written texts, or a rater on rated essays."""
    storage.check_output_folder(output)
    columns, setup = Columns(text_column, id_column), Setup(parser, coreference)
    values = options.parse_assignments(settings, "--set")
    if model == "rater":
        if values or pairs or setup != Setup():
            raise CoherenceError("a rater takes none of --set, --pairs, --parser and --coreference")
        _train_rater(paths, output, columns, rating_column, jobs, as_json)
    else:
        model = model.replace("_", "-")
        cls = model_class(model)
        cls.configure(values)
        if pairs:
            ranked = read_pairs(pairs, paths, columns, setup, jobs)
            trained, figures = cls.train_on_pairs(ranked, **values), {"pairs": len(ranked)}
            trained.calibration = calibrate(trained, dict.fromkeys(better for better, _ in ranked))
        else:
            with _spooled(
                run(discourses, setup, read_records(list_files(paths), columns), jobs)
            ) as documents:
                trained, figures = (
                    train_any(model, documents, **values),
                    {"documents": len(documents)},
                )
        save_model(trained, output)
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
