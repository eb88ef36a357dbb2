"""What the models that need torch to train have in common. None needs it to score."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from pydantic import Field

from .. import storage
from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..syntax.encoder import Encoder, load_encoder
from . import base

T = TypeVar("T", bound="Trainable")


class TrainingSettings(base.Settings):
    epochs: int = Field(8, ge=1, le=1000, description="The most passes over the texts")
    patience: int = Field(6, ge=1, description="Stop after this many passes without a gain")
    learning_rate: float = Field(0.002, gt=0, description="AdamW's peak learning rate")
    batch: int = Field(4, ge=1, description="Texts in each step, each with its worse versions")
    margin: float = Field(1.0, gt=0, description="The lead that a better text should have")
    seed: int = Field(0, ge=0, description="Seeds the first weights and the batches")


class Trainable(base.Model):
    """Its float32 arrays are learned by gradient descent. It saves the encoder if it reads one."""

    encoder: Encoder

    @property
    def uses_encoder(self) -> bool:
        return False

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        raise CoherenceError(
            f"{cls.name} needs a training run of its own: `spacy-coherence train {cls.name}`"
        )

    @property
    def learned(self) -> base.Arrays:
        return {name: array for name, array in self.arrays.items() if array.dtype == np.float32}

    def changed(self: T, arrays: base.Arrays, **settings: Any) -> T:
        """An uncalibrated copy with these arrays and settings in place of its own."""
        model = type(self)(
            self.configure(self.settings.model_dump() | settings), self.arrays | arrays
        )
        if self.uses_encoder:
            model.encoder = self.encoder
        return model

    def encoded(self, discourse: Discourse) -> Discourse:
        """The discourse with this model's encodings, which it usually has from being parsed."""
        if not self.uses_encoder or discourse.encoder == self.encoder.version:
            return discourse

        def encode() -> Discourse:
            outputs = self.encoder([sentence.words for sentence in discourse.sentences])
            parsed = tuple(
                s._replace(encoding=e)
                for s, (_, e) in zip(discourse.sentences, outputs, strict=True)
            )
            return replace(discourse, parsed=parsed, encoder=self.encoder.version)

        return discourse.remember(self.encoder.version, encode)

    def parameters(self) -> Iterator[str]:
        if self.uses_encoder:
            yield f"encoder: {self.encoder.version}"
        yield from super().parameters()

    def to_files(self) -> storage.Files:
        return super().to_files() | (
            storage.nest("encoder", self.encoder.files) if self.uses_encoder else {}
        )

    @classmethod
    def from_files(cls: type[T], files: storage.Files) -> T:
        model = super().from_files(files)
        if model.uses_encoder:
            model.encoder = load_encoder(storage.subfolder(files, "encoder"))
        return model

    @cached_property
    def version(self) -> str:
        own = super().version
        return (
            storage.fingerprint(own.encode(), self.encoder.version.encode())
            if self.uses_encoder
            else own
        )
