"""The relaxed grid's story of a text: which known entity fills each slot, and from what choice."""

import numpy as np

from ...entities.grid import EntityGrid
from ...entities.mentions import ABSENT, SUBJECT
from ...errors import CoherenceError
from ..tables import padded, positions
from .columns import EDGE, N_SYMBOLS, history_digits
from .naive_grid import GridSettings, salience_classes

MAX_SENTENCES = 1500


def n_contexts(settings: GridSettings) -> int:
    """A context is a salience and a history. This number itself stands for "no candidate"."""
    return int(settings.max_salience * N_SYMBOLS**settings.history)


class Slots:
    """A grid's filled cells, by sentence and then subjects, objects and the rest."""

    def __init__(self, grid: EntityGrid, settings: GridSettings) -> None:
        if grid.n_sentences > MAX_SENTENCES:
            raise CoherenceError(
                f"this model takes texts of up to {MAX_SENTENCES} sentences, not {grid.n_sentences}"
            )
        self.grid, self.settings = grid, settings
        self.roles = np.vstack(
            [grid.to_array(), np.full(len(grid.entities), EDGE, np.int8)]
        ).astype(np.int16)
        entity, sentence, role = grid.cells.T
        # Heads break ties between slots, as the columns' own order changes with the sentences'.
        head_rank = np.argsort(np.argsort(np.array(grid.heads, str), kind="stable"))
        self.entity, self.sentence, self.role = grid.cells[
            np.lexsort([head_rank[entity], -role, sentence])
        ].T
        self.group = self.sentence * SUBJECT + SUBJECT - self.role
        self.first_of_sentence = np.searchsorted(self.sentence, self.sentence)


class Choices:
    """For a batch of orders. Arrays have a row for each order and a column for each slot.

    candidates: For each place in the order and each entity, its context, or none if not available.
    entity, context: Who fills each slot; a new entity has no context.
    """

    def __init__(self, slots: Slots, orders: np.ndarray) -> None:
        settings, n = slots.settings, slots.grid.n_sentences
        h, size, none = settings.history, N_SYMBOLS**settings.history, n_contexts(settings)
        roles = slots.roles[padded(orders, h)]
        present = roles[:, h:] != ABSENT
        earlier = present.cumsum(1, dtype=np.int16) - present
        history = np.zeros_like(earlier)
        for k in range(h):
            history = history * N_SYMBOLS + roles[:, k : k + n]
        available = earlier > 0
        salience = salience_classes(slots.grid, settings.max_salience).astype(np.int16)
        if settings.generativity == "REALLY_GEN":
            salience = earlier.clip(max=settings.max_salience - 1)
        elif settings.generativity == "MORE_GEN":
            available &= (history_digits(h) % EDGE > 0).sum(1)[history] < slots.grid.occurrences
        self.candidates = np.where(available, salience * size + history, none)

        self._slots, self._rows = slots, np.arange(len(orders))[:, None]
        self.place = positions(orders)[:, slots.sentence]
        context = self.candidates[self._rows, self.place, slots.entity]
        turns = np.argsort(slots.group * (none + 1) + context, 1, kind="stable")
        self.entity, self.context = slots.entity[turns], np.take_along_axis(context, turns, 1)
        self.is_known = self.context != none
        self.is_available = available

    def remaining(self, totals: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """For each slot, a sum over the candidates that earlier slots of its sentence have left.

        totals: The sum over all candidates, for each place.
        chosen: The value of each slot's filler.
        """
        taken = chosen.cumsum(1) - chosen
        return np.asarray(
            totals[self._rows, self.place] - taken + taken[:, self._slots.first_of_sentence]
        )

    def context_totals(self, n_values: int) -> np.ndarray:
        """For each place, how many candidates have each context."""
        count, n, _ = self.candidates.shape
        cells = self.candidates + np.arange(count * n).reshape(count, n, 1) * n_values
        return np.bincount(cells.ravel(), minlength=count * n * n_values).reshape(
            count, n, n_values
        )

    def fill_chances(self, weights: np.ndarray) -> np.ndarray:
        """P(the filler fills its slot), or 1 for a new one. weights: By context, then role."""
        chosen = weights[self.context]
        left = self.remaining(self.context_totals(len(weights)) @ weights, chosen)
        slots, role = np.arange(len(self._slots.role)), self._slots.role - 1
        return np.divide(
            chosen[:, slots, role],
            left[:, slots, role],
            out=np.ones(self.context.shape),
            where=self.is_known,
        )
