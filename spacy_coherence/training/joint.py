"""The bundled encoder: one backbone under several heads, trained together."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from ..syntax.encoding import IS_FIRST, IS_KNOWN, MARK_SIZE, ORDER_SIZE, USE_SIZE
from ..syntax.trees import Tree
from ..tasks.parsing import bracket_scores
from .backbone import Backbone
from .batches import Batch, Batches
from .damage import Example, Use
from .loop import half_precision, train
from .order_head import VectorHead, order_losses, pair_weights
from .parse_head import ParseHead, parse

BASE = "sentence-transformers/all-MiniLM-L6-v2"
HEADS = ("parse", "order", "faults")


def _fault_loss(logits: torch.Tensor, examples: Sequence[Example]) -> torch.Tensor:
    target = np.zeros(logits.shape, np.float32)
    at = 0
    for example in examples:
        for column, places in enumerate((example.missing_stops, example.garbled)):
            target[[at + place for place in places], column] = 1
        at += len(example.words)
    loss = F.binary_cross_entropy_with_logits(logits, logits.new_tensor(target), reduction="sum")
    return loss / len(examples)


def _use_loss(marks: torch.Tensor, examples: Sequence[Example]) -> torch.Tensor:
    """Whether each word is new to the reader: many labels a sentence, where its order gives one."""
    uses = marks.new_tensor(
        [use for e in examples for use in e.uses or [Use.UNCOUNTED] * len(e.words)]
    )
    parts = (
        (IS_FIRST, uses >= Use.FIRST, uses == Use.FIRST),
        (IS_KNOWN, uses >= Use.ONLY, uses == Use.LATER),
    )
    totals = [
        F.binary_cross_entropy_with_logits(
            marks[rows, column], truth[rows].float(), reduction="sum"
        )
        for column, rows, truth in parts
    ]
    return (totals[0] + totals[1]) / (uses >= Use.ONLY).sum().clamp(min=1)


def _place_loss(logits: torch.Tensor, examples: Sequence[Example]) -> torch.Tensor:
    """Whether each sentence opens a paragraph, and how early in its text it stands."""
    opens = logits.new_tensor([example.opens_paragraph for example in examples])
    earliness = logits.new_tensor([-1 if e.position is None else 0.6**e.position for e in examples])
    placed = F.binary_cross_entropy_with_logits(
        logits[earliness >= 0, 1], earliness[earliness >= 0], reduction="sum"
    )
    return F.binary_cross_entropy_with_logits(logits[:, 0], opens) + placed / len(examples)


class JointNetwork(nn.Module):
    def __init__(
        self, tags: Sequence[str], labels: Sequence[Sequence[str]], base: str = BASE
    ) -> None:
        super().__init__()
        self.backbone = Backbone(base, layers=6)
        width = self.backbone.width
        self.parse = ParseHead(width, tags, labels)
        self.marks = nn.Sequential(nn.Linear(2 * width, 128), nn.GELU(), nn.Linear(128, MARK_SIZE))
        self.vector = VectorHead(width)
        self.pairs = pair_weights()
        self.places = nn.Linear(ORDER_SIZE, 2)  # It only shapes the vectors, and is not exported.
        with torch.no_grad():  # Faults are rare: start there.
            self.marks.get_parameter("2.bias")[USE_SIZE:] = -5

    def losses(
        self, batch: Batch, rng: np.random.Generator, heads: Collection[str] = HEADS
    ) -> dict[str, torch.Tensor]:
        prose = [example for passage in batch.passages for example in passage]
        examples = prose + batch.gold
        parsed = [k for k, example in enumerate(examples) if example.tree]
        with half_precision():
            states = self.backbone([self.backbone.split(example.words) for example in examples])
            owners = np.repeat(np.arange(len(examples)), states.sizes)
            is_word = np.r_[owners[1:] == owners[:-1], False]
            chart = self.parse(states.fences[np.isin(owners, parsed)])
            marks = self.marks(states.fences).float()[is_word & (owners < len(prose))]
        vectors = self.vector(states.pooled[: len(prose)])
        losses = {}
        if "parse" in heads:
            trees = [example.tree for example in examples if example.tree]
            # The loss is per word: weigh it by how much of the batch has trees.
            weight = 2.5 * len(chart) / len(owners)
            losses["parse"] = weight * self.parse.loss(
                chart.split([states.sizes[k] for k in parsed]), trees
            )
        if "faults" in heads:
            losses["faults"] = 0.6 * _fault_loss(marks[:, USE_SIZE:], prose)
        if "order" in heads:
            uses = marks[:, :USE_SIZE]
            losses |= order_losses(self.pairs, batch.passages, batch.opens, vectors, uses, rng)
            losses["uses"] = 2 * _use_loss(marks, prose)
            losses["places"] = 0.5 * _place_loss(self.places(vectors[:, :ORDER_SIZE]), prose)
            known = [k for k, example in enumerate(prose) if example.topic is not None]
            if known:
                targets = vectors.new_tensor(np.array([prose[k].topic for k in known]))
                distances = 1 - F.cosine_similarity(vectors[known, ORDER_SIZE:], targets)
                losses["topic"] = 4 * distances.sum() / len(prose)
        return losses


def train_encoder(
    network: JointNetwork,
    batches: Batches,
    development: Sequence[Tree],
    steps: int,
    checkpoint: Path | None,
    heads: Collection[str] = HEADS,
    seed: int = 0,
) -> None:
    def evaluate() -> dict[str, float]:
        trees = parse(network.backbone, network.parse, [tree.words() for tree in development])
        return {"f1": bracket_scores(development, trees)["f1"]}

    trained = [(name, p) for name, p in network.named_parameters() if p.requires_grad]
    groups = [
        {"params": [p for name, p in trained if name.startswith("backbone")], "lr": 1.6e-4},
        {"params": [p for name, p in trained if not name.startswith("backbone")], "lr": 8e-4},
    ]
    train(
        network,
        groups,
        lambda rng, _: network.losses(batches.draw(rng), rng, heads),
        steps,
        checkpoint,
        evaluate,
        seed=seed,
    )


def fresh_network(
    tags: Sequence[str], labels: Sequence[Sequence[str]], batches: Batches
) -> JointNetwork:
    """The base model under new heads; the topic head starts as the projection it is taught."""
    torch.manual_seed(0)
    network = JointNetwork(tags, labels)
    with torch.no_grad():
        network.vector.topic.weight.copy_(torch.from_numpy(batches.topic_axes.T))
        network.vector.topic.bias.zero_()
    return network
