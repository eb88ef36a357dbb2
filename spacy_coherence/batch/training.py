"""The jobs that train a model or a rater and save it."""

import pickle
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc

from .. import storage
from ..assessment.rater import Essay, Rater, read_essay
from ..entities.discourse import Discourse, Resolver
from ..formats.rated import RatedTable
from ..formats.records import Record
from ..models.base import Model
from ..models.registry import load_model, save_model
from ..pipeline import state
from ..training.any_model import check_trainable, train_any, train_any_on_pairs
from .running import Setup, component, discourses, scored_docs, scoring_setup
from .workers import Workers, run

Figures = dict[str, Any]


class Lesson(NamedTuple):
    """The kind of model to train, its settings, and any model to go on from."""

    kind: str
    settings: dict[str, Any]
    start: Model | None

    @classmethod
    def checked(cls, kind: str, settings: Mapping[str, Any], start: Path | None) -> "Lesson":
        """Bad settings are refused before any text is parsed."""
        lesson = cls(kind.replace("_", "-"), dict(settings), load_model(start) if start else None)
        check_trainable(*lesson)
        return lesson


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
    essays, assessor = [], component(setup).assessor
    for doc in scored_docs(setup, records):
        if not isinstance(doc, Doc):
            raise doc
        is_scored = doc._.coherence_score is not None
        essays.append(
            read_essay(
                assessor,
                discourse := state.discourse_of(doc),
                state.writing_of(doc, discourse),
                state.assessment_of(doc),
            )
            if is_scored
            else None
        )
    return essays


def train_rater(table: RatedTable, rating_column: str, output: Path, workers: Workers) -> Figures:
    ratings, unrated = table.keep_rated(rating_column)
    setup = workers.here(scoring_setup())
    essays = list(run(_essays, setup, table.records, workers, len(ratings)))
    kept = [(essay, rating) for essay, rating in zip(essays, ratings, strict=True) if essay]
    rater = Rater.train(
        component(setup).assessor, [essay for essay, _ in kept], [rating for _, rating in kept]
    )
    storage.write_folder(output, rater.to_files())
    return rater.figures | {"unrated": unrated, "unscored": len(essays) - len(kept)}


def checkpoints_of(output: Path) -> Path:
    return output.absolute().with_name(f".{output.absolute().name}.checkpoints")


def _saved(lesson: Lesson, model: Model, output: Path) -> Figures:
    save_model(model, output)
    shutil.rmtree(checkpoints_of(output), ignore_errors=True)
    return {"model": lesson.kind, "version": model.version}


def train_on_texts(
    lesson: Lesson, records: Iterable[Record], output: Path, setup: Setup, workers: Workers
) -> Figures:
    with _spooled(run(discourses, setup, records, workers)) as texts:
        model = train_any(lesson.kind, texts, lesson.settings, lesson.start, checkpoints_of(output))
    return _saved(lesson, model, output) | {"documents": len(texts)}


def train_on_pairs(
    lesson: Lesson, pairs: Sequence[tuple[Discourse, Discourse]], output: Path
) -> Figures:
    """pairs: Each a better text and a worse one."""
    model = train_any_on_pairs(
        lesson.kind, pairs, lesson.settings, lesson.start, checkpoints_of(output)
    )
    return _saved(lesson, model, output) | {"pairs": len(pairs)}
