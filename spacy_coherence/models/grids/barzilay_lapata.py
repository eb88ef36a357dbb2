"""The entity-transition ranker (Barzilay and Lapata, 2008)."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse
from ...entities.mentions import OTHER
from .. import base
from ..orders import identity, near_swaps, shuffles
from .columns import EDGE, N_SYMBOLS, Columns, history_digits, history_symbols

_COSTS = (0.01, 0.1, 1.0, 10.0)
_FOLDS = 4
_MOST_PAIRS_TO_TUNE = 8000


class RankerSettings(base.Settings):
    length: int = Field(2, ge=1, le=4, description="Sentences in a transition")
    syntax: bool = Field(True, description="Tell roles apart, not only presence")
    salience: bool = Field(True, description="Count recurring entities apart from the rest")
    cost: float | None = Field(None, gt=0, description="The SVM's C; by default cross-validated")
    permutations: int = Field(20, ge=1, le=200, description="Training orders for each text")
    sampler: Literal["uniform", "near"] = Field(
        "uniform", description="PS_BL, or PS_M's nearby swaps"
    )
    seed: int = Field(0, ge=0, description="Seeds those orders")


def _columns(discourse: Discourse, settings: RankerSettings) -> tuple[Columns, np.ndarray]:
    """The columns, and what turns a table of their counts into shares of each block's windows."""
    grid = discourse.grid
    if not settings.syntax:
        grid = replace(grid, cells=np.c_[grid.cells[:, :2], np.full(len(grid.cells), OTHER)])
    classes = (grid.occurrences > 1) * int(settings.salience)
    windows = np.bincount(classes, minlength=2) * max(len(discourse) - settings.length + 1, 0)
    is_window = (history_digits(settings.length) != EDGE).all(1).reshape(-1, N_SYMBOLS)
    return Columns(grid, settings.length - 1, classes), is_window / windows.clip(1)[:, None, None]


def transition_shares(
    discourse: Discourse, orders: np.ndarray, settings: RankerSettings
) -> np.ndarray:
    """A row of features for each order, with coreference resolved again if it can be."""
    texts = (
        [(text, identity(len(text))) for text in discourse.reordered(orders)]
        if discourse.resolver
        else [(discourse, orders)]
    )
    tables = ((*_columns(text, settings), own) for text, own in texts)
    return np.vstack(
        [(columns.counts(own, 2) * scale).reshape(len(own), -1) for columns, scale, own in tables]
    )


def _svm(differences: np.ndarray, cost: float) -> np.ndarray:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    # Turning every other pair round gives the solver two classes, and the same objective.
    signs = (-1) ** np.arange(max(len(differences), 2))
    rows = np.resize(differences, (len(signs), differences.shape[1])) * signs[:, None]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return np.asarray(
            LinearSVC(C=cost, loss="hinge", fit_intercept=False, random_state=0)
            .fit(rows, signs)
            .coef_[0]
        )


def fit_ranker(groups: Sequence[np.ndarray], settings: RankerSettings) -> base.Arrays:
    """groups: For each text, rows of a better order's features minus a worse one's."""
    groups = [group for group in groups if group.any()]
    base.require(len(groups), "orders that differ in their transitions")
    # C applies to differences of unit mean length, so that one range of it suits any corpus.
    scale = np.linalg.norm(np.vstack(groups), axis=1).mean()
    used = np.abs(np.vstack(groups)).max(0) > 0
    groups = [group[:, used] / scale for group in groups]
    sample = groups[:: 1 + sum(map(len, groups)) // _MOST_PAIRS_TO_TUNE]

    def held_out_wins(cost: float) -> int:
        folds = [
            ([g for k, g in enumerate(sample) if k % _FOLDS != f], sample[f::_FOLDS])
            for f in range(_FOLDS)
        ]
        return sum(
            (np.vstack(held) @ _svm(np.vstack(rest), cost) > 0).sum() for rest, held in folds
        )

    cost = settings.cost or (max(_COSTS, key=held_out_wins) if len(sample) >= _FOLDS else 1.0)
    weights = np.zeros(len(used))
    weights[used] = _svm(np.vstack(groups), cost) / scale
    return {"weights": weights.reshape(2, -1, N_SYMBOLS), "cost": np.array(cost)}


class BarzilayLapata(base.Model):
    """A linear score of the shares of role transitions, learned by a ranking SVM."""

    name = "barzilay-lapata"
    Settings = RankerSettings
    is_probability = False

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        rng, groups = np.random.default_rng(settings.seed), []
        draw = shuffles if settings.sampler == "uniform" else near_swaps
        for discourse in documents:
            if len(discourse) > 1:
                orders = np.unique(draw(len(discourse), settings.permutations, rng), axis=0)
                shares = transition_shares(
                    discourse, np.vstack([identity(len(discourse)), orders]), settings
                )
                groups.append(cls._differences(shares, orders, settings))
        return fit_ranker(groups, settings)

    @classmethod
    def _differences(cls, shares: np.ndarray, orders: np.ndarray, settings: Any) -> np.ndarray:
        """shares: The original's features, then those of each of the other orders."""
        return np.asarray(shares[0] - shares[1:])

    @classmethod
    def _fit_pairs(cls, pairs: Sequence[tuple[Discourse, Discourse]], settings: Any) -> base.Arrays:
        shares = [
            [transition_shares(text, identity(len(text)), settings) for text in pair]
            for pair in pairs
        ]
        return fit_ranker([better - worse for better, worse in shares], settings)

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        columns, scale = _columns(discourse, self.settings)
        return columns.scorer(self.arrays["weights"] * scale)

    def parameters(self) -> Iterator[str]:
        yield f"C: {self.arrays['cost']}"
        for block, weights in enumerate(self.arrays["weights"].reshape(2, -1)):
            kind = (
                ("entities in one sentence", "recurring entities")[block]
                if self.settings.salience
                else "all entities"
            )
            for code in np.flatnonzero(weights).tolist():
                yield (
                    f"{weights[code]:+10.3f}  "
                    f"{' '.join(history_symbols(code, self.settings.length))}  {kind}"
                )
