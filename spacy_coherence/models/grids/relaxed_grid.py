"""The relaxed entity grid (Elsner, Austerweil and Charniak, 2007) and its consistent estimator."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse
from .. import base
from ..orders import identity
from .choices import Choices, Slots, n_contexts
from .columns import N_SYMBOLS, history_symbols
from .naive_grid import GridSettings

_MAX_COUNT = 15


class RelaxedSettings(GridSettings):
    history: int = Field(2, ge=0, le=3, description="Earlier sentences that a choice depends on")


def _shapes(slots: Slots, choices: Choices) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's size; and for each slot, a code for: first sentence, known, role."""
    sizes = np.bincount(slots.sentence, minlength=slots.grid.n_sentences).clip(max=_MAX_COUNT)
    return sizes, (choices.place == 0) * 6 + choices.is_known * 3 + slots.role - 1


def log_chances(arrays: base.Arrays, slots: Slots, choices: Choices) -> np.ndarray:
    """For each order, the log probability of all but which known entity fills each slot."""
    sizes, kinds = _shapes(slots, choices)
    return np.asarray(
        np.log(arrays["sizes"])[sizes].sum() + np.log(arrays["slots"]).take(kinds).sum(1)
    )


class RelaxedGrid(base.Model):
    """A sentence has slots, and fills each with a new entity or one of those already seen."""

    name = "relaxed-grid"
    Settings = RelaxedSettings

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        from scipy import sparse

        size = n_contexts(settings) + 1
        sizes, kinds = np.full(_MAX_COUNT + 1, settings.smoothing), np.full(12, settings.smoothing)
        offered, filled = [], []
        for discourse in documents:
            slots = Slots(discourse.grid, settings)
            choices = Choices(slots, identity(len(discourse)))
            for total, values in zip((sizes, kinds), _shapes(slots, choices), strict=True):
                np.add.at(total, values, 1)
            known = choices.is_known[0]
            left = choices.remaining(
                choices.context_totals(size), choices.context[..., None] == np.arange(size)
            )
            offered.append(sparse.csr_array(left[0, known, :-1].astype(float)))
            filled.append(np.c_[choices.context[0], slots.role - 1][known])
        base.require(sum(map(len, filled)), "entities that recur")
        candidates, (context, role) = sparse.vstack(offered, "csr"), np.vstack(filled).T
        weights = [
            cls._weights(
                candidates[role == r],
                np.bincount(context[role == r], minlength=size - 1),
                settings.smoothing,
            )
            for r in range(3)
        ]
        by_place = kinds.reshape(2, 6)
        return {
            "sizes": sizes / sizes.sum(),
            "slots": by_place / by_place.sum(1, keepdims=True),
            "weights": np.c_[weights, np.zeros(3)].T,
        }

    @staticmethod
    def _weights(candidates: Any, filled: np.ndarray, smoothing: float) -> np.ndarray:
        """For one role: each slot's candidates by context, and how often each was chosen."""
        return np.asarray((filled + smoothing) / (candidates.sum(0) + 2 * smoothing))

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        slots = Slots(discourse.grid, self.settings)

        def score(orders: np.ndarray) -> np.ndarray:
            batches = (
                Choices(slots, batch) for batch in base.in_batches(orders, slots.roles.size // 4)
            )
            weights = self.arrays["weights"]
            return np.hstack(
                [
                    log_chances(self.arrays, slots, c) + np.log(c.fill_chances(weights)).sum(1)
                    for c in batches
                ]
            )

        return base.Scorer(len(discourse), len(slots.role), score)

    def parameters(self) -> Iterator[str]:
        yield "The weight of a candidate for each role, by its history and salience:"
        for context, (x, o, s) in enumerate(self.arrays["weights"][:-1]):
            salience, code = divmod(context, N_SYMBOLS**self.settings.history)
            symbols = history_symbols(code, self.settings.history)
            if "START" not in symbols[1:]:
                yield (
                    f"[{' '.join([*symbols, str(salience + 1)])}]".ljust(18)
                    + f"S: {s:.4f}  O: {o:.4f}  X: {x:.4f}"
                )


class ConsistentGrid(RelaxedGrid):
    """The relaxed grid, with the weights that make the choices in training most likely."""

    name = "consistent-grid"

    @staticmethod
    def _weights(candidates: Any, filled: np.ndarray, smoothing: float) -> np.ndarray:
        from scipy.optimize import minimize

        def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
            weights = np.exp(logs)
            totals, penalty = candidates @ weights, 0.1 * smoothing
            gradient = weights * (candidates.T @ (1 / totals)) - filled + 2 * penalty * logs
            return np.log(totals).sum() - filled @ logs + penalty * logs @ logs, gradient

        return np.asarray(
            np.exp(
                minimize(
                    loss,
                    np.zeros(len(filled)),
                    jac=True,
                    method="L-BFGS-B",
                    bounds=[(-20, 20)] * len(filled),
                ).x
            )
        )
