"""A scored text, placed by character offsets: all that a view needs."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..assessment.results import OK
from ..syntax.blocks import Block

# Kinds of mark that are not among a Doc's issues.
WEAKEST_LINK, MOVE, TEACHER = "weakest_link", "move", "teacher"


class ScoredSentence(NamedTuple):
    """connective: How many of its first characters tie it to the sentence before."""

    start: int
    end: int
    score: float | None
    paragraph: int
    connective: int = 0


class Mark(NamedTuple):
    """A comment on a stretch of the text.

    sentence: The scored sentence that it starts in, if any.
    related: The sentence that it repeats, contradicts or should move to.
    split: The character before which a run-on should be split.
    by_teacher: Whether a person wrote or reworded it.
    """

    start: int
    end: int
    kind: str
    reason: str
    confidence: float = 0.0
    sentence: int | None = None
    related: int | None = None
    split: int | None = None
    by_teacher: bool = False

    @property
    def key(self) -> str:
        """What tells it from the text's other marks, however it is worded."""
        return f"{self.kind}-{self.start}-{self.end}"


def in_order(marks: Iterable[Mark]) -> list[Mark]:
    return sorted(marks, key=lambda mark: (mark.start, mark.end, mark.kind))


class Mention(NamedTuple):
    """The head word of a mention, with its role: S, O or X."""

    start: int
    end: int
    sentence: int
    role: str


class Chain(NamedTuple):
    """The mentions of one person or thing."""

    name: str
    mentions: Sequence[Mention]


class KeySentence(NamedTuple):
    sentence: int
    label: str


@dataclass(frozen=True)
class Review:
    """A text with its assessment.

    status: "ok", why there is no score, or the message of an error.
    version: That of the weights; None if the text could not be read.
    visible: The text at its own length, with `layout.HIDDEN` for Markdown's marks and the like.
    praise, next_step: A teacher's words, in place of those that `advice` would find.
    """

    name: str
    status: str
    text: str = ""
    prompt: str | None = None
    score: float | None = None
    language: float | None = None
    relevance: float | None = None
    coverage: float | None = None
    rating: float | None = None
    version: str | None = None
    blocks: Sequence[Block] = ()
    visible: str = ""
    sentences: Sequence[ScoredSentence] = ()
    marks: Sequence[Mark] = ()
    outline: Sequence[KeySentence] = ()
    chains: Sequence[Chain] = ()
    praise: str | None = None
    next_step: str | None = None

    @property
    def was_read(self) -> bool:
        return self.version is not None

    @property
    def is_scored(self) -> bool:
        return self.status == OK and self.score is not None

    @property
    def issues(self) -> list[Mark]:
        """The marks that find a fault, without those that point, suggest or may be praise."""
        return [mark for mark in self.marks if mark.kind not in (WEAKEST_LINK, MOVE, TEACHER)]

    def sentences_within(self, start: int, end: int) -> range:
        """Those that have any of these characters."""
        return range(
            bisect_right(self.sentences, start, key=lambda sentence: sentence.end),
            bisect_left(self.sentences, end, key=lambda sentence: sentence.start),
        )

    def ranked_marks(self) -> list[Mark]:
        """A teacher's own first, then the surest of each kind, then the rest.

        A weakest link that lies on an issue shows no new place, so it comes last.
        """
        by_confidence = sorted(self.marks, key=lambda mark: -mark.confidence)
        surest = {mark.kind: mark for mark in reversed(by_confidence)}
        faulty = {mark.sentence for mark in self.issues}

        def rank(mark: Mark) -> tuple[bool, ...]:
            is_doubled = mark.kind == WEAKEST_LINK and mark.sentence in faulty
            return not mark.by_teacher, is_doubled, surest[mark.kind] is not mark

        return sorted(by_confidence, key=rank)

    def main_marks(self, count: int | None) -> list[Mark]:
        """The first `count` of the ranked marks, and all of a teacher's, in the text's order."""
        ranked = self.ranked_marks()
        if count is not None:
            ranked = [mark for k, mark in enumerate(ranked) if k < count or mark.by_teacher]
        return in_order(ranked)
