"""A large parser that labels raw text for the bundled encoder to learn from."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from ..syntax.trees import Tree
from ..tasks.parsing import bracket_scores
from .backbone import Backbone
from .gold_trees import vary
from .loop import half_precision, train
from .parse_head import ParseHead, inventory, parse

_BATCH = 32


class Teacher(nn.Module):
    def __init__(self, trees: Sequence[Tree], name: str = "FacebookAI/roberta-base") -> None:
        super().__init__()
        # The top layers add little to syntax, and the lowest hardly change.
        self.backbone = Backbone(name, layers=10, frozen=3)
        self.head = ParseHead(self.backbone.width, *inventory(trees))

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        return parse(self.backbone, self.head, sentences)


def train_teacher(
    trees: Sequence[Tree], development: Sequence[Tree], epochs: int, checkpoint: Path
) -> Teacher:
    """Train, or finish training, on gold trees."""
    torch.manual_seed(0)
    teacher = Teacher(trees)

    def losses(rng: np.random.Generator, _: int) -> dict[str, torch.Tensor]:
        batch = [vary(trees[k], rng) for k in rng.choice(len(trees), _BATCH, replace=False)]
        with half_precision():
            states = teacher.backbone([teacher.backbone.split(tree.words()) for tree in batch])
            outputs = teacher.head(F.dropout(states.fences, 0.15))
        return {"parse": teacher.head.loss(outputs.split(states.sizes), batch)}

    def evaluate() -> dict[str, float]:
        sample = development[::3]
        return bracket_scores(sample, teacher.parse([tree.words() for tree in sample]))

    groups = [
        {"params": [p for p in teacher.backbone.parameters() if p.requires_grad], "lr": 8e-5},
        {"params": list(teacher.head.parameters()), "lr": 1.5e-3},
    ]
    train(teacher, groups, losses, epochs * len(trees) // _BATCH, checkpoint, evaluate)
    return teacher
