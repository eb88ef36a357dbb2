"""The bundled neural model: a light layer over the encoder's sentence vectors."""

from functools import cached_property

from pydantic import Field

from ...entities.discourse import Discourse
from .. import base
from ..calibration import gains
from ..trainable import Trainable, TrainingSettings
from .pair_layer import SHAPES, nearby_pairs
from .reading import Reading


class Neural(Trainable):
    """Scores nearby sentences, and each one's place, from their vectors and shared words."""

    name = "neural"
    uses_entities = False

    class Settings(TrainingSettings):
        epochs: int = Field(4, ge=1, le=1000, description="The most passes over the texts")
        learning_rate: float = Field(0.001, gt=0, description="AdamW's peak learning rate")

    @property
    def uses_encoder(self) -> bool:
        return True

    @property
    def learned(self) -> base.Arrays:
        return {name: self.arrays[name] for name in SHAPES}

    @cached_property
    def _weights(self) -> base.Arrays:
        return {name: array.astype(float) for name, array in self.learned.items()}

    def read(self, discourse: Discourse) -> Reading:
        return discourse.remember(self, lambda: Reading(self._weights, self.encoded(discourse)))

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        return self.read(discourse).scorer(self.arrays["blend"])

    def text_score(self, discourse: Discourse) -> float:
        """Unless pairs of texts trained it, only orders compare, so texts do by their gain."""
        reading = Reading(self._weights, self.encoded(discourse))
        if self.arrays.get("ranks_texts") and len(discourse):
            places, columns = nearby_pairs(len(discourse))
            return float(
                reading.pairs(*places)[range(len(columns)), columns].sum() / len(discourse)
            )
        return (
            float(gains(reading.scorer(self.arrays["blend"]), discourse)[0])
            if len(discourse) > 1
            else 0.0
        )
