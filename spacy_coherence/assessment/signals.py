"""The signals behind the overall score. Each runs from 0 to 1, and higher is always better."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..models.linear import sigmoid
from .evidence import Evidence

SIGNALS = (
    "order",
    "flow",
    "focus",
    "givenness",
    "reference",
    "wording",
    "soundness",
    "punctuation",
    "progress",
)
_FLOOR = 0.001
_KNEE, _LOWER_SLOPE = -0.4, 0.3
# A sentence of more words than this is taken to lack a stop for every half as many again.
RUN_ON_WORDS = 60


def missing_stops(evidence: Evidence) -> np.ndarray:
    return np.maximum(evidence.missing_stops, (evidence.repeats.words / RUN_ON_WORDS - 1) * 2)


def signals(evidence: Evidence, order_share: float) -> dict[str, float]:
    """order_share: The order's gain over shuffles, as a share of that of well-ordered text."""
    n, repeats = len(evidence.follows), evidence.repeats
    astray = (evidence.off_topic + evidence.jump).mean()
    values = {
        "order": sigmoid(3 * order_share - 1),
        "flow": evidence.follows[1:].mean() if n > 1 else 0.5,
        "givenness": evidence.givenness,
        # One stray sentence costs in proportion; a text made of them, far more.
        "focus": np.exp(-astray - 5 * astray**2),
        "reference": 1 - len({issue.sentence for issue in evidence.references}) / n,
        "wording": 1 / (1 + 1000 * evidence.garbled_odds),
        "soundness": np.exp(-evidence.garbled).mean(),
        "punctuation": n / (n + missing_stops(evidence).sum()),
        "progress": 1 - repeats.repeated.sum() / max(repeats.words.sum(), 1),
    }
    return {name: float(values[name]) for name in SIGNALS}


def logarithms(values: Mapping[str, Any]) -> np.ndarray:
    return np.log([values[name] + _FLOOR for name in SIGNALS])


def overall_score(values: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The odds are a weighted product of the signals, so any one of them can sink a text.

    Below the knee they fall more slowly, or texts with many small faults would all crowd near 0.
    """
    log_odds = weights["bias"] + logarithms(values) @ [weights[name] for name in SIGNALS]
    return float(sigmoid(max(log_odds, _KNEE + _LOWER_SLOPE * (log_odds - _KNEE))))


def sentence_scores(evidence: Evidence) -> list[float]:
    """How well each sentence follows what precedes it."""
    repeats = evidence.repeats
    fresh = 1 - repeats.repeated / repeats.words.clip(1)
    belongs = 1 - evidence.off_topic - evidence.jump
    is_sound = np.exp(-evidence.garbled - 0.6 * missing_stops(evidence))
    scores: list[float] = (evidence.follows**0.3 * belongs * fresh * is_sound).clip(0, 1).tolist()
    return scores
