"""The one model interface."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np
import pydantic

from .. import storage
from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..settings import configured
from .orders import identity, insertions

Arrays = dict[str, np.ndarray]
M = TypeVar("M", bound="Model")

# Scores closer than this are equal.
TIE = 1e-9
_CELLS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Scorer:
    """Scores a B-by-n array of orders of one text; higher is more coherent.

    score: Called with few enough orders at a time to stay in the processor's cache.
    events: How many terms the score sums. Zero means that the model has nothing to judge.
    expect: Told how many orders are coming, in case a table is worth building first.
    pairs: For a model of adjacent pairs, its (n + 1)-square table; index n is the text's edge.
    local: A short cut to `inserted`, or None where there is none.
    """

    n: int
    events: int
    score: Callable[[np.ndarray], np.ndarray]
    expect: Callable[[int], object] = int
    pairs: Callable[[], np.ndarray] | None = None
    local: Callable[[np.ndarray], np.ndarray | None] = lambda moved: None

    def __call__(self, orders: np.ndarray) -> np.ndarray:
        if not self.n or not len(orders):
            return np.zeros(len(orders))
        self.expect(len(orders))
        if orders.size <= _CELLS_AT_ONCE:
            return self.score(orders)
        return np.concatenate([self.score(batch) for batch in in_batches(orders, self.n)])

    def inserted(self, moved: np.ndarray) -> np.ndarray:
        """A row for each of these sentences: the text's score with it at each position."""
        self.expect(self.n * len(moved))
        if (scores := self.local(moved)) is None:
            batches = in_batches(moved, self.n**2 // 8)
            rows = (self(np.vstack([insertions(self.n, k) for k in batch])) for batch in batches)
            scores = np.hstack([np.zeros(0), *rows]).reshape(len(moved), self.n)
        return scores

    def original(self) -> float:
        """The score of the text as it stands."""
        return float(self(identity(self.n))[0])


def weighted_sum(scorers: Sequence[Scorer], weights: Sequence[float]) -> Scorer:
    terms = list(zip(weights, scorers, strict=True))

    def score(orders: np.ndarray) -> np.ndarray:
        return np.sum([weight * scorer.score(orders) for weight, scorer in terms], 0)

    def expect(count: int) -> None:
        for scorer in scorers:
            scorer.expect(count)

    def pairs() -> np.ndarray:
        return np.sum([weight * scorer.pairs() for weight, scorer in terms if scorer.pairs], 0)

    def local(moved: np.ndarray) -> np.ndarray:
        return np.sum([weight * scorer.inserted(moved) for weight, scorer in terms], 0)

    events = sum(scorer.events for scorer in scorers)
    return Scorer(
        scorers[0].n, events, score, expect, pairs if all(s.pairs for s in scorers) else None, local
    )


class Settings(pydantic.BaseModel):
    """A model's settings; each model adds its own fields."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Calibration:
    """What a model's gain over shuffled orders means; see `models.calibration`.

    typical: The gain per sentence of well-ordered text, at each of `calibration.LENGTHS`.
    slope, intercept: From the gain as a share of that to the log odds of a real order.
    """

    typical: Sequence[float]
    slope: float
    intercept: float


class Model(ABC):
    """A trained model. A subclass learns its arrays in `_fit` and scores orders in `_prepare`."""

    name: ClassVar[str]
    Settings: ClassVar[type[Settings]] = Settings
    # Whether the score depends on which mentions corefer.
    uses_entities: ClassVar[bool] = True
    is_probability: ClassVar[bool] = True

    def __init__(
        self, settings: Any, arrays: Arrays, calibration: Calibration | None = None
    ) -> None:
        self.settings, self.arrays, self.calibration = settings, arrays, calibration

    @classmethod
    def configure(cls, settings: Mapping[str, Any]) -> Any:
        return configured(cls.Settings, cls.name, settings)

    @classmethod
    def train(cls: type[M], documents: Iterable[Discourse], **settings: Any) -> M:
        """documents: May be read several times, so not a generator."""
        chosen = cls.configure(settings)
        return cls(chosen, cls._fit(documents, chosen))

    @classmethod
    def train_on_pairs(
        cls: type[M], pairs: Sequence[tuple[Discourse, Discourse]], **settings: Any
    ) -> M:
        """pairs: Each a better text and a worse one."""
        configured = cls.configure(settings)
        return cls(configured, cls._fit_pairs(pairs, configured))

    @classmethod
    def _fit_pairs(cls, pairs: Sequence[tuple[Discourse, Discourse]], settings: Any) -> Arrays:
        raise CoherenceError(f"{cls.name} learns from good texts alone, not from pairs")

    @classmethod
    @abstractmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> Arrays: ...

    @abstractmethod
    def _prepare(self, discourse: Discourse) -> Scorer: ...

    def prepare(self, discourse: Discourse) -> Scorer:
        """Do the work that no order changes, and return what scores the orders."""
        scorer = self._prepare(discourse)
        if discourse.resolver is None or not self.uses_entities:
            return scorer

        def resolved_again(orders: np.ndarray) -> np.ndarray:
            if np.array_equal(orders, identity(scorer.n)):
                return scorer(orders)
            mentions = sum(map(len, discourse.entity_ids))
            batches = in_batches(orders, mentions)
            return np.concatenate([self._score_relinked(discourse, each) for each in batches])

        return Scorer(scorer.n, scorer.events, resolved_again)

    def _score_relinked(self, discourse: Discourse, orders: np.ndarray) -> np.ndarray:
        """Scores with each order's own coreference. Some models do all the orders at once."""
        return np.array([self._prepare(text).original() for text in discourse.reordered(orders)])

    def text_score(self, discourse: Discourse) -> float:
        """A score for comparing different texts: a log probability is taken per event."""
        scorer = self._prepare(discourse)
        return scorer.original() / (max(scorer.events, 1) if self.is_probability else 1)

    def text_scores(self, texts: Sequence[Discourse]) -> list[float]:
        """`text_score` of each; some models share work between texts."""
        return list(map(self.text_score, texts))

    def parameters(self) -> Iterator[str]:
        """Lines that show what was learned."""
        for name, array in self.arrays.items():
            yield f"{name}: {' x '.join(map(str, array.shape))} {array.dtype.name}"

    def to_files(self) -> storage.Files:
        calibration = self.calibration and vars(self.calibration)
        meta = {
            "model": self.name,
            "settings": self.settings.model_dump(),
            "calibration": calibration,
        }
        return storage.pack(meta, self.arrays)

    @classmethod
    def from_files(cls: type[M], files: storage.Files) -> M:
        meta, arrays = storage.unpack(files)
        calibration = meta["calibration"] and Calibration(**meta["calibration"])
        return cls(cls.configure(meta["settings"]), arrays, calibration)

    @cached_property
    def version(self) -> str:
        """A name that changes with the settings and the weights."""
        contents = [
            np.ascontiguousarray(self.arrays[name]).tobytes() for name in sorted(self.arrays)
        ]
        return storage.fingerprint(
            self.name.encode(), self.settings.model_dump_json().encode(), *contents
        )


def in_batches(orders: np.ndarray, cells_each: int) -> Iterator[np.ndarray]:
    """The orders, few enough at a time that the arrays they need stay small."""
    step = max(1, _CELLS_AT_ONCE // max(cells_each, 1))
    return (orders[at : at + step] for at in range(0, len(orders), step))


def require(present: object, what: str) -> None:
    if not present:
        raise CoherenceError(f"the training documents have no {what}")
