"""A text's pairs of mentions, scored once, among which each order of its sentences chooses."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from . import resolver_pairs as pairs
from .resolver_features import Traits

# An antecedent is at most this many mentions back, or else the last one with the same head.
REACH = 512
_BLOCK = 256
_CELLS_AT_ONCE = 1 << 15
# Of two equal antecedents the nearer wins, whatever the rounding.
_NEARNESS = 1e-4


class Outputs(NamedTuple):
    """The network's output for each of some mentions.

    weights: Of each comparison, as an anaphor. query, key: Their product scores a pair.
    meanings: Unit vectors, for each of several cosines. likeness: Weights of those and their cubes.
    """

    weights: np.ndarray
    query: np.ndarray
    key: np.ndarray
    meanings: np.ndarray
    likeness: np.ndarray


class _Candidates(NamedTuple):
    """The pairs that some order could choose, by rising `later`.

    scores: Above that of having no antecedent, before the distances count.
    tables, cells: The weights of the three distances, and where each pair's begin in them.
    """

    later: np.ndarray
    earlier: np.ndarray
    overlap: np.ndarray
    scores: np.ndarray
    tables: np.ndarray
    cells: np.ndarray


def fixed_scores(a: Outputs, b: Outputs, codes: list[np.ndarray]) -> np.ndarray:
    """All of each pair's score that no order changes: a row for each of `a`."""
    scores = a.query @ b.key.T
    rows = np.arange(len(scores))[:, None] * a.weights.shape[1]
    for code in codes:
        scores += a.weights.take(rows + code)
    for k, (own, other) in enumerate(zip(a.meanings, b.meanings, strict=True)):
        cosines = own @ other.T
        scores += cosines * (
            a.likeness[:, 2 * k, None] + a.likeness[:, 2 * k + 1, None] * cosines**2
        )
    return np.asarray(scores)


class Links:
    """traits: Of the mentions, in the text's order. outputs: The network's, for some of them."""

    def __init__(self, traits: Traits, outputs: Callable[[np.ndarray], Outputs]) -> None:
        self._traits, self._outputs = traits, outputs
        self._size = len(traits.sentence)

    def _candidates(self, later: np.ndarray, earlier: np.ndarray) -> _Candidates:
        a = self._outputs(later)
        b = a if earlier is later else self._outputs(earlier)
        codes, overlap = pairs.fixed_codes(self._traits.of(later), self._traits.of(earlier))
        scores = fixed_scores(a, b, codes)
        tables = a.weights[:, pairs.N_FIXED :].reshape(len(later), 3, pairs.N_OVERLAPS, -1)
        most = tables.max(3).sum(1)
        i, j = np.nonzero(scores + np.take_along_axis(most, overlap, 1) > 0)
        cells = (i * pairs.N_OVERLAPS + overlap[i, j]) * pairs.N_BUCKETS
        flat = tables.swapaxes(0, 1).reshape(3, -1)
        return _Candidates(later[i], earlier[j], overlap[i, j], scores[i, j], flat, cells)

    @cached_property
    def _all_candidates(self) -> _Candidates:
        mentions = np.arange(self._size)
        return self._candidates(mentions, mentions)

    def _blocks(self, places: pairs.Places) -> Iterator[_Candidates]:
        """For one order of a long text, only the pairs within its reach."""
        ordered, by_head = np.argsort(places.mention[0]), np.argsort(places.head[0])
        last_use = by_head[(places.head[0] - 1).clip(0)]
        for at in range(0, self._size, _BLOCK):
            later = ordered[at : at + _BLOCK]
            near = ordered[max(0, at - REACH) : at + _BLOCK]
            yield self._candidates(later, np.union1d(near, last_use[later]))

    @staticmethod
    def _choose(found: _Candidates, places: pairs.Places, antecedents: np.ndarray) -> None:
        distances = pairs.Places(*(p[:, found.later] - p[:, found.earlier] for p in places))
        buckets = pairs.distance_buckets(distances, found.overlap)
        scores = found.scores - _NEARNESS * distances.mention.clip(max=REACH)
        for table, bucket in zip(found.tables, buckets, strict=True):
            scores += table.take(found.cells + bucket)
        is_near = (distances.mention <= REACH) | (buckets[-1] == 1)
        order, pair = np.nonzero((scores > 0) & (distances.mention > 0) & is_near)
        # Of the values assigned to one cell the last is kept, so the best come last.
        ranked = np.argsort(scores[order, pair], kind="stable")
        antecedents[order[ranked], found.later[pair[ranked]]] = found.earlier[pair[ranked]]

    def __call__(self, orders: np.ndarray) -> np.ndarray:
        """For each order and mention, the first mention of its chain."""
        antecedents = np.tile(np.arange(self._size), (len(orders), 1))
        if not self._size:
            return antecedents
        is_short = self._size <= REACH
        step = _CELLS_AT_ONCE // (len(self._all_candidates.later) + 1) + 1 if is_short else 1
        for at in range(0, len(orders), step):
            places = pairs.places(self._traits, orders[at : at + step])
            for found in [self._all_candidates] if is_short else self._blocks(places):
                self._choose(found, places, antecedents[at : at + step])
        while ((firsts := np.take_along_axis(antecedents, antecedents, 1)) != antecedents).any():
            antecedents = firsts
        return firsts
