"""From the network's logits to the scale of the labelling guide, and to chances."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...models.linear import sigmoid, softmax
from .outputs import KINDS, Logits

# A sentence counts as no surer than these log odds, or sound ones would hide a faulty one.
_SUREST = 3.5


class Calibration(NamedTuple):
    """Saved with the weights. Each line is a slope and an intercept, on the log odds.

    doubt_weight: What the sentences' mean log odds of a fault take from those of the coherence.
    language_share: How much of the language's log odds has leaked into them, and is taken out.
    confidence: The weights of `confidence_terms`, for the chance that an editor marks a sentence.
    thresholds: For each kind, the confidence from which it is shown.
    stray_bias: Added to the log odds of a sentence that seems to come from another text.
    cut_off: The chance from which an ending is marked.
    """

    coherence: Sequence[float] = (1.0, 0.0)
    language: Sequence[float] = (1.0, 0.0)
    doubt_weight: float = 0.0
    language_share: float = 0.0
    confidence: Sequence[float] = (1.0, 0.0, 0.0)
    thresholds: Mapping[str, float] = dict.fromkeys(KINDS, 0.5)
    stray_bias: float = 1.0
    cut_off: float = 0.7


class Verdict(NamedTuple):
    """What the reader makes of a text. From `doubts` on, there is a row for each sentence.

    doubts: The chance that an editor would mark it.
    own_odds: The log odds of a fault, without regard to how sound the rest of the text is.
    kinds: If it is faulty, the chance of each of `KINDS`.
    others: The sentence that it would then repeat or contradict, which may be itself.
    main, close: The log odds that it states the main claim, and that it opens the conclusion.
    """

    coherence: float
    language: float
    cut_off: float
    doubts: np.ndarray
    own_odds: np.ndarray
    kinds: np.ndarray
    others: np.ndarray
    main: np.ndarray
    close: np.ndarray


def along(line: Sequence[float], log_odds: np.ndarray) -> np.ndarray:
    slope, intercept = line
    return np.asarray(sigmoid(slope * log_odds.astype(float) + intercept))


def mean_doubt(log_odds: np.ndarray) -> float:
    """How unsound a text is, from each sentence's log odds of a fault."""
    return float(log_odds.clip(-_SUREST, _SUREST).mean())


def coherence_odds(logits: Logits[np.ndarray], calibration: Calibration) -> float:
    own = float(logits.coherence - calibration.language_share * logits.language)
    return own - calibration.doubt_weight * mean_doubt(logits.faulty)


def confidence_terms(logits: Logits[np.ndarray]) -> np.ndarray:
    """A row for each sentence. A lone doubt in a sound text is more often a false alarm."""
    own = logits.faulty.astype(float)
    return np.c_[own, np.full(len(own), mean_doubt(logits.faulty)), np.ones(len(own))]


def calibrated(logits: Logits[np.ndarray], calibration: Calibration) -> Verdict:
    coherence = coherence_odds(logits, calibration)
    return Verdict(
        float(along(calibration.coherence, np.asarray(coherence))),
        float(along(calibration.language, np.asarray(logits.language))),
        float(sigmoid(logits.cut_off)),
        sigmoid(confidence_terms(logits) @ calibration.confidence),
        logits.faulty,
        softmax(logits.kinds),
        logits.others,
        logits.main,
        logits.close,
    )
