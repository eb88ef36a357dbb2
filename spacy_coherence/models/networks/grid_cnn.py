"""Convolutions over the grid's columns (Nguyen and Joty, 2017; Mohiuddin et al., 2018)."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field

from ...entities.discourse import Discourse
from ...entities.features import N_VALUES, bundled_lexicon, entity_features, lexicon_map
from .. import base
from ..orders import identity, shuffles
from ..trainable import TrainingSettings
from .backend import Backend
from .network import Network, hinge, random_weights, zeros
from .vectors import VectorSettings, WordRows, copy_vectors

# The symbols: 0 for padding, a gap, and then three roles for each class of entity.
_GAP, _ROLES = 1, 3
_SHUFFLES = 20
_SYMBOLS_AT_ONCE = 1 << 19
_MULTIPLIERS = np.random.default_rng(0).integers(1 << 63, size=128) | 1
# The extended grid's features, in the order of a `.Feats` file, and then salience.
_FEATURES = (
    "unlinkable",
    "linkable",
    "proper",
    "type",
    "plural",
    "never_pronoun",
    "pronoun",
    "modifiers",
    "full",
    "salience",
)


def _distinct(hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One index for each distinct value, and which of those each value equals."""
    values, which = np.unique(hashes.ravel(), return_inverse=True)
    examples = np.empty(len(values), int)
    examples[which] = np.arange(len(which))
    return examples, which.reshape(hashes.shape)


def _hashed(rows: np.ndarray) -> np.ndarray:
    """64 bits for each row along the last axis."""
    return np.asarray(rows @ _MULTIPLIERS[: rows.shape[-1]])


class GridSettings(TrainingSettings):
    embedding: int = Field(100, ge=1, le=2000, description="Size of a symbol's vector")
    filters: int = Field(150, ge=1, le=2000, description="Convolution filters")
    width: int = Field(6, ge=2, le=40, description="Symbols that a filter sees")
    pool: int = Field(6, ge=1, le=40, description="Filter outputs in each maximum")
    dropout: float = Field(
        0.5, ge=0, lt=1, description="Share of the pooled outputs dropped in training"
    )
    max_symbols: int = Field(
        14_000, ge=100, le=200_000, description="The rarest entities are left out beyond this"
    )
    position_weight: float = Field(
        0.02, ge=0, description="How much each position's own output weights count"
    )


