"""Sentences that seem to come from another text.

The reader is a poor judge of topics, and the belonging classifier of anything else. In edited
prose the two together find nine in ten such sentences, and the reader alone little over half.
"""

import numpy as np
from scipy.special import expit, logit

from .reader.calibration import Verdict
from .reader.outputs import KINDS, RELATED_KINDS

# The classifier has a say from the first chance on, and counts as no surer than the second.
_LEAST_CHANCE, _MOST_CHANCE = 0.25, 0.99
_LEAST_SENTENCES = 3


def with_strays(verdict: Verdict, chances: np.ndarray, bias: float) -> Verdict:
    """chances: For each sentence, the classifier's chance that it is from another text."""
    if len(chances) < _LEAST_SENTENCES:
        return verdict
    together = expit(logit(verdict.doubts) + logit(chances.clip(1e-6, _MOST_CHANCE)) + bias)
    is_stray = (chances >= _LEAST_CHANCE) & (together > verdict.doubts)
    off_topic = np.array(KINDS) == "off_topic"
    # A stray that the reader takes to repeat or contradict another sentence is no stray.
    is_stray &= ~np.isin(np.array(KINDS)[verdict.kinds.argmax(1)], RELATED_KINDS)
    return verdict._replace(
        doubts=np.where(is_stray, together, verdict.doubts),
        kinds=np.where(is_stray[:, None], off_topic, verdict.kinds),
    )
