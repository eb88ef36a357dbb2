"""Scores that add up one table entry for each cell of the grid.

The table is indexed by an entity's class, its history (the previous symbols of its column as a
number in base five, the latest last) and the cell's role.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...entities.discourse import Discourse
from ...entities.grid import EntityGrid
from ...entities.mentions import ABSENT, ROLE_SYMBOLS
from ..base import Scorer, in_batches
from ..tables import WindowTable, positions

EDGE = 4  # START in a history, END as an outcome
N_SYMBOLS = 5
_LARGEST_TABLE = 1 << 25


def history_symbols(code: int, length: int) -> list[str]:
    names = [*ROLE_SYMBOLS, "START"]
    return [names[code // N_SYMBOLS**k % N_SYMBOLS] for k in reversed(range(length))]


def history_digits(length: int) -> np.ndarray:
    """Every history's symbols, the earliest first."""
    return np.arange(N_SYMBOLS**length)[:, None] // N_SYMBOLS ** np.arange(length)[::-1] % N_SYMBOLS


def side_by_side(discourse: Discourse, orders: np.ndarray) -> tuple[EntityGrid, np.ndarray]:
    """The grids of these orders, each with its own coreference, as one; and each column's order."""
    n, entities = len(discourse), discourse.relinked(orders)
    mentions = [(i, m.role) for i, s in enumerate(discourse.sentences) for m in s.mentions]
    sentence, role = np.array(mentions, int).reshape(-1, 2).T
    stride = 2 * len(mentions) + 1
    columns = entities + np.arange(len(orders))[:, None] * stride
    keys = np.sort(((columns * n + positions(orders)[:, sentence]) * 4 + role)[entities >= 0])
    keys = keys[np.diff(keys >> 2, append=-1) != 0]  # The most prominent role in each cell
    column, place = np.divmod(keys >> 2, n)
    is_new = np.diff(column, prepend=-1) != 0
    cells = np.stack([is_new.cumsum() - 1, place, keys & 3], 1)
    return EntityGrid(("",) * int(is_new.sum()), n, cells), column[is_new] // stride


