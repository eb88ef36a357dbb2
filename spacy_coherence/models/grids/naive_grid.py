"""The generative entity grid (Lapata and Barzilay, 2005; Elsner and Charniak, 2008)."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from ...entities.discourse import Discourse
from ...entities.grid import EntityGrid
from .. import base
from ..orders import identity
from .columns import EDGE, N_SYMBOLS, Columns, history_symbols, side_by_side

Generativity = Annotated[
    Literal["NOT_GEN", "SLIGHTLY_GEN", "MORE_GEN", "REALLY_GEN"],
    BeforeValidator(lambda name: str(name).upper().replace("-", "_")),
]


class GridSettings(base.Settings):
    history: int = Field(2, ge=0, le=5, description="Earlier sentences that a role depends on")
    max_salience: int = Field(4, ge=1, le=20, description="Where an entity's count is capped")
    smoothing: float = Field(1.0, gt=0, description="Added to every count")
    generativity: Generativity = Field("SLIGHTLY_GEN", description="How salience and ends are read")


def salience_classes(grid: EntityGrid, cap: int) -> np.ndarray:
    return grid.occurrences.clip(1, cap) - 1


def _columns(grid: EntityGrid, settings: GridSettings) -> Columns:
    kind, cap = settings.generativity, settings.max_salience
    return Columns(
        grid,
        settings.history,
        None if kind == "REALLY_GEN" else salience_classes(grid, cap),
        most_earlier=cap - 1,
        closed=kind == "NOT_GEN",
        stops=grid.occurrences < cap if kind == "MORE_GEN" else None,
    )


class NaiveGrid(base.Model):
    """Each role depends on the entity's last few roles and on how often it occurs."""

    name = "grid"
    Settings = GridSettings

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        counts = np.zeros((settings.max_salience, N_SYMBOLS**settings.history, N_SYMBOLS))
        for discourse in documents:
            counts += _columns(discourse.grid, settings).counts(
                identity(len(discourse)), len(counts)
            )[0]
        base.require(counts.any(), "entities")
        return {"counts": counts.astype(np.int64)}

    @cached_property
    def _log_probabilities(self) -> np.ndarray:
        smoothed = self.arrays["counts"] + self.settings.smoothing
        outcomes = N_SYMBOLS if self.settings.generativity == "NOT_GEN" else EDGE
        return np.log(smoothed / smoothed[..., :outcomes].sum(-1, keepdims=True))

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        return _columns(discourse.grid, self.settings).scorer(self._log_probabilities)

    def _score_relinked(self, discourse: Discourse, orders: np.ndarray) -> np.ndarray:
        grid, owners = side_by_side(discourse, orders)
        scores = _columns(grid, self.settings).column_scores(self._log_probabilities)
        return np.bincount(owners, scores, len(orders))

    def parameters(self) -> Iterator[str]:
        outcomes = {"S": 3, "O": 2, "X": 1, "-": 0}
        if self.settings.generativity == "NOT_GEN":
            outcomes["END"] = EDGE
        yield "P(role | history, salience), for the contexts seen in training:"
        for salience, code in zip(*np.nonzero(self.arrays["counts"].sum(-1)), strict=True):
            context = " ".join([*history_symbols(code, self.settings.history), str(salience + 1)])
            chances = np.exp(self._log_probabilities[salience, code])
            yield f"[{context}]".ljust(18) + "  ".join(
                f"{s}: {chances[k]:.4f}" for s, k in outcomes.items()
            )
