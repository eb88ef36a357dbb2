"""Sentences that seem to come from another text, or to begin one.

The reader is a poor judge of topics, and the belonging classifier of anything else. Together they
find far more such sentences than the reader does alone.
"""

import numpy as np

from ..models.linear import logit, sigmoid
from .belonging import JUMP, OFF_TOPIC
from .reader.calibration import Verdict
from .reader.outputs import KINDS, RELATED_KINDS

# The classifier can raise a doubt from the first chance on. It counts as no surer than the second.
_LEAST_CHANCE, _SUREST = 0.25, 0.99
_LEAST_SENTENCES = 3


def with_strays(verdict: Verdict, classes: np.ndarray, bias: float) -> Verdict:
    """classes: The classifier's chances, a row for each sentence."""
    if len(classes) < _LEAST_SENTENCES:
        return verdict
    chances = (classes[:, OFF_TOPIC] + classes[:, JUMP]).clip(1 - _SUREST, _SUREST)
    odds = verdict.own_odds + logit(chances)
    together = sigmoid(odds + bias)
    own_kinds = np.array(KINDS)[verdict.kinds.argmax(1)]
    # What repeats or contradicts another sentence is on its topic.
    is_related = np.isin(own_kinds, RELATED_KINDS)
    is_stray = (chances >= _LEAST_CHANCE) & (together > verdict.doubts) & ~is_related
    # Alone, the reader takes too many a telling detail for an aside.
    checked = np.where(own_kinds == "off_topic", sigmoid(odds), verdict.doubts)
    kinds = np.where(classes[:, JUMP] > classes[:, OFF_TOPIC], "topic_jump", "off_topic")
    return verdict._replace(
        doubts=np.where(is_stray, together, checked),
        kinds=np.where(is_stray[:, None], kinds[:, None] == np.array(KINDS), verdict.kinds),
    )
