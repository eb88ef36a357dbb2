"""The entity grid with features of each entity (Elsner and Charniak, 2011)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse
from ...entities.features import N_VALUES, bundled_lexicon, entity_features, lexicon_map
from ...entities.grid import N_FEATURES
from .. import base, linear
from ..orders import identity
from .columns import EDGE, N_SYMBOLS, Columns, history_digits, history_symbols
from .naive_grid import salience_classes

_NAMES = (
    "unlinkable",
    "linkable",
    "proper",
    "type",
    "plural",
    "never a pronoun",
    "a pronoun",
    "modifiers",
    "full NP",
)


class ExtendedSettings(base.Settings):
    history: int = Field(2, ge=0, le=3, description="Earlier sentences that a role depends on")
    max_salience: int = Field(4, ge=1, le=20, description="Where an entity's count is capped")
    penalty: float = Field(1.0, gt=0, description="Weight of the squared weights")


def _columns(
    discourse: Discourse, settings: ExtendedSettings, lexicon: Mapping[str, np.ndarray]
) -> tuple[Columns, np.ndarray]:
    """The columns, and the distinct rows of salience and features that are their classes."""
    rows = np.c_[
        salience_classes(discourse.grid, settings.max_salience), entity_features(discourse, lexicon)
    ]
    codes = rows @ N_VALUES ** np.arange(N_FEATURES, -1, -1)
    _, firsts, classes = np.unique(codes, return_index=True, return_inverse=True)
    return Columns(discourse.grid, settings.history, classes), rows[firsts]


def _offsets(settings: ExtendedSettings) -> np.ndarray:
    """Where the weights start for: bias, history, salience, context, context by feature."""
    contexts = settings.max_salience * N_SYMBOLS**settings.history
    return np.cumsum(
        [
            0,
            1,
            N_SYMBOLS * settings.history,
            settings.max_salience,
            contexts,
            contexts * N_FEATURES * N_VALUES,
        ]
    )


def _indicators(classes: np.ndarray, settings: ExtendedSettings) -> np.ndarray:
    """For each class and history, the rows of the weights that apply."""
    h, at = settings.history, _offsets(settings)
    salience = classes[:, :1, None]
    context = salience * N_SYMBOLS**h + np.arange(N_SYMBOLS**h)[:, None]
    blocks = (
        np.zeros(1, int),
        at[1] + np.arange(h) * N_SYMBOLS + history_digits(h),
        at[2] + salience,
        at[3] + context,
        at[4] + (context * N_FEATURES + np.arange(N_FEATURES)) * N_VALUES + classes[:, None, 1:],
    )
    return np.concatenate(
        [np.broadcast_to(block, (*context.shape[:2], block.shape[-1])) for block in blocks], 2
    )


class ExtendedGrid(base.Model):
    """The naive grid, with probabilities from a logistic regression that knows the entity."""

    name = "extended-grid"
    Settings = ExtendedSettings

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        from scipy.sparse import csr_array

        lexicon = lexicon_map(bundled_lexicon())
        totals: dict[tuple[int, ...], Any] = defaultdict(float)
        for discourse in documents:
            columns, classes = _columns(discourse, settings, lexicon)
            if len(classes):
                for row, counts in zip(
                    classes.tolist(),
                    columns.counts(identity(len(discourse)), len(classes))[0],
                    strict=True,
                ):
                    totals[tuple(row)] += counts[:, :EDGE]
        base.require(len(totals), "entities")
        counts = np.array(list(totals.values()))
        counts[0, 0] += 1e-6  # Every role must occur.
        kind, history, role = np.nonzero(counts)
        rows = _indicators(np.array(list(totals)), settings)[kind, history]
        design = csr_array(
            (np.ones(rows.size), rows.ravel(), np.arange(len(rows) + 1) * rows.shape[1]),
            (len(rows), _offsets(settings)[-1]),
        )
        weights = linear.fit_logistic(design, role, settings.penalty, counts[kind, history, role])
        return {"weights": weights.T.astype(np.float32), **bundled_lexicon()}

    @cached_property
    def _lexicon(self) -> dict[str, np.ndarray]:
        return lexicon_map(self.arrays)

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        columns, classes = _columns(discourse, self.settings, self._lexicon)
        logits = self.arrays["weights"].take(_indicators(classes, self.settings), 0).sum(2, float)
        table = np.zeros((*logits.shape[:2], N_SYMBOLS))
        table[..., :EDGE] = logits - np.logaddexp.reduce(logits, 2, keepdims=True)
        return columns.scorer(table)

    def parameters(self) -> Iterator[str]:
        h, weights = self.settings.history, self.arrays["weights"][_offsets(self.settings)[4] :]
        shape = (self.settings.max_salience, N_SYMBOLS**h, N_FEATURES, N_VALUES)
        names = [
            f"[{' '.join([*history_symbols(c, h), str(s + 1)])}] {_NAMES[f]}={v}"
            for s, c, f, v in np.ndindex(shape)
        ]
        yield "Weights towards being the subject rather than absent, by context and feature:"
        yield from linear.strongest(names, weights[:, 3] - weights[:, 0])
