"""Records through the pipeline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..assessment.assessor import bundled_assessor
from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..models.joint import Joint, OrderModel
from ..models.registry import is_bundled, load_model
from ..pipeline.treebank import doc_from_trees
from .inputs import MAX_CHARACTERS
from .records import Record

_MOST_STRINGS = 50_000


@dataclass(frozen=True)
class Setup:
    """The settings of the `coherence` component that a command runs."""

    parser: str = "builtin"
    coreference: str | None = None
    models: tuple[tuple[str, str], ...] = ()
    rater: str | None = None
    threads: int | None = None


@cache
def _blank() -> Language:
    nlp = spacy.blank("en")
    nlp.max_length = MAX_CHARACTERS
    return nlp


def blank_pipeline() -> Language:
    """A vocabulary keeps every word that it has seen, so a long run starts a new one at times."""
    if len(_blank().vocab.strings) > _MOST_STRINGS:
        _blank.cache_clear()
    return _blank()


@cache
def component(setup: Setup) -> Any:
    config = {**vars(setup), "models": dict(setup.models) or None}
    pipe: Any = _blank().create_pipe("coherence", config=config)
    pipe.load()
    return pipe


@cache
def joint_model(sources: tuple[str, ...]) -> OrderModel:
    return (
        Joint([load_model(source) for source in sources])
        if sources
        else bundled_assessor().order_model()
    )


def forget_folders() -> None:
    component.cache_clear()
    joint_model.cache_clear()


def located(source: str) -> str:
    """A folder by its full path, which a worker elsewhere can follow; a name as it is."""
    return (
        str(Path(source).absolute())
        if Path(source, "meta.json").exists() and not is_bundled(source)
        else source
    )


def model_sources(models: Sequence[str] | None) -> tuple[str, ...]:
    """The models that `--model` names, checked before any text is read."""
    sources = tuple(map(located, models or ()))
    if sources:
        joint_model(sources)
    return sources


def record_doc(nlp: Language, record: Record) -> Doc:
    if record.error:
        raise CoherenceError(record.error)
    if record.trees:
        return doc_from_trees(record.trees, nlp.vocab)
    if record.doc:
        return Doc(nlp.vocab).from_bytes(record.doc)
    if record.text is None:
        raise CoherenceError(f"{record.id}: a grid file has no sentences; give text or trees")
    return nlp.make_doc(record.text.encode(errors="replace").decode())


def _named(record: Record, error: Exception) -> CoherenceError:
    is_named = record.error or record.id in str(error)
    return CoherenceError(str(error) if is_named else f"{record.id}: {error}")


def scored_docs(setup: Setup, records: Sequence[Record]) -> list[Doc | CoherenceError]:
    """Each record's scored Doc, or what went wrong with it."""
    nlp, pipe = blank_pipeline(), component(setup)
    try:
        docs = [record_doc(nlp, record) for record in records]
        pipe.annotate(docs)
        return list(docs)
    except Exception as error:
        if len(records) == 1:
            return [_named(records[0], error)]
        middle = len(records) // 2
        return scored_docs(setup, records[:middle]) + scored_docs(setup, records[middle:])


def discourses(setup: Setup, records: Sequence[Record]) -> list[Discourse]:
    """Each record as the models read it. Any bad record is an error."""
    texts = [record for record in records if record.grid is None]
    linked: Iterator[Discourse] = iter(())
    if texts:
        nlp = blank_pipeline()
        linked = component(setup).discourses([record_doc(nlp, record) for record in texts])
    found = []
    for record in records:
        try:
            found.append(
                record.grid if record.grid is not None else replace(next(linked), name=record.id)
            )
        except CoherenceError as error:
            raise _named(record, error) from None
    return found
