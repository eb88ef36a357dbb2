"""Training from a pipeline: whole models, and with `nlp.update` their weights."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from thinc.api import Model as ThincModel
from thinc.api import NumpyOps

from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..models.base import Model
from ..models.calibration import calibrate
from ..models.joint import margins
from ..models.linear import log_sigmoid, sigmoid
from ..models.networks.network import Network
from ..models.neural import Neural
from ..models.registry import bundled_neural, model_class, train_model
from ..models.trainable import TrainingSettings
from ..tasks.discrimination import random_orders


def _first_weights(
    cls: type[Network | Neural],
    texts: Sequence[Discourse],
    start: Model | None,
    settings: Mapping[str, Any],
) -> Network | Neural:
    if start is None and issubclass(cls, Network):
        return cls.untrained(texts, **settings)
    start = start or bundled_neural()
    if not isinstance(start, cls) or start.name != cls.name:
        raise CoherenceError(f"{cls.name} cannot start from a {start.name} model")
    if fixed := sorted(settings.keys() - TrainingSettings.model_fields):
        raise CoherenceError(f"the model to start from has settled {', '.join(fixed)}")
    return start.changed({}, **settings)


def _trainer(name: str) -> Any:
    try:
        from ..training import networks
    except ImportError as error:
        raise CoherenceError(
            f'training {name} needs torch ({error}). Run: pip install "spacy-coherence[train]"'
        ) from error
    return networks


def check_trainable(name: str, settings: Mapping[str, Any], start: Model | None = None) -> None:
    """Refuse, before any text is read, a job that cannot be done."""
    cls = model_class(name)
    cls.configure(settings)
    if issubclass(cls, Network | Neural):
        _trainer(name)
    elif start:
        raise CoherenceError(f"{name} is not a neural model, so it cannot start from another")


def train_any(
    name: str,
    documents: Iterable[Discourse],
    settings: Mapping[str, Any],
    start: Model | None = None,
    checkpoints: Path | None = None,
) -> Model:
    """Train and calibrate any model on well-written texts.

    start, checkpoints: For a neural model, one to go on from, and a folder to resume from.
    """
    check_trainable(name, settings, start)
    if not issubclass(cls := model_class(name), Network | Neural):
        return train_model(name, documents, **settings)
    texts = list(documents)
    model: Model = _trainer(name).train_on_texts(
        _first_weights(cls, texts, start, settings), texts, checkpoints
    )
    return model


def train_any_on_pairs(
    name: str,
    pairs: Sequence[tuple[Discourse, Discourse]],
    settings: Mapping[str, Any],
    start: Model | None = None,
    checkpoints: Path | None = None,
) -> Model:
    """As `train_any`, from pairs of a better and a worse text."""
    check_trainable(name, settings, start)
    if issubclass(cls := model_class(name), Network | Neural):
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        model: Model = _trainer(name).train_on_pairs(
            _first_weights(cls, texts, start, settings), pairs, checkpoints
        )
    else:
        model = cls.train_on_pairs(pairs, **settings)
        model.calibration = calibrate(model, dict.fromkeys(better for better, _ in pairs))
    return model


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
