"""The transition ranker, trained on orders of many degrees of disorder (Feng and Hirst, 2012)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse
from ...errors import CoherenceError
from ...syntax.words import content_stems
from .. import base
from ..orders import identity, kendall_tau
from .barzilay_lapata import BarzilayLapata, RankerSettings, fit_ranker, transition_shares

_ALPHA = 0.01


def average_continuity(order: np.ndarray) -> float:
    """Bollegala et al.'s geometric mean, over k = 2..4, of the share of unbroken runs of k."""
    runs, shares = np.ones(len(order), bool), []
    for k in range(2, min(4, len(order)) + 1):
        runs = runs[:-1] & (np.diff(order)[k - 2 :] == 1)
        shares.append((runs.sum() + _ALPHA) / (len(runs) + _ALPHA))
    return float(np.exp(np.log(shares).mean())) if shares else 0.0


def dissimilarity(order: np.ndarray, n: int, metric: str) -> float:
    """How far an order of sentences is from 0, 1, ..., n - 1."""
    if metric == "ed":
        from rapidfuzz.distance import Levenshtein

        return Levenshtein.distance(order.tolist(), list(range(n)))
    return 1 - (kendall_tau(order) if metric == "tau" else average_continuity(order))


def align(summary: Discourse, reference: Discourse) -> np.ndarray:
    """For each sentence the reference's most similar one, or a number that follows no other."""

    def bags(text: Discourse) -> list[set[str]]:
        return [set(content_stems(s.words)) for s in text.sentences]

    targets = bags(reference)
    cosines = np.array(
        [[len(a & b) / np.sqrt(len(a) * len(b) or 1) for b in targets] for a in bags(summary)]
    )
    return np.where(cosines.any(1), cosines.argmax(1), -2 - 2 * np.arange(len(cosines)))


def _ranked_differences(shares: np.ndarray, distances: np.ndarray, settings: Any) -> np.ndarray:
    """Row 0 is the original; the rest rank by distance, or in `ranks` - 1 equal groups."""
    ranks = np.searchsorted(np.sort(distances.round(9)), distances.round(9))
    ranks = np.r_[-1, ranks * (settings.ranks - 1) // len(ranks) if settings.ranks else ranks]
    better, worse = np.nonzero(ranks[:, None] < ranks)
    copies = max(1, int(np.count_nonzero(better)) // len(distances)) if settings.balanced else 1
    return np.repeat(shares[better] - shares[worse], np.where(better, 1, copies), 0)


class MultipleRank(BarzilayLapata):
    """Barzilay and Lapata's ranker, taught also that a little disorder is better than much."""

    name = "multiple-rank"

    class Settings(RankerSettings):
        metric: Literal["tau", "ac", "ed"] = Field("ed", description="How disorder is measured")
        ranks: int | None = Field(None, ge=2, le=20, description="Stratified ranks; by default raw")
        balanced: bool = Field(True, description="The original's pairs weigh as much as all others")

    @classmethod
    def _differences(cls, shares: np.ndarray, orders: np.ndarray, settings: Any) -> np.ndarray:
        distances = np.array(
            [dissimilarity(order, len(order), settings.metric) for order in orders]
        )
        return _ranked_differences(shares, distances, settings)

    @classmethod
    def _fit_pairs(cls, pairs: Sequence[tuple[Discourse, Discourse]], settings: Any) -> base.Arrays:
        """Each better text is a reference, whose summaries rank by their alignment with it."""
        if settings.metric == "tau":
            raise CoherenceError("tau is not defined for summaries; set metric to ac or ed")
        summaries = defaultdict(list)
        for reference, summary in pairs:
            summaries[reference].append(summary)
        groups = []
        for reference, texts in summaries.items():
            distances = np.array(
                [
                    dissimilarity(align(text, reference), len(reference), settings.metric)
                    for text in texts
                ]
            )
            shares = np.vstack(
                [
                    transition_shares(text, identity(len(text)), settings)
                    for text in (reference, *texts)
                ]
            )
            groups.append(_ranked_differences(shares, distances, settings))
        return fit_ranker(groups, settings)
