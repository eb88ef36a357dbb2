"""A teacher's work: classes, their essays' drafts, and the files that could not be used."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ..errors import CoherenceError
from ..report.choices import Choices
from ..report.drafts import same_marks
from ..report.review import Review

WAITING = "It is waiting to be scored."


class NotFound(CoherenceError):
    """What was asked for has been deleted, or never was."""


@dataclass(frozen=True)
class Group:
    """A class.

    handout_marks: The most marks that a handout shows; None for all.
    handout_scores: Whether handouts and Word files show the scores.
    """

    id: int
    name: str
    prompt: str
    kinds_off: frozenset[str]
    handout_marks: int | None
    handout_scores: bool
    created: str


@dataclass(frozen=True)
class Draft:
    """name: The student's. source: The file that it came from. review: None until it is scored."""

    id: int
    essay_id: int
    class_id: int
    name: str
    source: str
    text: str
    review: Review | None
    choices: Choices

    def seen(self, group: Group) -> Review:
        """The review as the teacher has made it, which is what every page and export shows."""
        if self.review is None:
            return Review(self.name, WAITING)
        return self.choices.applied(replace(self.review, name=self.name), group.kinds_off)

    def dismissed_in(self, other: Review) -> set[str]:
        """The keys that the marks dismissed here have in another draft."""
        if self.review is None:
            return set()
        marks = [mark for mark in self.review.marks if mark.key in self.choices.dismissed]
        return {pair.after.key for pair in same_marks(self.review, marks, other, other.marks)}


class Question(NamedTuple):
    """A table's headers.

    needs_text: Whether the text's column is in doubt, or only the name's.
    text, prompt: The columns that were chosen in answer to an earlier question.
    """

    columns: list[str]
    needs_text: bool
    text: str = ""
    prompt: str = ""


class Problem(NamedTuple):
    id: int
    class_id: int
    name: str
    cause: str
    question: Question | None


class Progress(NamedTuple):
    essays: int
    drafts: int
    waiting: int
