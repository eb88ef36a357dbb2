"""Records through the pipeline, here or in several processes, in order."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, TypeVar

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..pipeline.treebank import doc_from_trees
from .inputs import MAX_CHARACTERS
from .records import Record

T = TypeVar("T")

_RECORDS_AT_ONCE = 64
_CHARACTERS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Setup:
    """The settings of the `coherence` component that a command runs."""

    parser: str = "builtin"
    coreference: str | None = None
    models: tuple[tuple[str, str], ...] = ()
    rater: str | None = None


@cache
def pipeline(setup: Setup) -> Language:
    nlp = spacy.blank("en")
    nlp.max_length = MAX_CHARACTERS
    nlp.add_pipe("coherence", config={**vars(setup), "models": dict(setup.models) or None})
    return nlp


def component(setup: Setup) -> Any:
    return pipeline(setup).get_pipe("coherence")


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
    nlp, pipe = pipeline(setup), component(setup)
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
    linked = (
        component(setup).discourses([record_doc(pipeline(setup), r) for r in texts])
        if texts
        else iter(())
    )
    found = []
    for record in records:
        try:
            found.append(
                record.grid if record.grid is not None else replace(next(linked), name=record.id)
            )
        except CoherenceError as error:
            raise _named(record, error) from None
    return found


def _chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    chunk, size = [], 0
    for record in records:
        chunk.append(record)
        size += len(record.text or "")
        if len(chunk) == _RECORDS_AT_ONCE or size >= _CHARACTERS_AT_ONCE:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _in_processes(
    work: Callable[[list[Record]], list[T]], chunks: Iterable[list[Record]], jobs: int
) -> Iterator[list[T]]:
    """Like `Executor.map`, but reading only a little ahead."""
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        pending: deque[Future[list[T]]] = deque()
        for chunk in chunks:
            pending.append(pool.submit(work, chunk))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def run(
    work: Callable[[Setup, Sequence[Record]], list[T]],
    setup: Setup,
    records: Iterable[Record],
    jobs: int = 1,
    total: int | None = None,
) -> Iterator[T]:
    """One result for each record, with a progress bar on a terminal if the run is long."""
    task = partial(work, setup)
    results = (
        map(task, _chunks(records)) if jobs == 1 else _in_processes(task, _chunks(records), jobs)
    )
    with tqdm(total=total, unit=" texts", delay=1, leave=False, disable=None) as bar:
        for chunk in results:
            bar.update(len(chunk))
            yield from chunk
