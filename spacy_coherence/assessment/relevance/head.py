"""The two small networks, with the lexicon and the thresholds that are saved beside them."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any

import numpy as np

from ... import storage
from ...models.linear import sigmoid
from .features import Match
from .gist import Lexicon


class RelevanceHead:
    """thresholds: The relevance under which a `text`, a `short_text` or a `paragraph` is marked.

    That for a `title` stands in for a text's where the prompt is no more.
    """

    def __init__(self, files: storage.Files) -> None:
        self.files = files
        self._meta, self._arrays = storage.unpack(files)
        self.thresholds: Mapping[str, float] = self._meta["thresholds"]
        self.version = storage.fingerprint(files["meta.json"], files["arrays.npz"])

    def __reduce__(self) -> tuple[Any, ...]:
        return RelevanceHead, (self.files,)

    @cached_property
    def lexicon(self) -> Lexicon:
        stems = self._arrays["stems"].tobytes().decode().split("\n")
        usages = dict(zip(stems, self._arrays["usages"].tolist(), strict=True))
        return Lexicon(usages, self._meta["texts"])

    def _perceptron(self, name: str, x: np.ndarray) -> np.ndarray:
        weights = self._arrays
        hidden = (x @ weights[f"{name}.0.weight"].T + weights[f"{name}.0.bias"]).clip(0)
        return np.asarray(hidden @ weights[f"{name}.2.weight"].T + weights[f"{name}.2.bias"])

    def _pooled(self, name: str, rows: np.ndarray) -> np.ndarray:
        """Each term's first output is its weight in the mean of the others."""
        outputs = self._perceptron(name, rows)
        gates, values = sigmoid(outputs[:, :1]), outputs[:, 1:]
        return np.r_[(gates * values).sum(0) / (gates.sum() + 1), values.max(0, initial=0)]

    def of_text(self, match: Match) -> float:
        pooled = [self._pooled("asked", match.asked), self._pooled("offered", match.offered)]
        return float(sigmoid(self._perceptron("text", np.concatenate([*pooled, match.whole]))[0]))

    def of_paragraphs(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(sigmoid(self._perceptron("paragraph", rows)[:, 0]))


@cache
def bundled_relevance() -> RelevanceHead:
    folder = storage.BUNDLED / "relevance"
    with storage.loading(folder):
        return RelevanceHead(storage.read_folder(folder))
