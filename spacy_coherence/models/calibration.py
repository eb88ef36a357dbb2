"""From a model's own score to a number between 0 and 1 that means the same at any length.

A raw score mostly reflects a text's length and vocabulary. Its *gain* is how far it exceeds the
mean over shuffles of the same sentences, per sentence: about zero for a shuffled text. Long texts
are judged a stretch at a time, and the gain is taken as a share of that of well-ordered stretches
of the same length.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise, permutations

import numpy as np

from ..entities.discourse import Discourse
from .base import Calibration, Model, Scorer
from .linear import fit_logistic, sigmoid
from .orders import identity, shuffles

LENGTHS = (2, 3, 5, 9, 16, 32)
_SHUFFLES = 24
_MAX_EXCERPTS = 300
_LEAST_GAIN = 1e-6
_LEAST_SPREAD = 0.5


def stretch_bounds(n: int) -> list[int]:
    """Where to cut n sentences into nearly equal stretches, none longer than `LENGTHS` allows."""
    return np.linspace(0, n, -(-n // LENGTHS[-1]) + 1).round().astype(int).tolist()


def stretches(discourse: Discourse) -> Iterator[Discourse]:
    """One at a time, so that a novel's stretches and their tables are never all in memory."""
    if len(discourse) <= LENGTHS[-1]:
        return iter([discourse])
    return (discourse.select(range(*ends)) for ends in pairwise(stretch_bounds(len(discourse))))


@cache
def _baseline_orders(n: int) -> np.ndarray:
    if n <= 4:
        return np.array(list(permutations(range(n))))
    orders = shuffles(n, _SHUFFLES // 2, np.random.default_rng(n), keep_identity=True)
    return np.vstack([orders, orders[:, ::-1]])


def trial_orders(discourse: Discourse) -> np.ndarray:
    """The text's own order, then the shuffles that it is compared with."""
    n = len(discourse)
    return np.concatenate([identity(n), discourse.canonical_order[_baseline_orders(n)]])


def gains_of(scores: np.ndarray, n: int) -> np.ndarray:
    """scores: Of the trial orders, along the last axis."""
    return np.asarray((scores - scores[..., 1:].mean(-1, keepdims=True)) / n)


def gains(scorer: Scorer, discourse: Discourse) -> np.ndarray:
    """The gain of the text's own order, then that of each shuffle."""
    return gains_of(scorer(trial_orders(discourse)), len(discourse))


def typical_gain(calibration: Calibration, n: int) -> float:
    return float(np.interp(np.log(n), np.log(LENGTHS), calibration.typical))


def probability(calibration: Calibration, share: float) -> float:
    """The chance that a text with this share of the typical gain is in a real order."""
    return float(sigmoid(calibration.slope * share + calibration.intercept))


def calibrate(model: Model, documents: Iterable[Discourse]) -> Calibration:
    """Fit on excerpts of texts that the model was not trained on."""
    rng = np.random.default_rng(0)
    texts = [discourse for discourse in documents if len(discourse) > 1]
    typical: list[float] = []
    real, shuffled = [1.0], [0.0]  # One imagined pair keeps the fit defined on any data.
    for length in LENGTHS:
        long_enough = [text for text in texts if len(text) >= length * 0.75]
        found = []
        for k in rng.permutation(len(long_enough))[:_MAX_EXCERPTS]:
            text = long_enough[k]
            size = min(length, len(text))
            start = 0 if rng.random() < 0.6 else int(rng.integers(len(text) - size + 1))
            excerpt = text.select(range(start, start + size))
            found.append(gains(model.prepare(excerpt), excerpt))
        # A model that gains next to nothing at some length is measured against its noise there.
        noise = [_LEAST_SPREAD * gain[1:].std() for gain in found]
        means = [np.mean([gain[0] for gain in found]), np.mean(noise)] if found else typical[-1:]
        typical.append(float(max([*means, _LEAST_GAIN])))
        real += [gain[0] / typical[-1] for gain in found]
        shuffled += [rng.choice(gain[1:]) / typical[-1] for gain in found]
    shares = np.clip(real + shuffled, -10, 10)
    labels = np.arange(len(shares)) < len(real)
    slope, intercept = fit_logistic(np.c_[shares, np.ones(len(shares))], labels, 0.1)
    return Calibration(typical, max(float(slope), 0.01), float(intercept))
