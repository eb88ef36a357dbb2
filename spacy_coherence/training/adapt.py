"""Adapts the neural model's light layer to other texts. The encoder stays as it is."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import nn

from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..models.neural import Neural
from ..models.pair_layer import SHAPES
from ..models.reading import PLAIN_BLEND
from ..models.registry import bundled_neural
from ..syntax.encoding import USE_SIZE
from .damage import Example
from .loop import device, train
from .order_head import order_losses

_WINDOW = 18
_PASSAGES = 4


def adapt_neural(documents: Iterable[Discourse], **settings: Any) -> Neural:
    configured, start = Neural.configure(settings), bundled_neural()
    texts = [
        [
            (Example(list(s.words)), s.encoding)
            for s in start.encoded(discourse).sentences
            if s.encoding
        ]
        for discourse in documents
        if len(discourse) > 2
    ]
    if len(texts) < 2:
        raise CoherenceError("the neural model needs at least two texts of three sentences or more")
    weights = nn.ParameterDict({name: torch.tensor(start.arrays[name]) for name in SHAPES})

    def losses(rng: np.random.Generator) -> dict[str, torch.Tensor]:
        chosen = [
            texts[k]
            for _ in range(_PASSAGES // 2)
            for k in rng.choice(len(texts), 2, replace=False)
        ]
        starts = [int(rng.integers(max(len(text) - _WINDOW, 0) + 1)) for text in chosen]
        windows = [text[at : at + _WINDOW] for text, at in zip(chosen, starts, strict=True)]
        vectors = np.array([encoding.vector for window in windows for _, encoding in window])
        uses = np.vstack(
            [encoding.marks[:, :USE_SIZE] for window in windows for _, encoding in window]
        )
        inputs, word_uses = (
            torch.tensor(array, dtype=torch.float32, device=device()) for array in (vectors, uses)
        )
        found = order_losses(
            weights,
            [[e for e, _ in w] for w in windows],
            [at == 0 for at in starts],
            inputs,
            word_uses,
            rng,
        )
        return {name: found[name] for name in ("insert", "shuffle")}

    steps = configured.epochs * sum(-(-len(text) // _WINDOW) for text in texts) // _PASSAGES + 1
    train(weights, [{"params": list(weights.values()), "lr": 1e-3}], losses, steps)
    model = Neural(
        configured,
        {name: weight.detach().cpu().numpy() for name, weight in weights.items()}
        | {"blend": PLAIN_BLEND},
    )
    model.encoder = start.encoder
    return model
