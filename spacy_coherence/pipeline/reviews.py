"""From a scored Doc to what the views show."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

from spacy.tokens import Doc

from ..assessment.connectives import opening_connective
from ..assessment.results import Move
from ..entities.mentions import ROLE_SYMBOLS
from ..report.review import (
    MOVE,
    WEAKEST_LINK,
    Chain,
    KeySentence,
    Mark,
    Mention,
    Review,
    ScoredSentence,
    in_order,
)
from ..report.typeset import visible_text
from ..report.wording import move_reason, weakest_link_reason
from . import state
from .subjects import subjects_of

_MAX_CHAINS = 10
# These open a sentence too easily to be held up as a link.
_WEAK_CONNECTIVES = frozenset({"and", "but", "so", "then", "also"})
_LONGEST_OPENING = 7


class Mover(Protocol):
    def better_move(self, doc: Doc) -> Move | None: ...


def _sentences(doc: Doc, scores: Sequence[float | None]) -> list[ScoredSentence]:
    span, sentences = state.WordSpans(doc), []
    for k, paragraph in enumerate(state.stored(doc)["paragraphs"]):
        tokens = span.tokens[k]
        whole = span(k, 0, len(tokens))
        words = [doc[i].text for i in tokens[:_LONGEST_OPENING]]
        found, connective = opening_connective(words), 0
        if found and " ".join(words[: found[1]]).lower() not in _WEAK_CONNECTIVES:
            connective = len(span(k, 0, found[1]).text)
        sentences.append(
            ScoredSentence(whole.start_char, whole.end_char, scores[k], paragraph, connective)
        )
    return sentences


def _marks(
    assessment: Mapping[str, Any], sentences: Sequence[ScoredSentence], text: str
) -> list[Mark]:
    """The issues and, if they do not explain a score under the top band, the weakest link."""
    marks = [
        Mark(
            issue["start"],
            issue["end"],
            issue["kind"],
            issue["reason"],
            issue["confidence"],
            issue["sentence"],
            issue["related"],
            issue["split"],
        )
        for issue in assessment["issues"]
    ]
    if (weakest := assessment["weakest_link"]) is not None:
        start, end, *_ = sentences[weakest]
        connective = " ".join(text[start : start + sentences[weakest].connective].split())
        reason = weakest_link_reason(weakest, connective)
        marks.append(Mark(start, end, WEAKEST_LINK, reason, 0.0, weakest))
    return in_order(marks)


def review_of(doc: Doc, name: str = "") -> Review:
    """The scores and marks. It runs no model."""
    assessment, text = state.stored(doc)["assessment"], doc.text
    sentences = _sentences(doc, assessment["sentence_scores"])
    return Review(
        name=name,
        status=assessment["status"],
        text=text,
        prompt=doc._.coherence_prompt,
        score=assessment["score"],
        language=assessment["language"],
        relevance=assessment["relevance"],
        coverage=state.coverage_of(doc),
        rating=assessment["rating"],
        version=assessment["version"],
        blocks=state.blocks_of(doc),
        visible=visible_text(text),
        sentences=sentences,
        marks=_marks(assessment, sentences, text),
        outline=[KeySentence(*key) for key in assessment["outline"]],
    )


def _chains(doc: Doc) -> list[Chain]:
    """The people and things that most sentences mention, the commonest first."""
    subjects, span = subjects_of(doc), state.WordSpans(doc)
    mentions: list[list[Mention]] = [[] for _ in subjects.grid.entities]
    for k, (sentence, entities) in enumerate(
        zip(subjects.sentences, subjects.entity_ids, strict=True)
    ):
        for mention, entity in zip(sentence.mentions, entities, strict=True):
            if entity >= 0:
                word = span(k, mention.head, mention.head + 1)
                role = ROLE_SYMBOLS[mention.role]
                mentions[entity].append(Mention(word.start_char, word.end_char, k, role))
    counts = subjects.grid.occurrences
    recurring = sorted((e for e, count in enumerate(counts) if count > 1), key=lambda e: -counts[e])
    return [Chain(subjects.grid.heads[e], mentions[e]) for e in recurring[:_MAX_CHAINS]]


def _with_move(review: Review, sentence: int, position: int) -> list[Mark]:
    """position: The sentence's index once it has moved."""
    start, end, *_ = review.sentences[sentence]
    reason = move_reason(position, is_later=position > sentence)
    marks = [mark for mark in review.marks if mark.kind != WEAKEST_LINK]
    if not any(m.sentence == sentence and m.kind == "misplaced_sentence" for m in marks):
        marks.append(Mark(start, end, MOVE, reason, 0.0, sentence, position))
    return in_order(marks)


def full_review(doc: Doc, name: str = "", component: Mover | None = None) -> Review:
    """With the entity chains and, given the component that scored it, a move that it prefers."""
    review = review_of(doc, name)
    if not review.is_scored:
        return review
    review = replace(review, chains=_chains(doc))
    if component and (move := component.better_move(doc)):
        review = replace(review, marks=_with_move(review, *move))
    return review
