"""Several models as one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..entities.discourse import Discourse
from .base import Scorer, weighted_sum
from .orders import identity


class TextModel(Protocol):
    """All that a comparison of different texts needs."""

    def text_scores(self, texts: Sequence[Discourse]) -> list[float]: ...


class OrderModel(TextModel, Protocol):
    """All that a task needs of a model."""

    def prepare(self, discourse: Discourse) -> Scorer: ...


@dataclass(frozen=True)
class Joint:
    """The sum of the models' scores, each with a weight of one unless weights are given."""

    models: Sequence[OrderModel]
    weights: Sequence[float] | None = None

    def prepare(self, discourse: Discourse) -> Scorer:
        scorers = [model.prepare(discourse) for model in self.models]
        return weighted_sum(scorers, self.weights or [1.0] * len(scorers))

    def text_scores(self, texts: Sequence[Discourse]) -> list[float]:
        scores = [model.text_scores(texts) for model in self.models]
        return list(map(float, np.dot(self.weights or np.ones(len(scores)), scores)))


def margins(model: OrderModel, discourse: Discourse, orders: np.ndarray) -> np.ndarray:
    """How far the text's own order scores above each of the others."""
    scores = model.prepare(discourse)(np.vstack([identity(len(discourse)), orders]))
    return scores[0] - scores[1:]
