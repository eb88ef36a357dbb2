"""The bundled neural model: a light layer over the encoder's sentence vectors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import Field

from .. import storage
from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..syntax.encoder import Encoder, load_encoder
from . import base
from .calibration import gains
from .reading import Reading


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
        return self.read(discourse).scorer(self.arrays["blend"])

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
