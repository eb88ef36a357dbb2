"""What the parser's encoder and the neural model know of each sentence, for the signals."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..entities.discourse import Discourse
from ..models.linear import log_sigmoid, sigmoid
from ..models.neural import pair_layer as layer
from ..models.neural.reading import Reading
from ..syntax.encoding import GARBLED, IS_KNOWN
from . import belonging
from .references import unclear_pronouns, unintroduced_references
from .repetition import Repeats, find_repeats
from .run_ons import find_stops

_MEMORY = 25  # Sentences for which a word stays known, as in training


@dataclass(frozen=True)
class Evidence:
    """Arrays with an entry for each sentence; all but the counts are probabilities.

    follows: That it comes right after the sentence before it or, for the first, opens a text.
    missing_stops, garbled: How many full stops it lacks, and faults of wording it has, on average.
    garbled_odds: Of the whole text, the geometric mean of the odds of a fault at each word.
    givenness: Of the whole text; see `_givenness`.
    unresolved: The sentences with a reference to nothing.
    """

    follows: np.ndarray
    off_topic: np.ndarray
    jump: np.ndarray
    missing_stops: np.ndarray
    garbled: np.ndarray
    garbled_odds: float
    givenness: float
    repeats: Repeats
    unresolved: set[int]


def _givenness(reading: Reading) -> float:
    """Does each word read as new when it is new, and as known when it is? A geometric mean."""
    words = reading.shared.distinct
    order = np.lexsort([words.sentence, words.key])
    is_known = (np.diff(words.key[order], prepend=0) == 0) & (
        np.diff(words.sentence[order], prepend=0) <= _MEMORY
    )
    odds = reading.marks[words.row[order], IS_KNOWN]
    return float(np.exp(log_sigmoid(np.where(is_known, odds, -odds)).mean())) if len(odds) else 0.5


def gather(
    discourse: Discourse,
    reading: Reading,
    weights: Mapping[str, np.ndarray],
    lexicon: Mapping[int, int],
) -> Evidence:
    sentences, n = discourse.sentences, len(discourse)
    neighbours = reading.pairs(np.arange(n - 1), np.arange(1, n))
    classes = belonging.classify(weights, reading, sentences)
    starts = np.cumsum([0, *(len(sentence.words) for sentence in sentences)])
    return Evidence(
        follows=sigmoid(np.r_[reading.singles[0, layer.OPENS_TEXT], neighbours[:, layer.FOLLOWS]]),
        off_topic=classes[:, belonging.OFF_TOPIC],
        jump=classes[:, belonging.JUMP],
        missing_stops=find_stops(sentences).expected,
        garbled=np.add.reduceat(sigmoid(reading.marks[:, GARBLED]), starts[:-1]),
        garbled_odds=float(np.exp(reading.marks[:, GARBLED].mean())),
        givenness=_givenness(reading),
        repeats=find_repeats(sentences),
        unresolved={
            *unclear_pronouns(sentences, lexicon),
            *dict(unintroduced_references(sentences)),
        },
    )
