"""A text that stops in the middle of a sentence."""

from collections.abc import Iterator

from .reader.calibration import Verdict
from .results import Issue
from .writing import Writing

_CLOSING = ".!?…。\"'”’)]"
_QUOTED_WORDS = 5


def is_open_ended(writing: Writing) -> bool:
    """Whether the text's last words are those of a scored sentence that no mark closes."""
    if not len(writing) or writing.words[-1][-1][-1] in _CLOSING:
        return False
    return not any(map(str.isalnum, writing.text[writing.ends[-1][-1] :]))


def cut_off(writing: Writing, verdict: Verdict, threshold: float) -> Iterator[Issue]:
    if is_open_ended(writing) and verdict.cut_off >= threshold:
        k = len(writing) - 1
        ending = writing.quote(k, max(0, len(writing.words[k]) - _QUOTED_WORDS))
        reason = f"The text stops in the middle of a sentence, at {ending}, so finish it."
        yield writing.issue(k, "cut_off", reason, verdict.cut_off)
