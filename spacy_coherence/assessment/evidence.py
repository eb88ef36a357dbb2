"""What is known of each sentence. The score and the issues are both read off this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..entities.discourse import Discourse, ParsedSentence
from ..models.linear import log_sigmoid, sigmoid
from ..models.neural import pair_layer as layer
from ..models.neural.reading import Reading
from ..syntax.encoding import GARBLED, IS_KNOWN, MISSING_STOP
from ..syntax.words import FUNCTION_WORDS
from . import belonging
from .connectives import opening_connective
from .references import unclear_pronouns, unintroduced_references
from .repetition import Repeats, find_repeats
from .results import Issue

# The classes of connective whose misuse the encoder was taught to notice.
JUDGED_CONNECTIVES = ("additive", "contrastive", "causal", "exemplifying")
_STOP_BEFORE_CAPITAL = 0.6
_MEMORY = 25  # Sentences for which a word stays known, as in training


@dataclass(frozen=True)
class Evidence:
    """Arrays with an entry for each sentence; all but the counts are probabilities.

    follows: That it comes right after the sentence before it or, for the first, opens a text.
    missing_stops, garbled: How many full stops it lacks, and faults of wording it has, on average.
    likeliest_stop: That a stop is missing before the word `stop_place`.
    garbled_odds: Of the whole text, the geometric mean of the odds of a fault at each word.
    givenness: Of the whole text; see `_givenness`.
    """

    follows: np.ndarray
    off_topic: np.ndarray
    jump: np.ndarray
    wrong_connective: np.ndarray
    missing_stops: np.ndarray
    likeliest_stop: np.ndarray
    stop_place: np.ndarray
    garbled: np.ndarray
    garbled_odds: float
    givenness: float
    repeats: Repeats
    references: list[Issue]


def _givenness(reading: Reading) -> float:
    """Does each word read as new when it is new, and as known when it is? A geometric mean."""
    words = reading.shared.distinct
    order = np.lexsort([words.sentence, words.key])
    is_known = (np.diff(words.key[order], prepend=0) == 0) & (
        np.diff(words.sentence[order], prepend=0) <= _MEMORY
    )
    odds = reading.marks[words.row[order], IS_KNOWN]
    return float(np.exp(log_sigmoid(np.where(is_known, odds, -odds)).mean())) if len(odds) else 0.5


def _stray_capitals(sentences: Sequence[ParsedSentence]) -> np.ndarray:
    """For each word, whether it is like "The" in "we left The rain had stopped"."""
    words = [word for sentence in sentences for word in ("", *sentence.words)]
    return np.array(
        [
            word.istitle()
            and len(word) > 1
            and word not in ("May", "Will")
            and before.islower()
            and after.islower()
            and word.lower() in FUNCTION_WORDS
            for before, word, after in zip(words, words[1:], [*words[2:], ""], strict=False)
            if word
        ]
    )


def gather(
    discourse: Discourse,
    reading: Reading,
    weights: Mapping[str, np.ndarray],
    lexicon: Mapping[int, int],
) -> Evidence:
    sentences, n = discourse.sentences, len(discourse)
    neighbours = reading.pairs(np.arange(n - 1), np.arange(1, n))
    classes = (
        belonging.classify(weights, belonging.features(reading, sentences))
        if n > 1
        else np.eye(1, 3)
    )
    connectives = [opening_connective(sentence.words) for sentence in sentences]
    is_judged = np.array(
        [found is not None and found[0] in JUDGED_CONNECTIVES for found in connectives]
    )
    starts = np.cumsum([0, *(len(sentence.words) for sentence in sentences)])
    stops, garbled = sigmoid(reading.marks[:, [MISSING_STOP, GARBLED]]).T
    stops = 1 - (1 - stops) * (1 - _STOP_BEFORE_CAPITAL * _stray_capitals(sentences))
    return Evidence(
        follows=sigmoid(np.r_[reading.singles[0, layer.OPENS_TEXT], neighbours[:, layer.FOLLOWS]]),
        off_topic=classes[:, belonging.OFF_TOPIC],
        jump=classes[:, belonging.JUMP],
        wrong_connective=np.r_[1.0, sigmoid(neighbours[:, layer.WRONG_CONNECTIVE])] * is_judged,
        missing_stops=np.add.reduceat(stops, starts[:-1]),
        likeliest_stop=np.maximum.reduceat(stops, starts[:-1]),
        stop_place=np.array([part.argmax() for part in np.split(stops, starts[1:-1])]),
        garbled=np.add.reduceat(garbled, starts[:-1]),
        garbled_odds=float(np.exp(reading.marks[:, GARBLED].mean())),
        givenness=_givenness(reading),
        repeats=find_repeats(sentences),
        references=[*unclear_pronouns(sentences, lexicon), *unintroduced_references(sentences)],
    )