@dataclass(frozen=True)
class Columns:
    """How a grid's columns are read.

    classes: Each entity's class. If None, it is its earlier occurrences, up to `most_earlier`.
    closed: Each column ends with an END outcome.
    stops: The entities whose cells after their last occurrence do not count.
    """

    grid: EntityGrid
    history: int
    classes: np.ndarray | None
    most_earlier: int = 0
    closed: bool = False
    stops: np.ndarray | None = None

    def events(self, orders: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Flat table indices and their counts, a row an order, in time linear in the mentions."""
        n, n_entities = self.grid.shape
        h, size = self.history, N_SYMBOLS**self.history
        entity, sentence, role = self.grid.cells.T
        # Each column gets a cell at place 0, before the text; sorting then puts its cells in order.
        keys = (entity * (n + 1) + positions(orders)[:, sentence] + 1) * 4 + role
        opening = np.tile(np.arange(n_entities) * (n + 1) * 4, (len(orders), 1))
        keys = np.concatenate([opening, keys], 1)
        keys.sort()
        role, place = keys & 3, (keys >> 2) % (n + 1)
        entity = (keys[0] >> 2) // (n + 1)
        following = np.arange(1, len(entity) + 1) % len(entity)
        is_first = place[0] == 0
        is_last = is_first[following]
        gap = np.where(is_last, n + 1, place.take(following, 1)) - place - 1
        if self.stops is not None:
            gap[:, is_last & self.stops[entity]] = 0
        if self.classes is None:
            earlier = np.arange(len(entity)) - np.flatnonzero(is_first)[entity]
            base = np.minimum(earlier, self.most_earlier) * size
        else:
            base = self.classes[entity] * size

        shift = (N_SYMBOLS ** np.arange(h + 1)).take(gap, mode="clip")
        after = np.where(is_first, size - 1, role % size)  # The history just after each cell
        for _ in range(h - 1):
            before = (after * shift).take(following - 2, 1, mode="wrap")
            after = np.where(is_first, size - 1, (before * N_SYMBOLS + role) % size)
        for distance in range(h):
            yield (base + after * N_SYMBOLS**distance % size) * N_SYMBOLS + ABSENT, gap > distance
        yield np.broadcast_to(base * N_SYMBOLS + ABSENT, gap.shape), np.maximum(gap - h, 0)
        outcome = np.where(is_last, EDGE, role.take(following, 1))
        counted = np.broadcast_to(~is_last | self.closed, gap.shape)
        yield (base + after * shift % size) * N_SYMBOLS + outcome, counted

    def counts(self, orders: np.ndarray, n_classes: int) -> np.ndarray:
        """For each order, how often each table entry is used."""
        size = n_classes * N_SYMBOLS ** (self.history + 1)
        total = np.zeros(len(orders) * size)
        if self.grid.entities:
            rows = np.arange(len(orders))[:, None] * size
            for indices, counts in self.events(orders):
                total += np.bincount((indices + rows).ravel(), counts.ravel(), len(total))
        return total.reshape(len(orders), n_classes, -1, N_SYMBOLS)

    def column_scores(self, table: np.ndarray) -> np.ndarray:
        """Each entity's part in the score of the grid's own order."""
        if not self.grid.entities:
            return np.zeros(0)
        events = self.events(np.arange(self.grid.n_sentences)[None])
        terms = np.sum([table.take(at[0]) * count[0] for at, count in events], 0)
        sizes = self.grid.occurrences + 1
        return np.asarray(np.add.reduceat(terms, sizes.cumsum() - sizes))

    def _windows(self, table: np.ndarray, classes: np.ndarray) -> WindowTable:
        """The score of every run of history + 1 sentences, summed over entities."""
        n = self.grid.n_sentences
        columns = np.c_[self.grid.to_array().T, np.full(len(classes), EDGE), classes].astype(
            np.int32, order="C"
        )
        _, distinct, copies = np.unique(
            columns.view(f"V{columns[0].nbytes}"), return_index=True, return_counts=True
        )
        roles, classes = columns[distinct, :-1].T.astype(np.intp, order="C"), classes[distinct]
        chosen = (
            ((roles[:, :, None] == np.arange(EDGE)) * copies[:, None])
            .reshape(n + 1, -1)
            .T.astype(float)
        )
        outcomes = np.ascontiguousarray(table.reshape(-1, N_SYMBOLS)[:, :EDGE])
        parts = []
        for earliest in (
            in_batches(roles, (n + 1) ** self.history * len(classes) // (n + 1))
            if self.history
            else [roles]
        ):
            codes = classes[None]
            for symbols in [earliest, *[roles] * self.history][: self.history]:
                codes = (codes[:, None] * N_SYMBOLS + symbols).reshape(-1, len(classes))
            parts.append(outcomes.take(codes, 0).reshape(len(codes), -1) @ chosen)
        return WindowTable(n, self.history, np.concatenate(parts, None))

    def scorer(self, table: np.ndarray) -> Scorer:
        (n, n_entities), flat = self.grid.shape, table.ravel()
        has_windows = (
            n_entities
            and not self.closed
            and self.stops is None
            and (n + 1) ** (self.history + 1) <= _LARGEST_TABLE
        )
        windows: WindowTable | None = None
        asked = 0

        def expect(count: int) -> None:
            """Build the table once the orders asked for would cost more without it."""
            nonlocal asked, windows
            asked += count
            pays = 2000 + (n + 1) ** self.history * n_entities < 8 * asked * len(self.grid.cells)
            if has_windows and pays and windows is None and self.classes is not None:
                windows = self._windows(table, self.classes)

        def score(orders: np.ndarray) -> np.ndarray:
            if windows or not n_entities:
                return windows.score(orders) if windows else np.zeros(len(orders))
            batches = in_batches(orders, len(self.grid.cells))
            return np.hstack(
                [
                    sum((flat.take(at) * count).sum(1) for at, count in self.events(b))
                    for b in batches
                ]
            )

        # A lone mention has no other to follow, and so leaves nothing to judge.
        return Scorer(
            n,
            n * n_entities * (len(self.grid.cells) > 1),
            score,
            expect,
            local=lambda moved: windows.inserted(moved) if windows else None,
        )
