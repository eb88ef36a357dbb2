"""A scored text, placed by character offsets: all that a view needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..entities.grid import EntityGrid


class ScoredSentence(NamedTuple):
    start: int
    end: int
    score: float | None


class Finding(NamedTuple):
    sentence: int
    start: int
    end: int
    kind: str
    reason: str
    strength: float


class HeadWord(NamedTuple):
    """The head of a mention, with the name of its entity."""

    start: int
    end: int
    entity: str


@dataclass(frozen=True)
class Review:
    """A text with its assessment.

    status: "ok", why there is no score, or the message of an error.
    order: A clearly better order of the sentences, if one was looked for and found.
    """

    name: str
    status: str
    text: str = ""
    score: float | None = None
    rating: float | None = None
    version: str | None = None
    sentences: Sequence[ScoredSentence] = ()
    issues: Sequence[Finding] = ()
    heads: Sequence[HeadWord] = ()
    grid: EntityGrid | None = None
    order: Sequence[int] | None = None

    @cached_property
    def issues_by_sentence(self) -> list[list[Finding]]:
        grouped: list[list[Finding]] = [[] for _ in self.sentences]
        for issue in self.issues:
            grouped[issue.sentence].append(issue)
        return grouped

    def main_issues(self, count: int) -> list[Finding]:
        """The strongest issues, of as many kinds as possible, in the text's order."""
        ranked = sorted(self.issues, key=lambda issue: -issue.strength)
        leaders = set({issue.kind: issue for issue in reversed(ranked)}.values())
        return sorted(sorted(ranked, key=lambda issue: issue not in leaders)[:count])
