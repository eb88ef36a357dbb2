"""Fits a reader's calibration to natural texts that it was not trained on."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import least_squares
from scipy.special import logit

from ...assessment.reader.calibration import along, confidence_terms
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


def confidence_weights(logits: Sequence[Logits[np.ndarray]], texts: Sequence[Text]) -> list[float]:
    """For the chance that one labelling of a text marks a sentence."""
    terms = np.vstack([confidence_terms(each) for each in logits])
    shares = np.array([line.faulty for text in texts for line in text.lines], float)
    # Each sentence counts twice, so that one which only one of two labellings marks counts half.
    weights = fit_logistic(np.vstack([terms, terms]), np.r_[shares > 0, shares == 1], 0.1)
    return [round(float(weight), _PLACES) for weight in weights]
