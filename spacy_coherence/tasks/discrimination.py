"""Does a model score a text above other orders of its sentences?"""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..models.base import TIE
from ..models.joint import OrderModel, TextModel, margins
from ..models.orders import identity, shuffles
from .agreement import interval


class Contest(NamedTuple):
    """How the better text fared in some pairs."""

    wins: int
    ties: int
    pairs: int


def contest(leads: np.ndarray) -> Contest:
    """leads: For each pair, the better text's score minus the worse one's."""
    return Contest(int((leads > TIE).sum()), int((abs(leads) <= TIE).sum()), len(leads))


def document_rng(discourse: Discourse, seed: int) -> np.random.Generator:
    """Random numbers that depend on the seed and the text, not on its place in the input."""
    content = discourse.grid.cells.tobytes()
    if discourse.parsed is not None:
        content = " ".join(word for sentence in discourse.parsed for word in sentence.words).encode(
            errors="replace"
        )
    return np.random.default_rng([seed, zlib.crc32(content)])


def random_orders(
    discourse: Discourse, count: int = 20, seed: int = 0, keep_identity: bool = False
) -> np.ndarray:
    return shuffles(len(discourse), count, document_rng(discourse, seed), keep_identity)


def reversal(discourse: Discourse) -> np.ndarray:
    return identity(len(discourse))[:, ::-1]


def changing_the_grid(discourse: Discourse, orders: np.ndarray) -> np.ndarray:
    """The released WSJ protocol: drop orders that leave the grid as it was, and keep repeats."""
    roles = discourse.grid.to_array()
    return orders[(roles[orders] != roles).any((1, 2))]


def discriminate(model: OrderModel, discourse: Discourse, orders: np.ndarray) -> Contest:
    return contest(margins(model, discourse, orders))


def summarise(contests: Iterable[Contest]) -> dict[str, float]:
    """Accuracy counts a tie as a loss; F counts it as an abstention."""
    wins, ties, pairs = (int(total) for total in np.sum([Contest(0, 0, 0), *contests], 0))
    if not pairs:
        raise CoherenceError("there is nothing to compare: a document needs at least two sentences")
    return {
        "accuracy": wins / pairs,
        "f": 2 * wins / (2 * pairs - ties),
        "wins": wins,
        "ties": ties,
        "pairs": pairs,
    }


def with_interval(contests: Sequence[Contest]) -> dict[str, Any]:
    """The summary, and a bootstrap interval for accuracy that resamples whole contests."""
    figures, table = summarise(contests), np.array([each for each in contests if each.pairs])
    bounds = interval(len(table), lambda rows: table[rows, 0].sum() / table[rows, 2].sum())
    return {**figures, "accuracy_interval": bounds.tolist()}


def pair_contests(model: TextModel, pairs: Sequence[tuple[Discourse, Discourse]]) -> list[Contest]:
    """Whether the better of each two different texts scores higher."""
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    scores = dict(zip(texts, model.text_scores(texts), strict=True))
    return [contest(np.array([scores[better] - scores[worse]])) for better, worse in pairs]
