"""Scored Docs as the rows of a table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..assessment.indices import index_names
from ..errors import CoherenceError
from ..formats.outputs import Row
from ..formats.records import Record
from ..models.registry import DEFAULT_MODELS
from ..pipeline import state
from ..pipeline.reviews import review_of
from ..report.review import Mark
from ..report.terminal import describe
from .running import Setup, scored_docs

_DECIMALS = 6
_OF_THE_TEXT = ("language", "relevance", "coverage")
_PLACE = ("sentence", "start", "end", "text")
_OUTCOME = ("status", "error", "version")


class Unit(StrEnum):
    document = "document"
    sentence = "sentence"
    issue = "issue"


@dataclass(frozen=True)
class Contents:
    """What the rows hold.

    issues: Whether a document's row lists its issues. explain: Whether to describe the text too.
    """

    unit: Unit = Unit.document
    indices: bool = False
    issues: bool = False
    explain: bool = False


class Result(NamedTuple):
    """One text's rows, the cells that came with it, and what a run's summary needs of it."""

    id: str
    rows: list[Row]
    columns: Row
    error: str | None = None
    score: float | None = None
    coverage: float | None = None
    author: str | None = None
    description: str | None = None


def _rounded(row: Row) -> Row:
    return {
        name: round(cell, _DECIMALS) if isinstance(cell, float) else cell
        for name, cell in row.items()
    }


def _counted_from_one(index: int | None) -> int | None:
    return None if index is None else index + 1


def _issue_rows(doc: Doc) -> list[Row]:
    assessment, text = state.stored(doc)["assessment"], doc.text
    rows = []
    for issue in assessment["issues"]:
        k = issue["sentence"]
        row = {
            "sentence": _counted_from_one(k),
            "start": issue["start"],
            "end": issue["end"],
            "text": text[issue["start"] : issue["end"]],
            "score": None if k is None else assessment["sentence_scores"][k],
            "kind": issue["kind"],
            "reason": issue["reason"],
            "confidence": issue["confidence"],
            "related": _counted_from_one(issue["related"]),
        }
        rows.append(_rounded(row))
    return rows


def _sentence_rows(doc: Doc) -> list[Row]:
    review = review_of(doc)
    by_sentence: list[list[Mark]] = [[] for _ in review.sentences]
    for issue in review.issues:
        if issue.sentence is not None:
            by_sentence[issue.sentence].append(issue)
    return [
        {
            "sentence": k + 1,
            "start": sentence.start,
            "end": sentence.end,
            "text": review.text[sentence.start : sentence.end],
            "score": sentence.score,
            "kind": "; ".join(issue.kind for issue in issues) or None,
            "reason": " ".join(issue.reason for issue in issues) or None,
        }
        for k, (sentence, issues) in enumerate(zip(review.sentences, by_sentence, strict=True))
    ]


def _document_row(doc: Doc, contents: Contents) -> Row:
    row = {
        "score": doc._.coherence_score,
        **doc._.coherence_scores,
        "rating": doc._.coherence_rating,
        "n_sentences": len(doc.spans[state.SENTENCES]),
        "n_issues": len(doc.spans[state.ISSUES]),
    }
    if contents.indices:
        row |= doc._.coherence_indices
    if contents.issues:
        row["issues"] = _issue_rows(doc)
    return row


def result_of(record: Record, doc: Doc | CoherenceError, contents: Contents) -> Result:
    """doc: The record's scored Doc, or what went wrong with it."""
    if not isinstance(doc, Doc):
        row: Row = {"id": record.id, "status": "error", "error": str(doc)}
        if contents.issues:
            row["issues"] = []
        return Result(record.id, [row], record.columns, str(doc), author=record.author)
    if contents.unit == Unit.document:
        rows = [_document_row(doc, contents)]
    else:
        rows = _sentence_rows(doc) if contents.unit == Unit.sentence else _issue_rows(doc)
    if not rows and doc._.coherence_score is None:
        rows = [{}]  # A text that could not be scored keeps a row, to carry its status.
    shared = {
        "id": record.id,
        **{name: doc._.get(f"coherence_{name}") for name in _OF_THE_TEXT},
        "status": doc._.coherence_status,
        "version": doc._.coherence_version,
    }
    return Result(
        record.id,
        [_rounded(shared | row) for row in rows],
        record.columns,
        score=doc._.coherence_score,
        coverage=shared["coverage"],
        author=record.author,
        description=describe(review_of(doc)) if contents.explain else None,
    )


def results(contents: Contents, setup: Setup, records: Sequence[Record]) -> list[Result]:
    return [
        result_of(record, doc, contents)
        for record, doc in zip(records, scored_docs(setup, records), strict=True)
    ]


def column_names(contents: Contents, setup: Setup) -> list[str]:
    """Our columns. They follow from the settings alone, so every row has them all."""
    if contents.unit == Unit.sentence:
        return ["id", *_PLACE, "score", "kind", "reason", *_OF_THE_TEXT, *_OUTCOME]
    if contents.unit == Unit.issue:
        issue = ("kind", "reason", "confidence", "related")
        return ["id", *_PLACE, "score", *issue, *_OF_THE_TEXT, *_OUTCOME]
    models = dict.fromkeys([*DEFAULT_MODELS, *dict(setup.models)])
    names = ["id", "score", *_OF_THE_TEXT, *models, "rating", "n_sentences", "n_issues"]
    names += _OUTCOME
    if contents.indices:
        names += index_names()
    if contents.issues:
        names.append("issues")
    return names


class Table:
    """Our columns, then the input's. One whose name is taken gets `input_` in front."""

    def __init__(self, ours: Sequence[str]) -> None:
        self._ours = list(ours)
        self._reserved = {name.casefold() for name in ours}
        self._theirs: dict[str, str] = {}

    @property
    def names(self) -> list[str]:
        return [*self._ours, *self._theirs.values()]

    def make_room(self, cells: Row) -> None:
        """Add any of the input's columns that are new."""
        for name in cells:
            if name in self._theirs:
                continue
            taken = {*self._theirs.values(), *(cells.keys() - {name})}
            shown = name
            while shown.casefold() in self._reserved or shown in taken:
                shown = f"input_{shown}"
            self._theirs[name] = shown

    def rows(self, found: Iterable[Result]) -> Iterator[Row]:
        """Each row, with every column that is known by then."""
        for result in found:
            self.make_room(result.columns)
            theirs = {self._theirs[name]: cell for name, cell in result.columns.items()}
            for row in result.rows:
                yield dict.fromkeys(self.names) | row | theirs


def rows_of(found: Sequence[Result], contents: Contents, setup: Setup) -> list[dict[str, Any]]:
    """The rows of some results, all with the same columns."""
    table = Table(column_names(contents, setup))
    for result in found:
        table.make_room(result.columns)
    return list(table.rows(found))
