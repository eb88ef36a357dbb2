"""The entity graph (Guinaudeau and Strube, 2013)."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse
from .. import base
from ..tables import positions


class EntityGraph(base.Model):
    """The mean weight of the links from a sentence to later ones that share its entities.

    It needs no training, and is blind to direction: a text and its reversal always tie.
    """

    name = "graph"
    is_probability = False

    class Settings(base.Settings):
        projection: Literal["unweighted", "weighted", "syntactic"] = Field(
            "syntactic", description="What a link weighs"
        )
        distance: bool = Field(
            True, description="Divide a link by its length; without this, order is ignored"
        )

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        return {}

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        from scipy import sparse

        n, projection = len(discourse), self.settings.projection
        entity, sentence, role = discourse.grid.cells.T
        mentions = sparse.csr_array(
            (role if projection == "syntactic" else role.clip(max=1), (sentence, entity)),
            discourse.grid.shape,
        )
        links = sparse.triu(mentions @ mentions.T, 1).tocoo()
        weights = (links.data.clip(max=1) if projection == "unweighted" else links.data) / max(n, 1)
        discounts = 1 / np.arange(n).clip(1) if self.settings.distance else np.ones(n)

        def score(orders: np.ndarray) -> np.ndarray:
            batches = base.in_batches(positions(orders).astype(np.int32), len(weights))
            return np.hstack(
                [
                    discounts.take(abs(places[:, links.row] - places[:, links.col])) @ weights
                    for places in batches
                ]
            )

        return base.Scorer(n, len(entity), score)

    def parameters(self) -> Iterator[str]:
        yield (
            "Nothing is learned. In the syntactic projection a subject weighs 3, an object 2 "
            "and any other mention 1."
        )
