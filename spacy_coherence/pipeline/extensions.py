"""The `._.` attributes: getters over the Doc's record, None where that has no answer."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from ..assessment.assessor import bundled_order_assessor
from ..assessment.indices import indices
from ..entities.grid import EntityGrid
from ..report.html import Report
from ..syntax.treebank import read_tree
from ..syntax.trees import Tree
from . import state
from .prompts import parsed_prompt
from .reviews import full_review


def _assessed(key: str, doc: Doc) -> Any:
    return state.stored(doc).get("assessment", {}).get(key)


def _by_model(key: str, doc: Doc) -> dict[str, float | None] | None:
    scores = _assessed(key, doc)
    return None if scores is None else dict(scores)


def _skipped_mentions(doc: Doc) -> int | None:
    return state.stored(doc).get("skipped_mentions")


def _grid(doc: Doc) -> EntityGrid | None:
    return state.discourse_of(doc).grid if "coreference" in state.stored(doc) else None


def _indices(doc: Doc) -> dict[str, float | None] | None:
    if not _assessed("status", doc):
        return None
    discourse = state.discourse_of(doc)
    signals = _assessed("signals", doc)  # Only format 1 stored them.
    if signals is None:
        signals = bundled_order_assessor().signals(discourse, _assessed("order_share", doc))
    return indices(discourse, state.writing_of(doc, discourse), signals, parsed_prompt(doc))


def _sentence(doc: Doc, k: int | None) -> Span | None:
    if k is None:
        return None
    span = state.WordSpans(doc)
    return span(k, 0, len(span.tokens[k]))


def _weakest_link(doc: Doc) -> Span | None:
    return _sentence(doc, _assessed("weakest_link", doc))


def _report(doc: Doc) -> Report | None:
    return Report(full_review(doc)) if _assessed("status", doc) else None


def _sentence_index(span: Span) -> int | None:
    """The scored sentence that the span holds, give or take white space and Markdown marks."""
    offsets = state.stored(span.doc).get("offsets", ())
    k = bisect_left(offsets, span.start_char, key=lambda words: words[0])
    if k == len(offsets) or offsets[k][-1] >= span.end_char:
        return None
    return None if k + 1 < len(offsets) and offsets[k + 1][0] < span.end_char else k


def _sentence_score(span: Span) -> float | None:
    k, scores = _sentence_index(span), _assessed("sentence_scores", span.doc)
    return None if k is None or scores is None else scores[k]


def _tree(span: Span) -> Tree | None:
    k = _sentence_index(span)
    return None if k is None else read_tree(state.stored(span.doc)["trees"][k])


def _of_issue(field: str, span: Span) -> Any:
    issues = _assessed("issues", span.doc) or ()
    key = (span.start_char, span.end_char, span.label_)
    k = bisect_left(issues, key, key=lambda issue: (issue["start"], issue["end"], issue["kind"]))
    is_found = k < len(issues) and (issues[k]["start"], issues[k]["end"], issues[k]["kind"]) == key
    return issues[k][field] if is_found else None


def _related(span: Span) -> Span | None:
    return _sentence(span.doc, _of_issue("related", span))


_DOC_GETTERS: dict[str, Callable[[Doc], Any]] = {
    **{
        f"coherence_{key}": partial(_assessed, key)
        for key in ("score", "language", "relevance", "status", "rating", "version")
    },
    **{f"coherence_{key}": partial(_by_model, key) for key in ("scores", "raw_scores")},
    "coherence_coverage": state.coverage_of,
    "coherence_indices": _indices,
    "coherence_weakest_link": _weakest_link,
    "coherence_report": _report,
    "coherence_skipped_mentions": _skipped_mentions,
    "entity_grid": _grid,
}
_SPAN_GETTERS: dict[str, Callable[[Span], Any]] = {
    "coherence_score": _sentence_score,
    "coherence_reason": partial(_of_issue, "reason"),
    "coherence_confidence": partial(_of_issue, "confidence"),
    "coherence_related": _related,
    "parse_tree": _tree,
}


def register_extensions() -> None:
    if not Doc.has_extension("coherence_prompt"):
        Doc.set_extension("coherence_prompt", default=None)
    for name, doc_getter in _DOC_GETTERS.items():
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=doc_getter)
    for name, span_getter in _SPAN_GETTERS.items():
        if not Span.has_extension(name):
            Span.set_extension(name, getter=span_getter)


register_extensions()
