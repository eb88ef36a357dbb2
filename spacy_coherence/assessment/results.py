"""What an assessment reads besides the discourse, and what it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

OK, TOO_SHORT, NOT_ENGLISH_PROSE, NOT_READ = "ok", "too_short", "not_english_prose", "not_read"


class Layout(NamedTuple):
    """For each sentence, the number of its paragraph and whether it is in a list item."""

    paragraphs: Sequence[int]
    items: Sequence[bool]

    @classmethod
    def one_paragraph(cls, n: int) -> "Layout":
        return cls([0] * n, [False] * n)

    def select(self, sentences: Sequence[int]) -> "Layout":
        return Layout([self.paragraphs[k] for k in sentences], [self.items[k] for k in sentences])

    def opens_paragraph(self, k: int) -> bool:
        return k == 0 or self.paragraphs[k] != self.paragraphs[k - 1]


class Issue(NamedTuple):
    """A break, over the characters `start` to `end`.

    sentence: The one that it lies in; None if it is outside the scored sentences.
    confidence: The chance that a careful editor would agree.
    related: For a contradiction or a repetition, the other sentence.
    split: For a run-on, the character before which a full stop seems to be missing.
    """

    sentence: int | None
    start: int
    end: int
    kind: str
    reason: str
    confidence: float
    related: int | None = None
    split: int | None = None


class Move(NamedTuple):
    """A sentence, and its index in the order that reads better."""

    sentence: int
    position: int


@dataclass(frozen=True)
class Assessment:
    """scores, raw_scores: Those of the order models. order_share: See `Assessor.order_shares`.

    outline: Each paragraph's key sentence, with its label.
    weakest_link: For a text under the top band that has no issue, its most doubtful sentence.
    risks: The chances that the text is `cut_off`, is a `repetition` of one point, and has a
        `contradiction`, marked or not.
    """

    status: str
    scores: dict[str, float | None]
    raw_scores: dict[str, float | None]
    sentence_scores: Sequence[float | None]
    order_share: float | None = None
    score: float | None = None
    language: float | None = None
    relevance: float | None = None
    issues: Sequence[Issue] = ()
    outline: Sequence[tuple[int, str]] = ()
    weakest_link: int | None = None
    risks: Mapping[str, float] = field(default_factory=dict)
