"""Sentences that come again word for word, or nearly. No reader is needed to see those."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..syntax.words import word_set
from .connectives import opening_connective
from .marks import mark
from .repetition import Repeats
from .results import Issue
from .writing import Writing

_NEARLY_ALL = 0.8
_LEAST_WORDS = 4
# Within so many sentences, even a thesis or a very short sentence is not to be said again.
_NEAR = 3
_NEGATIONS = word_set("not n't n’t nt no never nothing nobody cannot")
_EXACT_CONFIDENCE, _NEAR_CONFIDENCE = 0.95, 0.7


def _claims(words: Sequence[str]) -> set[str]:
    """What two sentences must share, beyond their content words, to say the same."""
    lowered = (word.lower() for word in words)
    return {"not" if w in _NEGATIONS else w for w in lowered if w in _NEGATIONS or w.isdigit()}


def _restates(writing: Writing, k: int, source: int, is_exact: bool) -> bool:
    """A conclusion, or a paragraph's first or last sentence, may take up the thesis."""
    layout, n = writing.layout, len(writing)
    paragraphs = layout.paragraphs
    if k - source < _NEAR:
        return False
    opener = opening_connective(writing.words[k])
    is_signposted = opener is not None and opener[0] == "concluding"
    if paragraphs[k] == paragraphs[source]:
        frames_the_text = n > 2 * _NEAR and source < 2 and k >= n - 2
        return is_signposted or frames_the_text and not is_exact
    is_thesis = paragraphs[source] == paragraphs[0] or layout.opens_paragraph(source)
    is_conclusion = is_signposted or paragraphs[k] == paragraphs[-1]
    at_edge = layout.opens_paragraph(k) or k + 1 == n or layout.opens_paragraph(k + 1)
    return is_thesis and (is_conclusion or at_edge and not is_exact)


def copies(writing: Writing, repeats: Repeats) -> Iterator[Issue]:
    for k in np.flatnonzero(repeats.likeness >= _NEARLY_ALL).tolist():
        source, is_exact = int(repeats.source[k]), repeats.likeness[k] == 1
        is_long_enough = repeats.words[k] >= _LEAST_WORDS or is_exact and k - source < _NEAR
        says_the_same = _claims(writing.words[k]) == _claims(writing.words[source])
        if (
            is_long_enough
            and says_the_same
            and (is_exact or not writing.layout.items[k])
            and not _restates(writing, k, source, is_exact)
        ):
            confidence = _EXACT_CONFIDENCE if is_exact else _NEAR_CONFIDENCE
            yield mark(writing, k, "repetition", confidence, source)
