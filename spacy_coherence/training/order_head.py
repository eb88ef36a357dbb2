"""The sentence-vector head and the losses that train it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from ..assessment.connectives import opening_connective
from ..models.neural import pair_layer as layer
from ..models.orders import identity, insertions, shuffles
from ..syntax.encoding import IS_FIRST, ORDER_SIZE, TOPIC_SIZE
from .damage import Example

_SHUFFLES = 40
_STRANGERS = 60


class VectorHead(nn.Module):
    """From a sentence's pooled states to its vector."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(2 * width, 512)
        self.order = nn.Linear(512, ORDER_SIZE)
        self.topic = nn.Linear(width, TOPIC_SIZE)

    def forward(self, pooled: torch.Tensor) -> torch.Tensor:
        order = F.layer_norm(self.order(F.gelu(self.hidden(pooled))), [ORDER_SIZE])
        return torch.cat([order, F.normalize(self.topic(pooled.chunk(2, 1)[1]))], 1)


def pair_weights() -> nn.ParameterDict:
    weights = {
        name: torch.randn(shape) * 0.6 / shape[0] ** 0.5 if len(shape) > 1 else torch.zeros(shape)
        for name, shape in layer.SHAPES.items()
    }
    weights["first_use"][IS_FIRST] = 0.3
    weights["topics"] += 1.5  # Start from the cosine.
    return nn.ParameterDict(weights)


@cache
def _designs(n: int) -> tuple[np.ndarray, torch.Tensor]:
    """Every insertion, the original, its reversal and shuffles; and the outputs each sums."""
    others = np.vstack(
        [identity(n)[:, ::-1]] * 4 + [shuffles(n, _SHUFFLES, np.random.default_rng(n))]
    )
    orders = np.vstack([*(insertions(n, k) for k in range(n)), identity(n), others])
    rows = np.arange(len(orders))[:, None]
    pairs = np.zeros((len(orders), n, n, layer.N_DISTANCES), np.float32)
    for distance, column in enumerate(layer.DISTANCE_COLUMNS[: n - 1], 1):
        pairs[rows, orders[:, :-distance], orders[:, distance:], column] = 1
    singles = np.zeros((len(orders), n, layer.OPENS_TEXT), np.float32)
    singles[rows, orders[:, :1], layer.FIRST] = singles[rows, orders[:, -1:], layer.LAST] = 1
    singles[rows, orders, layer.LATENESS] = np.linspace(-1, 1, n)
    return orders, torch.from_numpy(
        np.hstack([part.reshape(len(orders), -1) for part in (pairs, singles)])
    )


def _balanced(logits: torch.Tensor, truth: np.ndarray) -> torch.Tensor:
    """Cross-entropy with both classes given equal weight, so that the logits are log odds."""
    weights = np.where(truth, 1 / max(truth.sum(), 1), 1 / max((~truth).sum(), 1)) / 2
    return F.binary_cross_entropy_with_logits(
        logits, logits.new_tensor(truth), logits.new_tensor(weights), reduction="sum"
    )


def pair_outputs(
    text: layer.PairLayer,
    sentences: Sequence[Sequence[str]],
    earlier: np.ndarray,
    later: np.ndarray,
) -> torch.Tensor:
    links = layer.SharedWords(sentences).links(earlier, later)
    pool = torch.sparse_coo_tensor(
        torch.from_numpy(np.stack([links.pair, np.arange(len(links.pair))])),
        torch.ones(len(links.pair)),
        (len(earlier), len(links.pair)),
        check_invariants=False,
        device=text.topics.device,
    )
    outputs: torch.Tensor = text.pairs(earlier, later, links, pool)
    return outputs


def order_losses(
    weights: Mapping[str, Any] | nn.ParameterDict,
    passages: Sequence[Sequence[Example]],
    opens: Sequence[bool],
    vectors: torch.Tensor,
    uses: torch.Tensor,
    rng: np.random.Generator,
) -> dict[str, torch.Tensor]:
    """Passages 2k and 2k + 1 come from one corpus, and lend each other unrelated sentences."""
    examples = [example for passage in passages for example in passage]
    bounds = np.cumsum([0, *map(len, passages)])
    members = [np.arange(a, b) for a, b in zip(bounds, bounds[1:], strict=False)]
    inside = [np.stack(np.meshgrid(m, m, indexing="ij")).reshape(2, -1) for m in members]
    across = [
        np.stack(
            [rng.choice(m, _STRANGERS), rng.choice(members[(k ^ 1) % len(members)], _STRANGERS)]
        )
        for k, m in enumerate(members)
    ]
    earlier, later = np.hstack(inside + across)
    text = layer.PairLayer(dict(weights.items()), vectors, uses)
    outputs = pair_outputs(text, [example.words for example in examples], earlier, later)

    inserted, shuffled = [], []
    tables = outputs.split([*(pairs.shape[1] for pairs in inside), len(across) * _STRANGERS])
    as_first = text.as_first.split([sum(len(e.words) for e in passage) for passage in passages])
    for passage, m, table, gains in zip(passages, members, tables, as_first, strict=False):
        n, (orders, design) = len(m), _designs(len(m))
        terms = [table[:, : layer.N_DISTANCES], text.singles[m, : layer.OPENS_TEXT]]
        scores = design.to(vectors.device) @ torch.cat([term.flatten() for term in terms])
        firsts = layer.SharedWords([example.words for example in passage]).first_uses(orders)
        scores = scores + gains[firsts].sum(1)
        inserted.append(-scores[: n * n].view(n, n).log_softmax(1).diagonal())
        shuffled.append(F.softplus(scores[n * n + 1 :] - scores[n * n]).mean())

    same = np.arange(len(earlier)) < sum(pairs.shape[1] for pairs in inside)
    distance = later - earlier
    adjacent, distinct = same & (distance == 1), distance != 0
    near = distinct & (~same | (abs(distance) <= 4))
    opening = np.isin(np.arange(len(examples)), bounds[:-1][list(opens)])
    connected = adjacent & np.array([bool(opening_connective(e.words)) for e in examples])[later]
    wrong = outputs.new_tensor([examples[k].wrong_connective for k in later[connected]])
    connective_loss = F.binary_cross_entropy_with_logits(
        outputs[connected, layer.WRONG_CONNECTIVE], wrong, reduction="sum"
    )
    return {
        "insert": torch.cat(inserted).mean(),
        "shuffle": 1.0 * torch.stack(shuffled).mean(),
        "follows": 0.7 * _balanced(outputs[distinct, layer.FOLLOWS], adjacent[distinct]),
        "same": 0.7 * _balanced(outputs[near, layer.SAME_TEXT], same[near]),
        "opens": 0.1 * _balanced(text.singles[:, layer.OPENS_TEXT], opening),
        "connective": 2 * connective_loss / len(examples),
    }
