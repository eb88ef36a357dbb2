"""Each paragraph's key sentence."""

from itertools import groupby

import numpy as np

from .reader.calibration import Verdict
from .writing import Writing

CLAIM, POINT, CONCLUSION = "claim", "point", "conclusion"
# A paragraph's point is in one of its first sentences, and likelier in the very first.
_OPENING_SENTENCES, _FIRST_SENTENCE_ODDS = 3, 2.5
_LEAST_WORDS = 4
# A conclusion often says the claim again. The first saying is wanted, so the last sentence loses
# this much of its log odds, and the others in proportion.
_LATENESS = 3.0


def _point(members: list[int], writing: Writing, verdict: Verdict) -> int:
    said = [k for k in members if len(writing.words[k]) >= _LEAST_WORDS] or members
    statements = [k for k in said if writing.words[k][-1] != "?"] or said
    candidates = statements[:_OPENING_SENTENCES]
    odds = verdict.main[candidates] + _FIRST_SENTENCE_ODDS * (np.arange(len(candidates)) == 0)
    return candidates[int(odds.argmax())]


def _is_present(log_odds: np.ndarray) -> bool:
    """Whether some sentence is likelier than none."""
    return bool(np.logaddexp.reduce(log_odds) > 0)


def outline(writing: Writing, verdict: Verdict) -> list[tuple[int, str]]:
    """The claim and the conclusion where the reader finds them, and other paragraphs' points."""
    labels: dict[int, str] = {}
    lateness = np.linspace(0, _LATENESS, len(writing))
    if _is_present(verdict.close):
        labels[int(verdict.close.argmax())] = CONCLUSION
    if _is_present(verdict.main):
        labels[int((verdict.main - lateness).argmax())] = CLAIM
    for _, group in groupby(range(len(writing)), writing.layout.paragraphs.__getitem__):
        members = list(group)
        if labels.keys().isdisjoint(members):
            labels[_point(members, writing, verdict)] = POINT
    return sorted(labels.items())
