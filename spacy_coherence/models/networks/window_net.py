"""A classifier of windows of three sentences (Li and Hovy, 2014)."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse, ParsedSentence
from .. import base
from ..trainable import TrainingSettings
from .backend import Backend
from .network import random_weights, zeros
from .sentences import SentenceNetwork, Terms, between_edges, last_words, other_places, recur
from .vectors import VectorSettings

_NEGATIVES = 4


class WindowNet(SentenceNetwork):
    """Reads each sentence with a recurrent network, and judges it between its two neighbours."""

    name = "window-net"

    class Settings(TrainingSettings, VectorSettings):
        size: int = Field(100, ge=1, le=2000, description="Size of a sentence's vector")
        hidden: int = Field(100, ge=1, le=2000, description="Hidden units of the classifier")

    @classmethod
    def _layers(cls, settings: Any, size: int, rng: np.random.Generator) -> base.Arrays:
        return {
            "input": random_weights(rng, size, settings.size, scale=0.2),
            "recurrence": np.eye(settings.size, dtype=np.float32) * np.float32(0.9),
            "word_bias": zeros(settings.size),
            "edges": random_weights(rng, 2, settings.size),
            "window": random_weights(rng, settings.size, 3 * settings.hidden),
            "window_bias": zeros(settings.hidden),
            "output": random_weights(rng, settings.hidden),
            "output_bias": zeros(1),
        }

    def _encode(self, run: Backend, sentences: Sequence[ParsedSentence]) -> Any:
        """From the last word to the first, where connectives and subjects stand."""
        vectors, rows = self._vocabulary(sentences)
        states = recur(
            run,
            run.constant(vectors) @ run["input"] + run["word_bias"],
            [words[::-1] for words in rows],
            self.settings.size,
            lambda words, state: [run.tanh(words + state[0] @ run["recurrence"])],
        )
        return run.take(states, last_words(rows))

    def _logits(
        self, run: Backend, vectors: Any
    ) -> Callable[[np.ndarray, np.ndarray, np.ndarray], Any]:
        count, slots = len(vectors), (vectors @ run["window"]).reshape(-1, self.settings.hidden)

        def compute(pairs: np.ndarray, after: np.ndarray) -> Any:
            hidden = run.sum_rows(
                slots, np.c_[(*np.divmod(pairs, count), after)] * 3 + np.arange(3)
            )
            return run.tanh(hidden + run["window_bias"]) @ run["output"] + run["output_bias"]

        table = run.table(count**2, count, compute)
        return lambda before, middle, after: table(before * count + middle, after)

    def _terms(self, run: Backend, vectors: Any) -> Terms:
        logits = self._logits(run, vectors)

        def terms(sequences: np.ndarray) -> Any:
            wide = between_edges(sequences, len(vectors) - 2)
            return run.log_sigmoid(logits(wide[:, :-2], sequences, wide[:, 2:]))

        return terms

    def losses(
        self, run: Backend, texts: Sequence[Discourse], rng: np.random.Generator
    ) -> dict[str, Any]:
        pool = self._pool(texts)
        wide = [between_edges(rows[None], len(pool.sentences))[0] for rows in pool.texts]
        middles = np.hstack(
            [
                [rows, *(rows[other_places(len(rows), rng)] for _ in range(_NEGATIVES))]
                for rows in pool.texts
            ]
        )
        logits = self._logits(run, self._vectors(run, pool))(
            np.hstack([w[:-2] for w in wide]), middles, np.hstack([w[2:] for w in wide])
        )
        return {
            "real": -run.log_sigmoid(logits[0]).mean(),
            "replaced": -run.log_sigmoid(-logits[1:]).mean(),
        }
