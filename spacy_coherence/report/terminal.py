"""One text's assessment, and two drafts' comparison, as plain text."""

import re
import shutil
import textwrap

from .drafts import Comparison, outcome
from .review import Mark, Review
from .typeset import marked_words
from .wording import KINDS, MEASURES, change, coverage_note, shown, verdict

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MAX_MARKS = 20
_MAX_WIDTH = 100
_LONGEST_QUOTE = 160


def printable(text: str) -> str:
    """Users' text on one line, with nothing that a terminal would act on."""
    return _CONTROL.sub(lambda match: " " if match[0].isspace() else "?", text)


def _wrapped(text: str, indent: str = "") -> str:
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH)
    return textwrap.fill(printable(text), width, initial_indent=indent, subsequent_indent=indent)


def _mark_lines(review: Review, mark: Mark) -> list[str]:
    """The place and kind, and the writer's words."""
    kind = KINDS[mark.kind].name
    heading = kind if mark.sentence is None else f"Sentence {mark.sentence + 1}: {kind.lower()}"
    return ["", heading, _wrapped(f'"{marked_words(review, mark, _LONGEST_QUOTE)}"', "  ")]


def _explained(review: Review, mark: Mark) -> list[str]:
    return [*_mark_lines(review, mark), _wrapped(mark.reason, "  ")]


def _score_lines(review: Review) -> list[str]:
    name, meaning, _ = verdict(review.score, review.status)
    if review.score is None:
        return [meaning]
    lines = [f"Coherence {shown(review.score)} of 1: {name.lower()}. {meaning}"]
    if review.language is not None:
        lines.append(f"Language {shown(review.language)} of 1: grammar, spelling and punctuation.")
    if review.relevance is not None:
        lines.append(f"Relevance {shown(review.relevance)} of 1: how far it answers the prompt.")
    if note := coverage_note(review):
        lines.append(note)
    return lines


def describe(review: Review) -> str:
    """The scores, what they mean, and the weak places."""
    lines = [_wrapped(line) for line in _score_lines(review)]
    for mark in review.main_marks(_MAX_MARKS):
        lines += _explained(review, mark)
    if (more := len(review.marks) - _MAX_MARKS) > 0:
        lines += ["", f"There are {more} more; --by issue lists them all."]
    if review.is_scored and not review.marks:
        lines += ["", "No breaks were found."]
    return "\n".join(lines)


def describe_comparison(comparison: Comparison) -> str:
    """The change in the scores, and the issues mended, left and new."""
    before, after = comparison.before, comparison.after
    lines = []
    for key, name in MEASURES.items():
        old, new = getattr(before, key), getattr(after, key)
        if old is not None or new is not None:
            lines.append(f"{name:<10} {shown(old):>4} -> {shown(new):>4}  {change(old, new)}")
    for label, review in (("earlier", before), ("later", after)):
        if not review.is_scored:
            lines.append(_wrapped(f"The {label} draft: {verdict(None, review.status).meaning}"))

    lines += ["", f"Mended: {len(comparison.mended)}"]
    for mended in comparison.mended:
        lines += _mark_lines(before, mended.mark)
        lines.append(_wrapped(outcome(mended, _LONGEST_QUOTE), "  "))
    remaining = {"Left": [pair.after for pair in comparison.left], "New": comparison.new}
    for heading, marks in remaining.items():
        lines += ["", f"{heading}: {len(marks)}"]
        for mark in marks:
            lines += _explained(after, mark)
    return "\n".join(line.rstrip() for line in lines)
