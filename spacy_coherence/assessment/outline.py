"""Each paragraph's key sentence."""

from itertools import groupby

import numpy as np

from .reader.calibration import Verdict
from .writing import Writing

CLAIM, POINT, CONCLUSION = "claim", "point", "conclusion"
# A paragraph's point is in one of its first sentences, and likelier in the very first.
_OPENING_SENTENCES, _FIRST_SENTENCE_ODDS = 3, 2.5
_LEAST_WORDS = 4


def _point(members: list[int], writing: Writing, verdict: Verdict) -> int:
    said = [k for k in members if len(writing.words[k]) >= _LEAST_WORDS] or members
    statements = [k for k in said if writing.words[k][-1] != "?"] or said
    candidates = statements[:_OPENING_SENTENCES]
    odds = verdict.main[candidates] + _FIRST_SENTENCE_ODDS * (np.arange(len(candidates)) == 0)
    return candidates[int(odds.argmax())]


def outline(writing: Writing, verdict: Verdict) -> list[tuple[int, str]]:
    """The claim and the conclusion where the reader finds them, and other paragraphs' points."""
    labels: dict[int, str] = {}
    for label, odds in ((CONCLUSION, verdict.close), (CLAIM, verdict.main)):
        if np.logaddexp.reduce(odds) > 0:  # Some sentence is likelier than none.
            labels[int(odds.argmax())] = label
    for _, group in groupby(range(len(writing)), writing.layout.paragraphs.__getitem__):
        members = list(group)
        if labels.keys().isdisjoint(members):
            labels[_point(members, writing, verdict)] = POINT
    return sorted(labels.items())
