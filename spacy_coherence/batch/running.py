"""Records through the pipeline."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..assessment.assessor import bundled_order_assessor
from ..assessment.reader.model import BUILTIN
from ..batching import isolating_failures
from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..formats.docs import record_doc
from ..formats.records import MAX_CHARACTERS, Record
from ..models.joint import Joint, OrderModel
from ..models.registry import DEFAULT_MODELS, is_bundled, load_model
from ..pipeline.entities import CLUSTERS_PREFIX

_MOST_STRINGS = 50_000
_MOST_COMPONENTS = 8
_TAKEN_NAMES = {"id", "score", "language", "relevance", "coverage", "rating", "status", "error"}
_TAKEN_NAMES |= {"version", "n_sentences", "n_issues", "issues"}


@dataclass(frozen=True)
class Setup:
    """The settings of the `coherence` component that a job runs.

    stamp: When its folders were saved, so that a model that is trained again is loaded again.
    """

    parser: str = "builtin"
    coreference: str | None = None
    models: tuple[tuple[str, str], ...] = ()
    rater: str | None = None
    threads: int | None = None
    reader: str | None = BUILTIN
    clusters_prefix: str = CLUSTERS_PREFIX
    stamp: tuple[int, ...] = ()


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


@lru_cache(_MOST_COMPONENTS)
def component(setup: Setup) -> Any:
    config = {**vars(setup), "models": dict(setup.models) or None}
    del config["stamp"]
    pipe: Any = _blank().create_pipe("coherence", config=config)
    pipe.load()
    return pipe


@cache
def joint_model(sources: tuple[str, ...]) -> OrderModel:
    return (
        Joint([load_model(source) for source in sources])
        if sources
        else bundled_order_assessor().order_model()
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


def scoring_setup(
    models: Mapping[str, str | Path] | None = None,
    rater: str | Path | None = None,
    parser: str = "builtin",
    coreference: str | None = None,
    threads: int | None = None,
    reader: str | Path | None = BUILTIN,
    clusters_prefix: str = CLUSTERS_PREFIX,
) -> Setup:
    """The component's settings, as they are named in a pipeline's config."""
    models = DEFAULT_MODELS if models is None else models
    if not models:
        raise CoherenceError('models must name at least one model, as in {"grid": "grid"}')
    if taken := sorted(_TAKEN_NAMES.intersection(models)):
        raise CoherenceError(f"a model cannot be named {taken[0]}, which is a column's name")
    folders = (*models.values(), rater, reader)
    saved = [Path(folder, "meta.json") for folder in folders if folder]
    return Setup(
        parser=parser,
        coreference=coreference,
        models=tuple((name, located(str(source))) for name, source in models.items()),
        rater=str(Path(rater).absolute()) if rater else None,
        threads=threads,
        reader=reader if reader in (None, BUILTIN) else str(Path(reader).absolute()),
        clusters_prefix=clusters_prefix,
        stamp=tuple(file.stat().st_mtime_ns for file in saved if file.exists()),
    )


def model_sources(models: Sequence[str] | None) -> tuple[str, ...]:
    """The models that `--model` names, checked before any text is read."""
    sources = tuple(map(located, models or ()))
    if sources:
        joint_model(sources)
    return sources


def _named(record: Record, error: Exception) -> CoherenceError:
    is_named = record.error or str(error).startswith(f"{record.id}:")
    return CoherenceError(str(error) if is_named else f"{record.id}: {error}")


def _doc(setup: Setup, nlp: Language, record: Record) -> Doc:
    doc = record_doc(nlp, record)
    if setup.coreference == "spans" and not record.doc:
        raise CoherenceError(
            f"{record.id}: it has no coreference clusters, which only a .spacy file can hold. "
            "Use --coreference builtin to find them"
        )
    return doc


def scored_docs(setup: Setup, records: Sequence[Record]) -> list[Doc | CoherenceError]:
    """Each record's scored Doc, or what went wrong with it."""
    nlp, pipe = blank_pipeline(), component(setup)

    def scored(some: Sequence[Record]) -> list[Doc]:
        docs = [_doc(setup, nlp, record) for record in some]
        pipe.annotate(docs)
        return docs

    return [
        doc if isinstance(doc, Doc) else _named(record, doc)
        for record, doc in zip(records, isolating_failures(scored, records), strict=True)
    ]


def discourses(setup: Setup, records: Sequence[Record]) -> list[Discourse]:
    """Each record as the models read it. Any bad record is an error."""
    texts = [record for record in records if record.grid is None]
    linked: Iterator[Discourse] = iter(())
    if texts:
        nlp = blank_pipeline()
        pipe = component(replace(setup, reader=None))
        linked = pipe.discourses([_doc(setup, nlp, record) for record in texts])
    found = []
    for record in records:
        try:
            found.append(
                record.grid if record.grid is not None else replace(next(linked), name=record.id)
            )
        except CoherenceError as error:
            raise _named(record, error) from None
    return found
