"""Fits a reader's calibration to natural texts that it was not trained on."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import least_squares
from scipy.special import logit

from ...assessment.reader.calibration import along
from ...assessment.reader.outputs import Logits
from ...models.linear import fit_logistic
from .texts import Text

Line = tuple[float, float]
_PLACES = 4
_LEAST_TEXTS = 20


def rating_line(log_odds: Sequence[float], ratings: Sequence[float | None]) -> Line | None:
    """The line by which the scores fall into the bands as the ratings do; None from too few.

    It matches the two distributions. A regression would pull every score towards the middle.
    """
    pairs = [pair for pair in zip(log_odds, ratings, strict=True) if pair[1] is not None]
    if len(pairs) < _LEAST_TEXTS:
        return None
    given, wanted = np.sort(np.array(pairs, float), 0).T
    start = (1.0, float(logit(wanted.mean().clip(0.01, 0.99)) - given.mean()))
    slope, intercept = least_squares(lambda line: along(line, given) - wanted, start).x
    return round(float(slope), _PLACES), round(float(intercept), _PLACES)


def confidence_line(logits: Sequence[Logits[np.ndarray]], texts: Sequence[Text]) -> Line:
    """To the chance that some labelling of a text marks a sentence."""
    odds = np.concatenate([each.faulty for each in logits])
    is_marked = np.array([bool(line.faulty) for text in texts for line in text.lines])
    slope, intercept = fit_logistic(np.c_[odds, np.ones(len(odds))], is_marked, 0.1)
    return round(float(slope), _PLACES), round(float(intercept), _PLACES)
