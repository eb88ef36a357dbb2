"""What a teacher made of a text's marks."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from .review import TEACHER, Mark, Review, in_order


@dataclass
class Choices:
    """dismissed: The keys of marks to leave out.

    written: By key, the marks that the teacher added or reworded. They are kept whole, so that
        they outlast a new scoring that no longer finds them.
    """

    dismissed: set[str] = field(default_factory=set)
    written: dict[str, Mark] = field(default_factory=dict)
    praise: str | None = None
    next_step: str | None = None

    def all_marks(self, review: Review) -> dict[str, Mark]:
        """The review's marks and the teacher's, dismissed or not, in the text's order."""
        marks = {mark.key: mark for mark in review.marks} | self.written
        return {mark.key: mark for mark in in_order(marks.values())}

    def reword(self, mark: Mark, reason: str) -> None:
        self.written[mark.key] = mark._replace(reason=reason, by_teacher=True)
        self.dismissed.discard(mark.key)

    def add(self, review: Review, start: int, end: int, reason: str) -> Mark:
        """A second note on the same words joins the first."""
        sentence = min(review.sentences_within(start, end), default=None)
        mark = Mark(start, end, TEACHER, reason, 1.0, sentence)
        if mark.key in self.written and mark.key not in self.dismissed:
            reason = f"{self.written[mark.key].reason} {reason}"
        self.reword(mark, reason)
        return mark

    def applied(self, review: Review, kinds_off: Collection[str] = ()) -> Review:
        """The review as the teacher wants it seen. The scores stay as they are."""
        marks = [
            mark
            for key, mark in self.all_marks(review).items()
            if key not in self.dismissed and mark.kind not in kinds_off
        ]
        return replace(review, marks=marks, praise=self.praise, next_step=self.next_step)
