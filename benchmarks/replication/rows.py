"""A row of the table, and the measures that fill one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.models.joint import OrderModel
from spacy_coherence.tasks import discrimination, insertion
from spacy_coherence.tasks.agreement import interval

Figure = tuple[float, list[float]]

_AS_SHARES = ("tau", "AC1", "R@1", "R@5", "R@10", "MRR")


class Row(NamedTuple):
    data: str
    model: str
    measure: str
    published: float | None
    ours: float
    bounds: Sequence[float]

    def __str__(self) -> str:
        scale, digits = (
            (1, 2) if self.measure in _AS_SHARES else (100, 2 if "WSJ grids" in self.data else 1)
        )
        ours, low, high = (f"{value * scale:.{digits}f}" for value in (self.ours, *self.bounds))
        published = "" if self.published is None else f"{self.published:g}"
        return f"| {' | '.join((*self[:3], published, ours))} | {low} to {high} |"


def named(figures: Mapping[str, Any], key: str) -> Figure:
    return figures[key], figures[f"{key}_interval"]


def mean(values: Sequence[float]) -> Figure:
    array = np.array(values)
    return float(array.mean()), interval(len(array), lambda rows: array[rows].mean()).tolist()


def accuracy(contests: Sequence[discrimination.Contest], measure: str = "accuracy") -> Figure:
    table = np.array([contest for contest in contests if contest.pairs])

    def over(rows: np.ndarray) -> float:
        return discrimination.summarise([discrimination.Contest(*table[rows].sum(0))])[measure]

    return over(np.arange(len(table))), interval(len(table), over).tolist()


def against_shuffles(
    model: OrderModel, texts: Sequence[Discourse], measure: str = "accuracy"
) -> Figure:
    return accuracy(
        [discrimination.discriminate(model, t, discrimination.random_orders(t)) for t in texts],
        measure,
    )


def against_reversal(model: OrderModel, texts: Sequence[Discourse]) -> Figure:
    return accuracy(
        [discrimination.discriminate(model, t, discrimination.reversal(t)) for t in texts]
    )


def inserting(model: OrderModel, texts: Sequence[Discourse]) -> Figure:
    return mean(
        [
            insertion.judge(insertion.insertion_scores(model.prepare(t))).perfect.mean()
            for t in texts
        ]
    )
