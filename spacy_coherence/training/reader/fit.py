"""Fine-tunes the reader's layers and its heads; the word pieces' embeddings stay as they are."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ..loop import train
from .lessons import Lesson
from .losses import losses
from .network import Network

RATE = 1.4e-4
# Each layer learns at this share of the rate of the one above it.
_LAYER_DECAY = 0.92
_HEADS_SPEED = 7


def fit(
    network: Network,
    batches: Sequence[Sequence[Lesson]],
    rate: float = RATE,
    checkpoint: Path | None = None,
    evaluate: Callable[[], Mapping[str, float]] = dict,
) -> None:
    """One step for each batch, going on from `checkpoint` if it exists."""
    layers = network.encoder.layers
    network.encoder.requires_grad_(False)
    layers.requires_grad_(True)
    groups = [
        {"params": layer.parameters(), "lr": rate * _LAYER_DECAY**depth}
        for depth, layer in enumerate(reversed(layers))
    ]
    groups.append({"params": network.heads.parameters(), "lr": rate * _HEADS_SPEED})
    train(
        network,
        groups,
        lambda _, step: losses(network, batches[step]),
        len(batches),
        checkpoint,
        evaluate,
    )
