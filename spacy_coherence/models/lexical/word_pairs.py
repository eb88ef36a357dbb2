"""The conditional word-to-word model, after Lapata (2003)."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import AliasChoices, Field

from ...entities.discourse import Discourse
from .. import base, linear
from ..orders import identity, shuffles
from ..tables import PairTable, padded
from . import word_tables


class WordPairs(base.Model):
    """Logistic regression on pairs of words tells whether a sentence follows those before it."""

    name = "word-pairs"
    uses_entities = False

    class Settings(base.Settings):
        prev_s: int = Field(1, ge=1, le=10, description="Earlier sentences that are the context")
        penalty: float = Field(
            1.0,
            gt=0,
            validation_alias=AliasChoices("penalty", "lambda"),
            description="Weight of the squared weights (lambda)",
        )
        max_depth: int = Field(0, description="Has no effect, as in the Brown toolkit")
        max_words: int = Field(10_000, ge=1, description="Size of the vocabulary")
        min_count: int = Field(2, ge=1, description="Times that a pair must occur to get a weight")
        seed: int = Field(0, ge=0, description="Seeds the shuffled examples")

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        from scipy import sparse

        words = word_tables.content_vocabulary(documents, settings.max_words)
        ids, rng = word_tables.word_ids(words), np.random.default_rng(settings.seed)
        examples, found = [], []
        labels: list[bool] = []
        for discourse in documents:
            n, bags = len(discourse), word_tables.Bags(discourse, ids, [word_tables.START])
            for is_real, order in (
                ((True, identity(n)), (False, shuffles(n, 1, rng))) if n > 1 else ()
            ):
                for distance in range(1, settings.prev_s + 1):
                    pair, _, owner, wanted = bags.products(padded(order, distance)[0, :n], order[0])
                    examples.append(pair[owner] + len(labels))
                    found.append(wanted)
                labels += [is_real] * n
        base.require(len(labels), "text of two sentences or more")
        keys, columns, counts = np.unique(np.hstack(found), return_inverse=True, return_counts=True)
        design = sparse.csr_array(
            (np.ones(len(columns)), (np.hstack(examples), columns)), (len(labels), len(keys))
        )
        kept = counts >= settings.min_count
        design = sparse.hstack([design[:, np.flatnonzero(kept)], np.ones((len(labels), 1))], "csr")
        weights = np.atleast_1d(linear.fit_logistic(design, labels, settings.penalty))
        return {
            "words": words,
            "keys": keys[kept],
            "weights": np.r_[weights[:-1], 0].astype(np.float32),
            "bias": weights[-1:],
        }

    @cached_property
    def _ids(self) -> dict[str, int]:
        return word_tables.word_ids(self.arrays["words"])

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        n, reach, bias = len(discourse), self.settings.prev_s, self.arrays["bias"][0]
        bags = word_tables.Bags(discourse, self._ids, [word_tables.START])

        def compute(contexts: np.ndarray, sentences: np.ndarray) -> np.ndarray:
            pair, _, owner, wanted = bags.products(contexts, sentences)
            return np.bincount(
                pair[owner],
                self.arrays["weights"][word_tables.find(self.arrays["keys"], wanted)],
                len(sentences),
            )

        logits = PairTable(n + 1, n, compute)

        def score(orders: np.ndarray) -> np.ndarray:
            wide = padded(orders, reach)
            return np.asarray(
                linear.log_sigmoid(
                    bias + sum(logits(wide[:, k : k + n], orders) for k in range(reach))
                ).sum(1)
            )

        def pairs() -> np.ndarray:
            return np.c_[
                linear.log_sigmoid(bias + logits.whole().reshape(n + 1, n)), np.zeros(n + 1)
            ]

        return base.Scorer(n, n, score, pairs=pairs if reach == 1 else None)

    def parameters(self) -> Iterator[str]:
        yield "Weights towards a real order, for a word and one in the sentence after it:"
        yield from linear.strongest(
            word_tables.pair_names(self.arrays["words"], self.arrays["keys"]),
            self.arrays["weights"][:-1],
        )
