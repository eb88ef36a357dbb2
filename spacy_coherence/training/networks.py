"""Trains the papers' networks, or the bundled layer, on good texts or on pairs of texts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from torch import nn

from .. import storage
from ..entities.discourse import Discourse
from ..models import base
from ..models.calibration import calibrate, stretches
from ..models.networks.backend import Backend
from ..models.networks.network import Network, hinge
from ..models.neural.model import Neural
from ..tasks import discrimination
from . import adapt
from .loop import EarlyStopping, train
from .torch_backend import TorchBackend

T = TypeVar("T")
Pairs = Sequence[tuple[Discourse, Discourse]]
Losses = Callable[[Backend, Sequence[T], np.random.Generator], Mapping[str, Any]]

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 300
_LONGEST = 200
_WORSE_AT_ONCE = 12


class _Choice(NamedTuple):
    better: Discourse
    worse: list[Discourse]


def _split(items: Sequence[T], seed: int) -> tuple[list[T], list[T]]:
    """Those to learn from, and those that say when to stop. Fewer than ten serve for both."""
    mixed = [items[k] for k in np.random.default_rng(seed).permutation(len(items))]
    count = min(int(_HELD_OUT_SHARE * len(mixed)), _MOST_HELD_OUT)
    return mixed[count:], mixed[:count] or mixed


def _checkpoint(folder: Path, start: base.Model, texts: Sequence[Discourse]) -> Path:
    """Named for the job, so that a run never goes on from another's."""
    contents = (
        text.grid.cells.tobytes()
        + ascii([s.words for s in text.parsed or ()] or text.grid.entities).encode()
        for text in texts
    )
    return folder / f"{storage.fingerprint(start.version.encode(), *contents)}.pt"


def _fit(
    start: Network | Neural,
    items: Sequence[T],
    losses: Losses[T],
    accuracy: Callable[[base.Model], float],
    checkpoint: Path | None,
) -> base.Model:
    settings = start.settings
    weights = nn.ParameterList([torch.tensor(array) for array in start.learned.values()])

    def trained(values: Iterable[torch.Tensor]) -> base.Model:
        return start.changed(
            {
                name: w.detach().cpu().numpy().copy()
                for name, w in zip(start.learned, values, strict=True)
            }
        )

    def batch_losses(rng: np.random.Generator, _: int) -> Mapping[str, torch.Tensor]:
        batch = [
            items[k] for k in rng.choice(len(items), min(settings.batch, len(items)), replace=False)
        ]
        return losses(TorchBackend(dict(zip(start.learned, weights, strict=True))), batch, rng)

    epoch = -(-len(items) // settings.batch)
    stopping = EarlyStopping(lambda values: accuracy(trained(values)), epoch, settings.patience)
    groups = [{"params": list(weights), "lr": settings.learning_rate}]
    train(
        weights,
        groups,
        batch_losses,
        epoch * settings.epochs,
        checkpoint,
        stopping=stopping,
        seed=settings.seed,
    )
    return trained(weights)


def _discrimination(texts: Sequence[Discourse], model: base.Model) -> float:
    contests = (
        discrimination.discriminate(model, text, discrimination.random_orders(text))
        for text in texts
    )
    return discrimination.summarise(contests)["accuracy"]


def train_on_texts(
    start: Network | Neural, documents: Sequence[Discourse], checkpoints: Path | None = None
) -> base.Model:
    """Teach the model to prefer each text to other orders of it, and calibrate it."""
    texts = [
        part
        for text in documents
        if len(text) > 1
        for part in (stretches(text) if len(text) > _LONGEST else [text])
    ]
    base.require(len(texts) > 1, "two texts of two sentences or more")
    checkpoint = checkpoints and _checkpoint(checkpoints, start, texts)
    losses: Losses[Discourse]
    if isinstance(start, Neural):
        start, texts, losses = (
            adapt.restarted(start, False),
            list(map(start.encoded, texts)),
            adapt.losses,
        )
    else:
        losses = start.losses
    learned, held_out = _split(texts, start.settings.seed)
    model = _fit(start, learned, losses, partial(_discrimination, held_out), checkpoint)
    model.calibration = calibrate(model, held_out)
    return model


def train_on_pairs(
    start: Network | Neural, pairs: Pairs, checkpoints: Path | None = None
) -> base.Model:
    """Teach the model to prefer the first text of each pair, and calibrate it."""
    grouped: dict[Discourse, list[Discourse]] = {}
    for better, worse in pairs:
        grouped.setdefault(better, []).append(worse)
    base.require(grouped, "pairs")
    checkpoint = checkpoints and _checkpoint(
        checkpoints, start, [text for pair in pairs for text in pair]
    )
    if isinstance(start, Neural):
        start = adapt.restarted(start, True)
    merits = partial(adapt.merits, start) if isinstance(start, Neural) else start.merits

    def losses(run: Backend, batch: Sequence[_Choice], rng: np.random.Generator) -> dict[str, Any]:
        groups = [
            [c.better, *(c.worse[k] for k in rng.permutation(len(c.worse))[:_WORSE_AT_ONCE])]
            for c in batch
        ]
        scores = run.split(
            merits(run, [text for group in groups for text in group]), list(map(len, groups))
        )
        return {
            "rank": hinge(
                run, run.concat([each[0] - each[1:] for each in scores]), start.settings.margin
            )
        }

    learned, held_out = _split([_Choice(*item) for item in grouped.items()], start.settings.seed)
    tried = [(choice.better, worse) for choice in held_out for worse in choice.worse]
    model = _fit(
        start,
        learned,
        losses,
        lambda model: discrimination.summarise(discrimination.pair_contests(model, tried))[
            "accuracy"
        ],
        checkpoint,
    )
    model.calibration = calibrate(model, [choice.better for choice in held_out])
    return model
