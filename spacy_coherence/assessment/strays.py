"""Sentences that seem to come from another text, or to begin one.

The reader is a poor judge of topics, and the belonging classifier of anything else. Together they
find far more such sentences than the reader does alone.
"""

import numpy as np

from ..models.linear import logit, sigmoid
from .belonging import JUMP, OFF_TOPIC
from .reader.calibration import Verdict, mean_doubt
from .reader.outputs import KINDS
from .results import Layout

# The classifier counts as no surer than this. Where it is so sure that a sentence belongs, it does.
_SUREST = 0.99
_LEAST_SENTENCES, _AMPLE_SENTENCES = 3, 16
# A sentence stands out the more, the sounder the rest is and the more of it there is.
_SOUNDNESS_WEIGHT, _LENGTH_WEIGHT = 2.0, 2.0
# A new paragraph or item may well bring a new point.
_MOST_AT_A_BREAK = 1.5
# The classifier learned from edited prose, and takes a learner's odd words for another topic.
_FLUENT, _ERROR_WEIGHT = 0.8, 6.0
# The two judges partly see the same things, so the sum of their odds would overstate.
_DAMPING = 0.4
# Where the classifier is less sure than this of another text, a bridge is more likely wanting.
_LEAST_OFF_TOPIC = 0.5
# The kinds of fault that the reader sees in a sentence from elsewhere
_TOPICAL = np.isin(KINDS, ("off_topic", "topic_jump", "unintroduced_reference"))


def _standing_out(verdict: Verdict, layout: Layout) -> np.ndarray:
    """What the rest of the text adds to each sentence's log odds of being a stray."""
    n = len(verdict.doubts)
    odds = _LENGTH_WEIGHT * np.log(min(1, n / _AMPLE_SENTENCES))
    odds -= _SOUNDNESS_WEIGHT * mean_doubt(verdict.own_odds)
    odds -= _ERROR_WEIGHT * max(0, _FLUENT - verdict.language)
    opens = [layout.opens_paragraph(k) for k in range(n)]
    return np.where(opens, min(odds, _MOST_AT_A_BREAK), odds)


def with_strays(verdict: Verdict, classes: np.ndarray, layout: Layout, bias: float) -> Verdict:
    """classes: The classifier's chances, a row for each sentence."""
    if len(classes) < _LEAST_SENTENCES:
        return verdict
    chances = (classes[:, OFF_TOPIC] + classes[:, JUMP]).clip(1 - _SUREST, _SUREST)
    odds = verdict.own_odds + logit(chances)
    topical = np.log(verdict.kinds[:, _TOPICAL].sum(1))
    together = sigmoid(_DAMPING * (odds + topical + _standing_out(verdict, layout) + bias))

    # Alone, the reader takes too many a telling detail for an aside.
    is_aside = verdict.kinds.argmax(1) == KINDS.index("off_topic")
    doubts = np.where(is_aside, np.minimum(verdict.doubts, sigmoid(odds)), verdict.doubts)
    is_stray = (together > doubts) & (together >= 0.5) & (chances > 1 - _SUREST)
    kinds = np.where(classes[:, OFF_TOPIC] >= _LEAST_OFF_TOPIC, "off_topic", "topic_jump")
    return verdict._replace(
        doubts=np.where(is_stray, together, doubts),
        kinds=np.where(is_stray[:, None], kinds[:, None] == np.array(KINDS), verdict.kinds),
    )
