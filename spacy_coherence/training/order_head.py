"""The sentence-vector head and the losses that train it."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from ..assessment.connectives import opening_connective
from ..models import pair_layer as layer
from ..models.orders import insertions
from ..syntax.encoding import ORDER_SIZE, TOPIC_SIZE
from .damage import Example

_SHUFFLES = 96
_STRANGERS = 160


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
    weights["topics"] += 1.5  # Start from the cosine.
    return nn.ParameterDict(weights)


@cache
def _designs(n: int) -> torch.Tensor:
    """For every insertion, then a reversal and some shuffles: which outputs its score adds up."""
    rng = np.random.default_rng(n)
    others = [np.arange(n)[::-1]] * 8 + [rng.permutation(n) for _ in range(_SHUFFLES)]
    for k, order in enumerate(others[_SHUFFLES // 2 :], _SHUFFLES // 2):  # Moved blocks
        a, b, c = np.sort(rng.choice(n + 1, 3, replace=False))
        others[k] = np.r_[0:a, b:c, a:b, c:n] if n > 6 else order
    others = [order for order in others if (order != np.arange(n)).any()]
    orders = np.concatenate([*(insertions(n, k) for k in range(n)), [np.arange(n)], others])
    rows = np.arange(len(orders))[:, None]
    pairs = np.zeros((len(orders), n, n, layer.N_DISTANCES), np.float32)
    for distance, column in enumerate(layer.DISTANCE_COLUMNS[: n - 1], 1):
        pairs[rows, orders[:, :-distance], orders[:, distance:], column] = 1
    singles = np.zeros((len(orders), n, layer.OPENS_TEXT), np.float32)
    singles[rows, orders[:, :1], layer.FIRST] = singles[rows, orders[:, -1:], layer.LAST] = 1
    singles[rows, orders, layer.LATENESS] = np.linspace(-1, 1, n)
    return torch.from_numpy(np.hstack([part.reshape(len(orders), -1) for part in (pairs, singles)]))


def _balanced(logits: torch.Tensor, truth: np.ndarray) -> torch.Tensor:
    """Cross-entropy with both classes given equal weight, so that the logits are log odds."""
    weights = np.where(truth, 1 / max(truth.sum(), 1), 1 / max((~truth).sum(), 1)) / 2
    return F.binary_cross_entropy_with_logits(
        logits, logits.new_tensor(truth), logits.new_tensor(weights), reduction="sum"
    )


def order_losses(
    weights: nn.ParameterDict,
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
        np.stack([rng.choice(m, _STRANGERS), rng.choice(members[k ^ 1], _STRANGERS)])
        for k, m in enumerate(members)
    ]
    earlier, later = np.hstack(inside + across)
    links = layer.SharedWords([example.words for example in examples]).links(earlier, later)
    pool = torch.sparse_coo_tensor(
        torch.from_numpy(np.stack([links.pair, np.arange(len(links.pair))])),
        torch.ones(len(links.pair)),
        (len(earlier), len(links.pair)),
        check_invariants=False,
        device=vectors.device,
    )
    text = layer.PairLayer(dict(weights.items()), vectors, uses)
    outputs = text.pairs(earlier, later, links, pool)

    inserted, shuffled = [], []
    for m, table in zip(
        members,
        outputs.split([*(p.shape[1] for p in inside), len(across) * _STRANGERS]),
        strict=False,
    ):
        n = len(m)
        terms = [table[:, : layer.N_DISTANCES], text.singles[m, : layer.OPENS_TEXT]]
        scores = _designs(n).to(vectors.device) @ torch.cat([term.flatten() for term in terms])
        inserted.append(-scores[: n * n].view(n, n).log_softmax(1).diagonal())
        shuffled.append(-scores[n * n :].log_softmax(0)[0])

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
        "shuffle": 0.15 * torch.stack(shuffled).mean(),
        "follows": 0.7 * _balanced(outputs[distinct, layer.FOLLOWS], adjacent[distinct]),
        "same": 0.7 * _balanced(outputs[near, layer.SAME_TEXT], same[near]),
        "opens": 0.1 * _balanced(text.singles[:, layer.OPENS_TEXT], opening),
        "connective": 2 * connective_loss / len(examples),
    }
