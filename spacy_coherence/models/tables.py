"""Helpers for scoring many orders with array look-ups."""

from collections.abc import Callable, Sequence

import numpy as np

_SMALL = 2000
_LARGEST = 1 << 22
_AT_ONCE = 2048


def positions(orders: np.ndarray) -> np.ndarray:
    """For each order, where each sentence stands."""
    places = np.empty_like(orders)
    places[np.arange(len(orders))[:, None], orders] = np.arange(orders.shape[1])
    return places


def padded(orders: np.ndarray, before: int, after: int = 0) -> np.ndarray:
    """The orders between copies of n, the index that stands for the text's edge."""
    count, n = orders.shape
    result = np.full((count, before + n + after), n)
    result[:, before : before + n] = orders
    return result


def group_starts(groups: np.ndarray) -> np.ndarray:
    """Where each run of equal numbers begins, in an array that is not empty."""
    return np.concatenate([[True], groups[1:] != groups[:-1]]).nonzero()[0]


def earliest(orders: np.ndarray, sentences: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each order and group, the index of the member whose sentence comes first.

    sentences, groups: Of each member, sorted by group.
    """
    if not len(groups):
        return np.zeros((len(orders), 0), int)
    keys = positions(orders)[:, sentences] * len(groups) + np.arange(len(groups))
    return np.asarray(np.minimum.reduceat(keys, group_starts(groups), 1) % len(groups))


def ragged(starts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay the ranges [start, start + count) end to end: each element's range, and the element."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (starts - counts.cumsum() + counts)[owners]


class PairTable:
    """Values for pairs of indices: all computed once if that pays, otherwise those asked for."""

    def __init__(
        self, rows: int, columns: int, compute: Callable[[np.ndarray, np.ndarray], np.ndarray]
    ) -> None:
        self._size, self._columns, self._compute = rows * columns, columns, compute
        self._table: np.ndarray | None = None
        self._asked = 0

    def _values(self, codes: np.ndarray) -> np.ndarray:
        parts = (codes[at : at + _AT_ONCE] for at in range(0, max(len(codes), 1), _AT_ONCE))
        return np.concatenate([self._compute(*np.divmod(part, self._columns)) for part in parts])

    def whole(self) -> np.ndarray:
        if self._table is None:
            self._table = self._values(np.arange(self._size))
        return self._table

    def __call__(
        self, rows: np.ndarray, columns: np.ndarray, part: int | None = None
    ) -> np.ndarray:
        """part: One of the values of each pair, if it has several."""
        codes = rows * self._columns + columns
        self._asked += codes.size
        if self._size <= min(max(self._asked, _SMALL), _LARGEST):
            values, places = self.whole(), codes
        else:
            distinct, places = np.unique(codes, return_inverse=True)
            values, places = self._values(distinct), places.reshape(codes.shape)
        return (values if part is None else values[:, part]).take(places, 0)


class WindowTable:
    """A score that adds up a value for each run of `history` + 1 sentences.

    values: Flattened from one axis of n + 1 for each sentence of the run. Index n is the text's
        edge, and a run that ends there is worth nothing.
    """

    def __init__(self, n: int, history: int, values: np.ndarray) -> None:
        self._n, self._history, self._values = n, history, values

    def _lookup(self, members: Sequence[np.ndarray]) -> np.ndarray:
        codes = members[0]
        for member in members[1:]:
            codes = codes * (self._n + 1) + member
        return np.asarray(self._values.take(codes))

    def score(self, orders: np.ndarray) -> np.ndarray:
        wide = padded(orders, self._history)
        return np.asarray(
            self._lookup([wide[:, k : k + self._n] for k in range(self._history + 1)]).sum(1)
        )

    def inserted(self, moved: np.ndarray) -> np.ndarray:
        """Score the rest once; at each gap, drop the runs that break and add those made."""
        n, h = self._n, self._history
        rest = np.arange(n - 1) + (np.arange(n - 1) >= moved[:, None])
        wide = np.pad(rest, ((0, 0), (h, h + 1)), constant_values=n)
        around = [wide[:, k : k + n] for k in range(2 * h + 1)]
        filled = [*around[:h], np.broadcast_to(moved[:, None], (len(moved), n)), *around[h:]]
        runs = [self._lookup(around[k : k + h + 1]) for k in range(h + 1)]
        made = sum(self._lookup(filled[k : k + h + 1]) for k in range(h + 1))
        return np.asarray(runs[0].sum(1, keepdims=True) - sum(runs[:h]) + made)
