"""What `nlp.update` trains: the weights with which the models are summed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from thinc.api import Model as ThincModel
from thinc.api import NumpyOps

from ..entities.discourse import Discourse
from ..models.base import Model
from ..models.joint import margins
from ..models.linear import log_sigmoid, sigmoid
from ..tasks.discrimination import random_orders


def layer_weights(layer: ThincModel[Any, Any]) -> np.ndarray:
    return np.exp(np.asarray(layer.get_param("log_weights")))


def _forward(
    layer: ThincModel[Any, Any], differences: np.ndarray, is_train: bool
) -> tuple[Any, Callable[[Any], Any]]:
    weights = layer_weights(layer)

    def backward(gradient: np.ndarray) -> Any:
        layer.inc_grad("log_weights", (gradient @ differences * weights).astype(np.float32))
        return np.outer(gradient, weights)

    return differences @ weights, backward


def order_weights_layer(weights: Mapping[str, float]) -> ThincModel[Any, Any]:
    """A weighted sum whose weights stay positive, so that no model can count backwards."""
    start = np.log(np.array(list(weights.values()), np.float32).clip(1e-4))
    return ThincModel("order_weights", _forward, params={"log_weights": start}, ops=NumpyOps())


def backpropagate(
    layer: ThincModel[Any, Any], models: Sequence[Model], discourses: Iterable[Discourse]
) -> float:
    """Add the gradient of the logistic loss of originals against shuffles, and return that loss."""
    rows = [
        np.transpose([margins(model, discourse, random_orders(discourse)) for model in models])
        for discourse in discourses
        if len(discourse) > 1
    ]
    if not rows:
        return 0.0
    totals, backward = layer.begin_update(np.vstack(rows))
    backward(-sigmoid(-totals) / len(totals))
    return float(-log_sigmoid(totals).mean())
