"""What the networks share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ...entities.discourse import Discourse
from ...syntax.encoder import bundled_encoder
from .. import base
from ..trainable import Trainable
from .backend import Backend

N = TypeVar("N", bound="Network")

_TEXTS_AT_ONCE = 256


def random_weights(rng: np.random.Generator, *shape: int, scale: float = 1.0) -> np.ndarray:
    """Scaled by the first axis, which the layer sums over."""
    return (rng.standard_normal(shape) * scale / shape[0] ** 0.5).astype(np.float32)


def zeros(*shape: int) -> np.ndarray:
    return np.zeros(shape, np.float32)


def hinge(run: Backend, leads: Any, margin: float) -> Any:
    return run.relu(margin - leads).mean()


class Network(Trainable):
    """The methods that take a `Backend` return its kind of array."""

    is_probability = False

    @classmethod
    def untrained(cls: type[N], documents: Sequence[Discourse], **settings: Any) -> N:
        configured = cls.configure(settings)
        base.require(len(documents), "text")
        model = cls(
            configured, cls._start(documents, configured, np.random.default_rng(configured.seed))
        )
        if model.uses_encoder:
            model.encoder = bundled_encoder()
        return model

    @classmethod
    @abstractmethod
    def _start(
        cls, documents: Sequence[Discourse], settings: Any, rng: np.random.Generator
    ) -> base.Arrays: ...

    @abstractmethod
    def losses(
        self, run: Backend, texts: Sequence[Discourse], rng: np.random.Generator
    ) -> dict[str, Any]:
        """How badly the network tells these texts from disordered versions of them."""

    @abstractmethod
    def merits(self, run: Backend, texts: Sequence[Discourse]) -> Any:
        """For each text, a score that compares with other texts'."""

    @cached_property
    def backend(self) -> Backend:
        return Backend({name: array.astype(float) for name, array in self.learned.items()})

    def text_scores(self, texts: Sequence[Discourse]) -> list[float]:
        groups = (texts[at : at + _TEXTS_AT_ONCE] for at in range(0, len(texts), _TEXTS_AT_ONCE))
        return [score for group in groups for score in self.merits(self.backend, group).tolist()]

    def text_score(self, discourse: Discourse) -> float:
        return self.text_scores([discourse])[0]
