"""Arithmetic in which whatever a text leaves undefined is None."""

from collections.abc import Sequence
from statistics import fmean

Indices = dict[str, float | None]


def mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def ratio(count: float, total: float) -> float | None:
    return float(count / total) if total else None