class GridCNN(Network):
    """A convolutional network over each entity's roles, however far apart."""

    name = "grid-cnn"
    Settings: ClassVar[Any] = GridSettings

    @classmethod
    def _layers(cls, settings: Any, size: int, rng: np.random.Generator) -> base.Arrays:
        return {
            "symbols": random_weights(rng, 2 + _ROLES, size, scale=2),
            "filters": random_weights(
                rng, size, settings.width * settings.filters, scale=settings.width**-0.5
            ),
            "bias": zeros(settings.filters),
            "output": random_weights(rng, settings.filters, scale=0.1),
            "positions": zeros(settings.max_symbols // settings.pool + 1, settings.filters),
        }

    @classmethod
    def _start(
        cls, documents: Sequence[Discourse], settings: Any, rng: np.random.Generator
    ) -> base.Arrays:
        base.require(any(discourse.grid.entities for discourse in documents), "entities")
        return cls._layers(settings, settings.embedding, rng)

    def _classes(self, discourse: Discourse) -> np.ndarray:
        """A row for each entity. Entities with equal rows share their symbols."""
        return np.zeros((len(discourse.grid.entities), 1), int)

    def _embed(self, run: Backend, classes: np.ndarray, roles: np.ndarray) -> Any:
        """What a class adds to the vector of a role, counted from 0."""
        return 0

    def _kept(self, discourse: Discourse) -> np.ndarray:
        """The entities that are read, in an order that the sentences' order does not affect."""
        grid, n = discourse.grid, len(discourse)
        by_head = np.array(sorted(range(len(grid.entities)), key=grid.entities.__getitem__), int)
        by_head = by_head[grid.occurrences[by_head] >= (1 if n < 20 else 2 if n < 80 else 3)]
        room = max(1, self.settings.max_symbols // (n + self.settings.width))
        return by_head[np.sort(np.argsort(-grid.occurrences[by_head], kind="stable")[:room])]

    def _symbols(self, discourse: Discourse) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The kept entities' columns of symbols; and each later symbol's class and role."""
        kept, (entity, sentence, role) = self._kept(discourse), discourse.grid.cells.T
        column = np.full(len(discourse.grid.entities), -1)
        column[kept] = range(len(kept))
        used = column[entity] >= 0
        kinds = np.c_[self._classes(discourse)[entity[used]], role[used] - 1]
        examples, which = _distinct(_hashed(kinds))
        columns = np.full((len(kept), len(discourse)), _GAP, np.int32)
        columns[column[entity[used]], sentence[used]] = 2 + which
        return columns, kinds[examples, :-1], kinds[examples, -1]

    def _scorer(self, run: Backend, discourse: Discourse) -> Callable[[np.ndarray], Any]:
        """Columns repeat, within an order and between orders, so each window is convolved once."""
        width, pool = self.settings.width, self.settings.pool
        columns, classes, roles = discourse.remember(self._key, lambda: self._symbols(discourse))
        if not columns.size:
            return lambda orders: run.constant(np.zeros(len(orders))) * run["bias"].sum()
        mentions = run.take(run["symbols"], 2 + roles) + self._embed(run, classes, roles)
        taps = (run.concat([run["symbols"][:2], mentions]) @ run["filters"]).reshape(
            -1, self.settings.filters
        )
        # Blocks are counted from the end, as when the sequence is padded on the left.
        length = len(columns) * (len(discourse) + width)
        blocks = -(-length // pool)
        places = np.arange(blocks)[::-1].clip(max=len(run["positions"]) - 1)
        outputs = run["output"] + self.settings.position_weight * run.take(run["positions"], places)
        outputs = run.dropout(outputs, self.settings.dropout)

        def score(orders: np.ndarray) -> Any:
            laid = np.pad(columns[:, orders].swapaxes(0, 1), ((0, 0), (0, 0), (0, width))).reshape(
                len(orders), -1
            )
            laid = np.pad(laid, ((0, 0), (blocks * pool - length + width - 1, 0)))
            spans = sliding_window_view(laid, pool + width - 1, 1)[:, ::pool]
            hashes = _hashed(spans)
            placed, placed_of = _distinct(hashes + np.arange(blocks) * _MULTIPLIERS[-1])
            examples, span_of = _distinct(hashes.ravel()[placed])
            windows = sliding_window_view(spans[np.divmod(placed[examples], blocks)], width, 1)
            examples, window_of = _distinct(_hashed(windows))
            bags = windows[np.divmod(examples, pool)] * width + np.arange(width)
            pooled = run.relu(run.max_rows(run.sum_rows(taps, bags), window_of) + run["bias"])
            terms = (run.take(pooled, span_of) * run.take(outputs, placed % blocks)).sum(1)
            return run.take(terms, placed_of).sum(1)

        step = max(1, _SYMBOLS_AT_ONCE // length)
        return lambda orders: run.concat(
            [score(orders[at : at + step]) for at in range(0, len(orders), step)]
        )

    @cached_property
    def _key(self) -> object:
        """Names this model's symbols, which a Discourse keeps from one pass to the next."""
        return object()

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        return base.Scorer(
            len(discourse),
            len(discourse) * len(self._kept(discourse)),
            self._scorer(self.backend, discourse),
        )

    def merits(self, run: Backend, texts: Sequence[Discourse]) -> Any:
        """For each hundred cells, since a sum would mostly tell the size of the grid."""
        cells = np.array([max(1, len(text) * len(self._kept(text))) for text in texts])
        return run.concat(
            [self._scorer(run, text)(identity(len(text))) for text in texts]
        ) * run.constant(100 / cells)

    def losses(
        self, run: Backend, texts: Sequence[Discourse], rng: np.random.Generator
    ) -> dict[str, Any]:
        scores = [
            self._scorer(run, text)(
                np.vstack([identity(len(text)), shuffles(len(text), _SHUFFLES, rng)])
            )
            for text in texts
        ]
        return {
            "rank": hinge(
                run, run.concat([each[0] - each[1:] for each in scores]), self.settings.margin
            )
        }


class ExtendedGridCNN(GridCNN):
    """The grid CNN, whose symbols also tell what kind of entity fills a role."""

    name = "extended-grid-cnn"

    class Settings(GridSettings):
        width: int = Field(5, ge=2, le=40, description="Symbols that a filter sees")
        features: list[Literal[_FEATURES]] = Field(  # type: ignore[valid-type]
            list(_FEATURES),
            min_length=1,
            description="The entity's features that its symbols carry",
        )

    @classmethod
    def _start(
        cls, documents: Sequence[Discourse], settings: Any, rng: np.random.Generator
    ) -> base.Arrays:
        features = random_weights(
            rng, len(_FEATURES) * N_VALUES * _ROLES, settings.embedding, scale=2
        )
        return super()._start(documents, settings, rng) | {"features": features} | bundled_lexicon()

    @cached_property
    def _lexicon(self) -> dict[str, np.ndarray]:
        return lexicon_map(self.arrays)

    def _classes(self, discourse: Discourse) -> np.ndarray:
        values = np.c_[
            entity_features(discourse, self._lexicon), discourse.grid.occurrences.clip(max=4)
        ]
        chosen = np.array([_FEATURES.index(name) for name in self.settings.features])
        return np.asarray(values[:, chosen] + chosen * N_VALUES)

    def _embed(self, run: Backend, classes: np.ndarray, roles: np.ndarray) -> Any:
        return run.sum_rows(run["features"], classes * _ROLES + roles[:, None])


class LexicalGridCNN(GridCNN):
    """The grid CNN, whose symbols also tell the entity's head word."""

    name = "lexical-grid-cnn"

    class Settings(GridSettings, VectorSettings):
        width: int = Field(15, ge=2, le=40, description="Symbols that a filter sees")
        pool: int = Field(15, ge=1, le=40, description="Filter outputs in each maximum")
        margin: float = Field(6.0, gt=0, description="The lead that a better text should have")
        epochs: int = Field(4, ge=1, le=1000, description="The most passes over the texts")
        own_heads: int = Field(
            1000, ge=0, description="The commonest heads, which learn a vector for each role"
        )

    @classmethod
    def _start(
        cls, documents: Sequence[Discourse], settings: Any, rng: np.random.Generator
    ) -> base.Arrays:
        heads = [head for discourse in documents for head in discourse.grid.heads]
        base.require(heads, "entities")
        copied = copy_vectors(heads, settings)
        return (
            super()._start(documents, settings, rng)
            | copied
            | {
                "projection": random_weights(
                    rng, copied["vectors"].shape[1], settings.embedding, scale=0.3
                ),
                "own_heads": zeros((settings.own_heads + 1) * _ROLES, settings.embedding),
            }
        )

    @cached_property
    def _rows(self) -> WordRows:
        return WordRows(self.arrays)

    def _classes(self, discourse: Discourse) -> np.ndarray:
        return self._rows(discourse.grid.heads)[:, None]

    def _embed(self, run: Backend, classes: np.ndarray, roles: np.ndarray) -> Any:
        words = classes[:, 0]
        own = run.take(run["own_heads"], words.clip(max=self.settings.own_heads) * _ROLES + roles)
        return run.constant(self.arrays["vectors"][words]) @ run["projection"] + own
