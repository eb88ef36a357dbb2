"""The bundled neural model: a light layer over the encoder's sentence vectors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from .. import storage
from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..syntax.encoder import Encoder, load_encoder
from ..syntax.encoding import MARK_SIZE, USE_SIZE, VECTOR_SIZE
from . import base
from . import pair_layer as layer
from .calibration import gains
from .tables import PairTable


class Reading:
    """The layer's outputs for one text, in double precision so that equal orders tie.

    singles: A row for each sentence. topics: Its unit vector. marks: A row for each word.
    pairs: Looks up the outputs for an earlier and a later sentence.
    """

    def __init__(self, weights: base.Arrays, discourse: Discourse) -> None:
        from scipy.sparse import csr_array

        encodings = [s.encoding for s in discourse.sentences if s.encoding]
        self.n = n = len(discourse)
        vectors = np.array([e.vector for e in encodings], float).reshape(n, VECTOR_SIZE)
        self.marks = np.vstack([np.zeros((0, MARK_SIZE)), *(e.marks for e in encodings)])
        text = layer.PairLayer(weights, vectors, self.marks[:, :USE_SIZE])
        shared = layer.SharedWords([sentence.words for sentence in discourse.sentences])

        def compute(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
            links = shared.links(earlier, later)
            bounds, count = (
                np.searchsorted(links.pair, np.arange(len(earlier) + 1)),
                len(links.pair),
            )
            pool = csr_array((np.ones(count), np.arange(count), bounds), (len(earlier), count))
            return text.pairs(earlier, later, links, pool)

        self.singles, self.topics, self.pairs = text.singles, text.topics, PairTable(n, n, compute)
        self.shared, self._as_first = shared, text.as_first

    def score(self, orders: np.ndarray) -> np.ndarray:
        total = self.singles[orders[:, 0], layer.FIRST] + self.singles[orders[:, -1], layer.LAST]
        total += self.singles[:, layer.LATENESS].take(orders) @ np.linspace(-1, 1, self.n)
        total += self._as_first.take(self.shared.first_uses(orders)).sum(1)
        for distance, column in enumerate(layer.DISTANCE_COLUMNS[: self.n - 1], 1):
            total += self.pairs(orders[:, :-distance], orders[:, distance:], column).sum(1)
        return total


class Neural(base.Model):
    """Scores nearby sentences, and each one's place, from their vectors and shared words."""

    name = "neural"
    uses_entities = False
    encoder: Encoder

    class Settings(base.Settings):
        epochs: int = Field(
            4, ge=1, le=1000, description="Passes when adapting the layer to new texts"
        )

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        raise CoherenceError("the neural model is trained by `spacy_coherence.training.adapt`")

    def encoded(self, discourse: Discourse) -> Discourse:
        """The discourse with this model's encodings, which it usually has from being parsed."""
        if discourse.encoder == self.encoder.version:
            return discourse
        outputs = self.encoder([sentence.words for sentence in discourse.sentences])
        parsed = tuple(
            s._replace(encoding=e) for s, (_, e) in zip(discourse.sentences, outputs, strict=True)
        )
        return replace(discourse, parsed=parsed, encoder=self.encoder.version)

    @cached_property
    def _weights(self) -> base.Arrays:
        return {name: array.astype(float) for name, array in self.arrays.items()}

    def read(self, discourse: Discourse) -> Reading:
        return discourse.remember(self, lambda: Reading(self._weights, self.encoded(discourse)))

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        return base.Scorer(len(discourse), len(discourse), self.read(discourse).score)

    def text_score(self, discourse: Discourse) -> float:
        """Only differences between orders are trained, so texts compare by their gain."""
        return float(gains(self._prepare(discourse), discourse)[0]) if len(discourse) > 1 else 0.0

    def parameters(self) -> Iterator[str]:
        yield f"encoder: {self.encoder.version}"
        yield from super().parameters()

    def to_files(self) -> storage.Files:
        return super().to_files() | storage.nest("encoder", self.encoder.files)

    @classmethod
    def from_files(cls, files: storage.Files) -> Neural:
        model = super().from_files(files)
        model.encoder = load_encoder(storage.subfolder(files, "encoder"))
        return model

    @cached_property
    def version(self) -> str:
        return storage.fingerprint(super().version.encode(), self.encoder.version.encode())
