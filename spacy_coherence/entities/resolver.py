"""The built-in coreference resolver: each mention takes its best antecedent, or none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from .. import storage
from ..errors import CoherenceError
from ..syntax.encoder import Tap, bundled_encoder
from .discourse import Chains, Discourse, ParsedSentence, Referents
from .resolver_features import MEANINGS, N_PARTS, STATE_SIZE, Describer, text_traits
from .resolver_links import Links, Outputs

# The network's outputs that training learns, each with a matrix and a bias.
HEADS = ("weights", "query", "key", "likeness")


def unit_meanings(vectors: np.ndarray) -> np.ndarray:
    meanings = vectors.reshape(len(vectors), N_PARTS, STATE_SIZE)[:, MEANINGS].swapaxes(0, 1)
    return np.asarray(meanings / np.linalg.norm(meanings, axis=2, keepdims=True).clip(1e-6))


class CoreferenceModel:
    """Links names, noun phrases and pronouns, from their trees and the encoder's word states."""

    def __init__(self, encoder: str, arrays: dict[str, np.ndarray]) -> None:
        """encoder: The version of the one whose states it reads."""
        self.arrays = arrays
        self.tap = Tap(encoder, arrays["tap"].tobytes(), arrays["means"], arrays["axes"])
        self._describe = Describer(dict(arrays["lexicon"].tolist()), arrays["vocabulary"].tolist())
        self._weights = {
            name: array.astype(np.float32)
            for name, array in arrays.items()
            if array.dtype == np.float16
        }

    def described(self, sentences: Sequence[ParsedSentence]) -> tuple[ParsedSentence, ...]:
        """The sentences with their `referents`. Any that lack word states are encoded again."""
        lacking = [s.words for s in sentences if s.referents is None and s.states is None]
        if lacking and bundled_encoder().version != self.tap.encoder:
            raise CoherenceError("this resolver reads another encoder; score the text itself again")
        fresh = bundled_encoder()(lacking, tap=self.tap) if lacking else iter(())
        described = []
        for sentence in sentences:
            if sentence.referents is None:
                states = next(fresh)[1].states if sentence.states is None else sentence.states
                assert states is not None
                encoding = sentence.encoding and sentence.encoding._replace(states=None)
                referents = self._describe(sentence, states)
                sentence = sentence._replace(encoding=encoding, referents=referents)
            described.append(sentence)
        return tuple(described)

    def _outputs(self, text: Referents, mentions: np.ndarray) -> Outputs:
        w, vectors = self._weights, text.vectors[mentions].astype(np.float32)
        hidden = vectors @ w["states"] + w["states_bias"]
        for features in text.features[mentions].T:
            hidden += w["features"].take(features, 0)
        np.maximum(hidden, 0, out=hidden)
        found = {name: hidden @ w[name] + w[f"{name}_bias"] for name in HEADS}
        return Outputs(meanings=unit_meanings(vectors), **found)

    def linker(self, sentences: Sequence[ParsedSentence]) -> Callable[[np.ndarray], np.ndarray]:
        text, traits = text_traits([s.referents for s in sentences if s.referents])
        links = Links(traits, partial(self._outputs, text))
        # The resolver has each sentence's mentions by their first words, and not by their heads.
        sorted_at = np.lexsort([traits.index_in_sentence, traits.sentence])
        return lambda orders: links(orders)[:, sorted_at]

    def __call__(self, sentences: Sequence[ParsedSentence]) -> Chains:
        return Discourse.of(sentences, resolver=self).chains or []

    def to_files(self) -> storage.Files:
        return storage.pack({"kind": "coreference", "encoder": self.tap.encoder}, self.arrays)


def resolver_from_files(files: storage.Files) -> CoreferenceModel:
    meta, arrays = storage.unpack(files)
    # Release 0.1.0 could only save its own bundled resolver, whose place this one takes.
    return CoreferenceModel(meta["encoder"], arrays) if "encoder" in meta else bundled_resolver()


@cache
def bundled_resolver() -> CoreferenceModel:
    folder = storage.BUNDLED / "coreference"
    with storage.loading(folder):
        meta, arrays = storage.unpack(storage.read_folder(folder))
        return CoreferenceModel(meta["encoder"], arrays)
