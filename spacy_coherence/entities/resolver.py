"""The built-in coreference resolver: each mention takes its best antecedent, or none."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from .. import storage
from .discourse import Chains, ParsedSentence
from .resolver_features import describe, pair_features

_PAIRS_AT_ONCE = 2048


def mention_states(weights: Mapping[str, Any], features: Any) -> tuple[Any, Any, Any]:
    """Each mention as an anaphor and as an antecedent, and its score for having no antecedent.

    This and `pair_scores` run on numpy arrays and on torch tensors.
    """
    own = weights["mention"][features].sum(1).clip(min=0)
    return own @ weights["anaphor"], own @ weights["antecedent"], own @ weights["alone"]


def pair_scores(weights: Mapping[str, Any], anaphors: Any, antecedents: Any, features: Any) -> Any:
    hidden = (anaphors + antecedents + weights["pair"][features].sum(1)).clip(min=0)
    return (hidden @ weights["top"] + weights["top_bias"]).clip(min=0) @ weights["score"]


def feature_ids(names: Sequence[Sequence[str]], vocabulary: Mapping[str, int]) -> np.ndarray:
    """Row 0 stands for every feature that training did not meet often enough."""
    return np.array([[vocabulary.get(name, 0) for name in each] for each in names], int)


class CoreferenceModel:
    """Links names, noun phrases and pronouns. A text's mentions see only those before them."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self.arrays = arrays
        self.lexicon: dict[int, int] = dict(arrays["lexicon"].tolist())
        self._vocabulary = {name: k for k, name in enumerate(arrays["vocabulary"].tolist(), 1)}
        self._weights = {
            name: a.astype(np.float32) for name, a in arrays.items() if a.dtype.kind == "f"
        }

    def __call__(self, sentences: Sequence[ParsedSentence]) -> Chains:
        chains: list[list[int | None]] = [[None] * len(sentence.mentions) for sentence in sentences]
        text = describe(sentences, self.lexicon)
        if not len(text.pairs):
            return chains
        anaphors, antecedents, alone = mention_states(
            self._weights, feature_ids(text.names, self._vocabulary)
        )
        scores = np.concatenate(
            [
                pair_scores(
                    self._weights,
                    anaphors[part[:, 0]],
                    antecedents[part[:, 1]],
                    pair_features(text.columns, part),
                )
                for part in np.array_split(text.pairs, len(text.pairs) // _PAIRS_AT_ONCE + 1)
            ]
        )
        # Every mention but the first has candidates. It is anaphoric if together they outweigh
        # none.
        starts = np.flatnonzero(np.diff(text.pairs[:, 0], prepend=0))
        is_anaphoric = np.logaddexp.reduceat(scores, starts) > alone[1:] + self._weights["caution"]
        best = text.pairs[np.lexsort([-scores, text.pairs[:, 0]])[starts]]
        roots = list(range(len(text.places)))
        for mention, antecedent in best[is_anaphoric].tolist():
            roots[mention] = roots[antecedent]
        sizes = Counter(roots)
        for (i, k), root in zip(text.places, roots, strict=True):
            chains[i][k] = root if sizes[root] > 1 else None
        return chains

    def to_files(self) -> storage.Files:
        return storage.pack({"kind": "coreference"}, self.arrays)

    @classmethod
    def from_files(cls, files: storage.Files) -> CoreferenceModel:
        return cls(storage.unpack(files)[1])


@cache
def bundled_resolver() -> CoreferenceModel:
    folder = storage.BUNDLED / "coreference"
    with storage.loading(folder):
        return CoreferenceModel.from_files(storage.read_folder(folder))
