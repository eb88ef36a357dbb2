"""What an assessment reads besides the discourse, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

OK, TOO_SHORT, NOT_ENGLISH_PROSE = "ok", "too_short", "not_english_prose"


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
    """A break, over the words `start` to `end` of a sentence. Its strength, 0 to 1, ranks it."""

    sentence: int
    start: int
    end: int
    kind: str
    reason: str
    strength: float


@dataclass(frozen=True)
class Assessment:
    status: str
    scores: dict[str, float | None]
    raw_scores: dict[str, float | None]
    sentence_scores: Sequence[float | None]
    score: float | None = None
    issues: Sequence[Issue] = ()
    signals: dict[str, float | None] = field(default_factory=dict)
