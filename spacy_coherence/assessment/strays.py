"""Sentences that seem to come from another text, or to begin one.

The reader is a poor judge of topics, and the belonging classifier of anything else. Together they
find far more such sentences than the reader does alone.
"""

import numpy as np
from scipy.special import expit, logit

from .belonging import JUMP, OFF_TOPIC
from .reader.calibration import Verdict
from .reader.outputs import KINDS, RELATED_KINDS

# The classifier has a say from the first chance on, and counts as no surer than the second.
_LEAST_CHANCE, _MOST_CHANCE = 0.25, 0.99
_LEAST_SENTENCES = 3


def with_strays(verdict: Verdict, classes: np.ndarray, bias: float) -> Verdict:
    """classes: The classifier's chances, a row for each sentence."""
    if len(classes) < _LEAST_SENTENCES:
        return verdict
    chances = (classes[:, OFF_TOPIC] + classes[:, JUMP]).clip(1e-6, _MOST_CHANCE)
    together = expit(logit(verdict.doubts) + logit(chances) + bias)
    # What repeats or contradicts another sentence is on its topic.
    is_related = np.isin(np.array(KINDS)[verdict.kinds.argmax(1)], RELATED_KINDS)
    is_stray = (chances >= _LEAST_CHANCE) & (together > verdict.doubts) & ~is_related
    kinds = np.where(classes[:, JUMP] > classes[:, OFF_TOPIC], "topic_jump", "off_topic")
    return verdict._replace(
        doubts=np.where(is_stray, together, verdict.doubts),
        kinds=np.where(is_stray[:, None], kinds[:, None] == np.array(KINDS), verdict.kinds),
    )
