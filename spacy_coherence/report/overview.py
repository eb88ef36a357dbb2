"""A class at a glance: its scores, who needs help, and what is common enough to teach."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..assessment.bands import BANDS, band_of
from ..assessment.results import NOT_ENGLISH_PROSE, TOO_SHORT
from .review import Mark, Review
from .wording import KINDS

# Under these, as shown, a writer needs help: the two lowest bands, errors in most sentences,
# and a text that more likely answers another question.
HELP_UNDER = {"score": 0.5, "language": 0.4, "relevance": 0.5}
# A kind of issue is worth a lesson when this share of the class has it, and two at least.
LESSON_SHARE = 0.2
_FEWEST_FOR_A_LESSON = 2
# When few are that low, the weakest of the middle band are named too, up to this many in all.
_NAMED = 6
_MIDDLE_UNDER = 0.7


class Need(NamedTuple):
    """essay: Its place among the reviews. measures: Those of `HELP_UNDER` that it is under."""

    essay: int
    measures: list[str]


class Common(NamedTuple):
    """A kind of issue, with the essays that have it and its surest example."""

    kind: str
    essays: list[int]
    is_lesson: bool
    example: tuple[int, Mark]


class Overview(NamedTuple):
    """bands: How many essays each band has, from the highest.

    unwritten: The essays with too little English prose to score, whose writers need help too.
    """

    scored: list[int]
    medians: dict[str, float | None]
    bands: list[int]
    needs: list[Need]
    next_in_line: list[int]
    unwritten: list[int]
    common: list[Common]


def _median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None


def _is_under(review: Review, measure: str) -> bool:
    value = getattr(review, measure)
    return value is not None and round(value, 2) < HELP_UNDER[measure]


def _needs(reviews: Sequence[Review], scored: Sequence[int]) -> tuple[list[Need], list[int]]:
    needs, middling = [], []
    for k in sorted(scored, key=lambda k: reviews[k].score or 0.0):
        if measures := [measure for measure in HELP_UNDER if _is_under(reviews[k], measure)]:
            needs.append(Need(k, measures))
        elif round(reviews[k].score or 0.0, 2) < _MIDDLE_UNDER:
            middling.append(k)
    return needs, middling[: max(0, _NAMED - len(needs))]


def _common(reviews: Sequence[Review], scored: Sequence[int]) -> list[Common]:
    found: dict[str, list[tuple[int, Mark]]] = {}
    for k in scored:
        for mark in reviews[k].issues:
            if KINDS[mark.kind].lesson:
                found.setdefault(mark.kind, []).append((k, mark))
    enough = max(_FEWEST_FOR_A_LESSON, LESSON_SHARE * len(scored))
    common = []
    for kind, marks in found.items():
        essays = sorted({k for k, _ in marks})
        example = max(marks, key=lambda pair: pair[1].confidence)
        common.append(Common(kind, essays, len(essays) >= enough, example))
    return sorted(common, key=lambda each: (-len(each.essays), each.kind))


def overview(reviews: Sequence[Review]) -> Overview:
    scored = [k for k, review in enumerate(reviews) if review.is_scored]
    counts = Counter(band_of(review.score) for review in reviews if review.score is not None)
    return Overview(
        scored,
        {name: _median(getattr(review, name) for review in reviews) for name in HELP_UNDER},
        [counts[band] for band in BANDS],
        *_needs(reviews, scored),
        [k for k, review in enumerate(reviews) if review.status in (TOO_SHORT, NOT_ENGLISH_PROSE)],
        _common(reviews, scored),
    )
