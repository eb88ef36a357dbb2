"""Linear classifiers over named features."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from .base import Arrays


def fit_logistic(features: Any, labels: Any, penalty: float, weights: Any = None) -> np.ndarray:
    """The w that minimises the log loss plus penalty * sum(w^2), with no separate intercept."""
    from sklearn.linear_model import LogisticRegression

    classifier = LogisticRegression(fit_intercept=False, max_iter=1000)
    # scikit-learn 1.10 replaces C with its reciprocal.
    classifier.set_params(
        **{"alpha": 2 * penalty} if "alpha" in classifier.get_params() else {"C": 0.5 / penalty}
    )
    return classifier.fit(features, labels, sample_weight=weights).coef_.squeeze()


def fit_named(examples: Iterable[Sequence[str]], labels: Sequence[bool], penalty: float) -> Arrays:
    """Logistic regression; a name that an example repeats counts that many times."""
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer(analyzer=list, dtype=np.float64)
    weights = fit_logistic(vectorizer.fit_transform(examples), labels, penalty)
    return {
        "features": vectorizer.get_feature_names_out().astype(str),
        "weights": np.atleast_1d(weights),
    }


def weight_map(arrays: Arrays) -> dict[str, float]:
    return dict(zip(arrays["features"].tolist(), arrays["weights"].tolist(), strict=True))


def strongest(
    names: Sequence[str] | np.ndarray, weights: np.ndarray, count: int = 60
) -> Iterator[str]:
    """Lines for the weights of greatest size, from the most positive down."""
    top = np.argsort(-np.abs(weights), kind="stable")[:count]
    for k in sorted(top, key=lambda k: -weights[k]):
        yield f"{weights[k]:+9.3f}  {names[k]}"
    if len(weights) > count:
        yield f"and {len(weights) - count} smaller weights"


def log_sigmoid(logits: Any) -> Any:
    return -np.logaddexp(0, -logits)


def sigmoid(logits: Any) -> Any:
    return np.exp(log_sigmoid(logits))


def logit(chances: Any) -> Any:
    bounded = np.clip(chances, 1e-12, 1 - 1e-12)
    return np.log(bounded) - np.log1p(-bounded)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Along the last axis. Importing scipy's would add a quarter of a second to every start."""
    return np.asarray(np.exp(logits - np.logaddexp.reduce(logits, -1, keepdims=True)))
