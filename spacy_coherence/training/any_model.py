"""Training any model by its name. Only the neural ones bring in torch."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..models.base import Model
from ..models.calibration import calibrate
from ..models.networks.network import Network
from ..models.neural.model import Neural
from ..models.registry import bundled_neural, model_class, train_model
from ..models.trainable import TrainingSettings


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


@contextmanager
def needing_torch(name: str) -> Iterator[None]:
    """Around the import of a trainer."""
    try:
        yield
    except ImportError as error:
        raise CoherenceError(
            f'training {name} needs torch ({error}). Run: pip install "spacy-coherence[train]"'
        ) from error


def _trainer(name: str) -> Any:
    with needing_torch(name):
        from . import networks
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
