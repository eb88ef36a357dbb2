"""Wording that a text has used before."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..entities.discourse import ParsedSentence
from ..syntax.words import content_stems, is_word, stem

_RUN = 4
_MEMORY = 400  # Words. A fixed reach keeps the measure the same for short and long texts.
_REACH = 40


class Repeats(NamedTuple):
    """For each sentence.

    words: Its number of words. repeated: How many of them lie in a run of four met shortly before.
    source: The earlier sentence most like it.
    likeness: The share of content words the two have in common.
    """

    words: np.ndarray
    repeated: np.ndarray
    source: np.ndarray
    likeness: np.ndarray


def _repeated_words(sentences: Sequence[Sequence[str]]) -> np.ndarray:
    """Runs ignore sentence boundaries, so that dropping full stops hides nothing."""
    stream = [word for words in sentences for word in words]
    covered = np.zeros(len(stream) + 1, bool)
    last: dict[tuple[str, ...], int] = {}
    for at, run in enumerate(zip(*(stream[k:] for k in range(_RUN)), strict=False)):
        if at - last.get(run, -_MEMORY) < _MEMORY:
            covered[at : at + _RUN] = True
        last[run] = at
    return np.diff(np.r_[0, covered.cumsum()][np.cumsum([0, *map(len, sentences)])])


def find_repeats(sentences: Sequence[ParsedSentence]) -> Repeats:
    words = [[stem(word) for word in sentence.words if is_word(word)] for sentence in sentences]
    bags = [
        set(content_stems(sentence.words)) or set(own)
        for sentence, own in zip(sentences, words, strict=True)
    ]
    holders: dict[str, list[int]] = {}
    source, likeness = np.zeros(len(bags), int), np.zeros(len(bags))
    for i, bag in enumerate(bags):
        shared = Counter(
            j for word in bag for j in holders.get(word, ())[-_REACH:] if i - j <= _REACH
        )
        # One word more on each side keeps two very short sentences from matching by chance.
        found = [
            (1.0 if words[j] == words[i] else count / (len(bag) + len(bags[j]) - count + 1), j)
            for j, count in shared.items()
        ]
        likeness[i], source[i] = max(found, default=(0.0, 0))
        for word in bag:
            holders.setdefault(word, []).append(i)
    sizes = np.array([len(own) for own in words])
    return Repeats(sizes, np.where(likeness == 1, sizes, _repeated_words(words)), source, likeness)
