"""The `signal_*` indices. Each runs from 0 to 1, and higher is always better."""

import numpy as np

from ..models.linear import sigmoid
from .evidence import Evidence
from .run_ons import RUN_ON_WORDS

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


def _missing_stops(evidence: Evidence) -> np.ndarray:
    """A sentence that runs on is taken to lack a stop for every half as many words again."""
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
        "reference": 1 - len(evidence.unresolved) / n,
        "wording": 1 / (1 + 1000 * evidence.garbled_odds),
        "soundness": np.exp(-evidence.garbled).mean(),
        "punctuation": n / (n + _missing_stops(evidence).sum()),
        "progress": 1 - repeats.repeated.sum() / max(repeats.words.sum(), 1),
    }
    return {name: float(values[name]) for name in SIGNALS}
