"""A discriminator of adjacent sentences (Xu et al., 2019)."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse, ParsedSentence
from .. import base
from ..trainable import TrainingSettings
from .backend import Backend
from .network import hinge, random_weights, zeros
from .sentences import SentenceNetwork, Terms, between_edges
from .vectors import VectorSettings, unit_variance


class TransModel(SentenceNetwork):
    """Scores each two adjacent sentences from the means of their word vectors."""

    name = "transmodel"

    class Settings(TrainingSettings, VectorSettings):
        learning_rate: float = Field(0.001, gt=0, description="AdamW's peak learning rate")
        batch: int = Field(8, ge=1, description="Texts in each step, each with its worse versions")
        margin: float = Field(5.0, gt=0, description="The lead that a better text should have")
        hidden: int = Field(500, ge=1, le=5000, description="Hidden units")
        input_dropout: float = Field(
            0.2, ge=0, lt=1, description="Share of inputs dropped in training"
        )
        dropout: float = Field(
            0.1, ge=0, lt=1, description="Share of hidden units dropped in training"
        )
        bidirectional: bool = Field(
            True, description="Average with a second network that reads backwards"
        )

    @classmethod
    def _layers(cls, settings: Any, size: int, rng: np.random.Generator) -> base.Arrays:
        units = settings.hidden * (1 + settings.bidirectional)
        return {
            "edges": random_weights(rng, 2, size),
            "hidden": random_weights(rng, 4 * size, units),
            "hidden_bias": zeros(units),
            "output": random_weights(rng, units),
        }

    def _encode(self, run: Backend, sentences: Sequence[ParsedSentence]) -> Any:
        vectors, rows = self._vocabulary(sentences)
        return run.constant(
            unit_variance(np.array([vectors[words].sum(0, float) for words in rows]))
        )

    def _pairs(self, run: Backend, vectors: Any) -> Callable[[np.ndarray, np.ndarray], Any]:
        """The input s - t is left out, being a sum of two others. A network on (t, s) is one on
        (s, t) with its weights rearranged, so the two directions are one layer of twice the units.
        """

        def compute(earlier: np.ndarray, later: np.ndarray) -> Any:
            s, t = run.take(vectors, earlier), run.take(vectors, later)
            inputs = run.dropout(
                run.concat([s, t, s * t, abs(s - t)], 1), self.settings.input_dropout
            )
            hidden = run.relu(inputs @ run["hidden"] + run["hidden_bias"])
            return run.dropout(hidden, self.settings.dropout) @ run["output"]

        return run.table(len(vectors), len(vectors), compute)

    def _terms(self, run: Backend, vectors: Any) -> Terms:
        pairs = self._pairs(run, vectors)

        def terms(sequences: np.ndarray) -> Any:
            wide = between_edges(sequences, len(vectors) - 2)
            return pairs(wide[:, :-1], wide[:, 1:])

        return terms

    def _total(self, terms: Any) -> Any:
        return terms.mean(1)

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        def table() -> np.ndarray:
            pool = self._pool([discourse])
            rows, count = pool.texts[0], len(pool.sentences)
            pairs = self._pairs(self.backend, self._vectors(self.backend, pool))
            return np.asarray(
                pairs(np.r_[rows, count][:, None], np.r_[rows, count + 1]) / (len(rows) + 1)
            )

        return replace(super()._prepare(discourse), pairs=table)

    def losses(
        self, run: Backend, texts: Sequence[Discourse], rng: np.random.Generator
    ) -> dict[str, Any]:
        pool, triples = self._pool(texts), []
        for rows in pool.texts:
            wide, n = between_edges(rows[None], len(pool.sentences))[0], len(rows)
            # Place k is followed by place k + 1; the negative is any other sentence but k itself.
            places = np.arange(n + 1)
            chances = rng.random((n + 1, n + 2))
            chances[:, 0] = chances[places, places] = chances[places, places + 1] = chances[
                0, -1
            ] = -1
            triples.append([wide[:-1], wide[1:], wide[chances.argmax(1)]])
        earlier, *later = np.hstack(triples)
        real, replaced = self._pairs(run, self._vectors(run, pool))(earlier, np.array(later))
        return {"rank": hinge(run, real - replaced, self.settings.margin)}
