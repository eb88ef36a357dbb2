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
    """The layer's outputs for one text.

    singles: A row for each sentence. topics: Its unit vector. marks: A row for each word.
    pairs: Looks up the outputs for an earlier and a later sentence.
    """

    def __init__(self, weights: base.Arrays, discourse: Discourse) -> None:
        from scipy.sparse import csr_array

        encodings = [s.encoding for s in discourse.sentences if s.encoding]
        self.n = n = len(discourse)
        self.vectors = np.array([e.vector for e in encodings], np.float32).reshape(n, VECTOR_SIZE)
        self.marks = np.concatenate(
            [np.zeros((0, MARK_SIZE), np.float32), *(e.marks for e in encodings)]
        )
        # Rounding depends on a row's place in a matrix, so the rows always stand in one order.
        order = discourse.canonical_order
        rank = np.argsort(order)
        uses = np.concatenate([self.marks[:0], *(encodings[k].marks for k in order)])[:, :USE_SIZE]
        text = layer.PairLayer(weights, self.vectors[order], uses)
        shared = layer.SharedWords([discourse.sentences[k].words for k in order])
        self.singles, self.topics = text.singles[rank].astype(float), text.topics[rank]

        def compute(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
            links = shared.links(earlier, later)
            bounds = np.searchsorted(links.pair, np.arange(len(earlier) + 1))
            count = len(links.pair)
            pool = csr_array(
                (np.ones(count, np.float32), np.arange(count), bounds), (len(earlier), count)
            )
            return text.pairs(earlier, later, links, pool).astype(float)

        self._shared, self._as_first = shared, text.as_first.astype(float)
        self._rank, self._table = rank, PairTable(n, n, compute)

    def pairs(
        self, earlier: np.ndarray, later: np.ndarray, column: int | None = None
    ) -> np.ndarray:
        return self._table(self._rank[earlier], self._rank[later], column)

    def score(self, orders: np.ndarray) -> np.ndarray:
        total = self.singles[orders[:, 0], layer.FIRST] + self.singles[orders[:, -1], layer.LAST]
        total += (self.singles[:, layer.LATENESS].take(orders) * np.linspace(-1, 1, self.n)).sum(1)
        ranks = self._rank[orders]
        total += self._as_first.take(self._shared.first_uses(ranks)).sum(1)
        for distance, column in enumerate(layer.DISTANCE_COLUMNS[: self.n - 1], 1):
            total += self._table(ranks[:, :-distance], ranks[:, distance:], column).sum(1)
        return total


class Neural(base.Model):
    """Scores every two nearby sentences, and each one's place, from their vectors and shared words."""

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

    def read(self, discourse: Discourse) -> Reading:
        return discourse.remember(self, lambda: Reading(self.arrays, self.encoded(discourse)))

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
