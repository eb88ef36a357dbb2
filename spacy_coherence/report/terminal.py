"""One text's assessment as plain text."""

import re
import shutil
import textwrap

from .review import Review
from .wording import KINDS, meaning

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MAX_ISSUES = 20
_WEAK = 0.15


def printable(text: str) -> str:
    """Users' text on one line, with nothing that a terminal would act on."""
    return _CONTROL.sub(lambda match: " " if match[0].isspace() else "?", text)


def describe(review: Review) -> str:
    """The score, what it means, and the weak places."""
    width = min(shutil.get_terminal_size().columns, 100)

    def wrapped(text: str, indent: str = "") -> str:
        return textwrap.fill(
            printable(text), width, initial_indent=indent, subsequent_indent=indent
        )

    def quoted(k: int) -> str:
        text = " ".join(review.text[review.sentences[k].start : review.sentences[k].end].split())
        return wrapped(f'"{text if len(text) <= 160 else text[:157] + "..."}"', "  ")

    name, explanation = meaning(review.score, review.status)
    if review.score is None:
        return wrapped(explanation)
    lines = [wrapped(f"Coherence {review.score:.2f} of 1: {name.lower()}. {explanation}")]
    for issue in review.main_issues(_MAX_ISSUES):
        lines += ["", f"Sentence {issue.sentence + 1}: {KINDS[issue.kind].lower()}"]
        lines += [quoted(issue.sentence), wrapped(issue.reason, "  ")]
    if len(review.issues) > _MAX_ISSUES:
        lines += [
            "",
            f"There are {len(review.issues) - _MAX_ISSUES} more; --by issue lists them all.",
        ]
    if not review.issues:
        lowest, k = min((sentence.score or 0.0, k) for k, sentence in enumerate(review.sentences))
        lines += ["", "No clear breaks were found."]
        if lowest < _WEAK:
            lines += [f"Sentence {k + 1} follows least well:", quoted(k)]
    return "\n".join(lines)
