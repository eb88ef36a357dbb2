"""How well scores agree with people's ratings."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import CoherenceError

_MEASURES = ("spearman", "kendall", "pairwise_accuracy", "spearman_partial")


def interval(
    count: int, statistic: Callable[[np.ndarray], Any], resamples: int = 1000, seed: int = 0
) -> np.ndarray:
    """The 95% percentile bootstrap interval; `statistic` gets the indices of a resample."""
    rng = np.random.default_rng(seed)
    values = [statistic(rng.integers(count, size=count)) for _ in range(resamples)]
    return np.asarray(np.nanpercentile(values, [2.5, 97.5], 0))


def _tied_pairs(values: np.ndarray) -> int:
    counts = np.unique(values, return_counts=True)[1]
    return int((counts * (counts - 1) // 2).sum())


def measures(scores: np.ndarray, ratings: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The values of `_MEASURES`; NaN where people rated every text alike.

    Pairwise accuracy is over the pairs that people rated differently, and a tie earns half. The
    partial correlation holds the texts' lengths constant.
    """
    from scipy import stats

    if np.ptp(ratings) == 0:
        return np.full(len(_MEASURES), np.nan)
    if np.ptp(scores) == 0:
        return np.array([0, 0, 0.5, 0])
    tau = stats.kendalltau(scores, ratings).statistic
    pairs = len(scores) * (len(scores) - 1) // 2
    accuracy = 0.5 + tau / 2 * np.sqrt(
        (pairs - _tied_pairs(scores)) / (pairs - _tied_pairs(ratings))
    )
    ranks = stats.rankdata([scores, ratings, lengths], axis=1)
    ranks -= ranks.mean(1, keepdims=True)
    rest = ranks[:2] - np.outer(ranks[:2] @ ranks[2], ranks[2]) / max(ranks[2] @ ranks[2], 1e-9)
    spread = np.linalg.norm(rest, axis=1)
    partial = rest[0] @ rest[1] / spread.prod() if spread.min() > 1e-6 else 0
    return np.array([np.corrcoef(ranks[:2])[0, 1], tau, accuracy, partial])


def figure_table(names: Sequence[str], values: np.ndarray, bounds: np.ndarray) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for name, value, limits in zip(names, values.tolist(), bounds.T.tolist(), strict=True):
        table[name], table[f"{name}_interval"] = value, limits
    return table


def group_rows(names: Sequence[Hashable]) -> list[np.ndarray]:
    """For each name, in order of first use, the indices that have it."""
    members: dict[Hashable, list[int]] = {}
    for k, name in enumerate(names):
        members.setdefault(name, []).append(k)
    return [np.array(rows) for rows in members.values()]


def with_median(scores: Sequence[float | None]) -> np.ndarray:
    """An unscored text takes the median of the others."""
    known = [score for score in scores if score is not None]
    median = np.median(known) if known else 0.0
    return np.array([median if score is None else score for score in scores], float)


def agreement(
    scores: Mapping[str, Sequence[float | None]],
    ratings: Sequence[float],
    lengths: Sequence[int],
    groups: Sequence[Hashable] | None = None,
    resamples: int = 1000,
) -> dict[str, Any]:
    """Each score's agreement over all texts and, given groups, its mean within them.

    Intervals resample the groups if there are any, since their texts are not independent.
    """
    rated, sizes = np.array(ratings, float), np.array(lengths, float)
    if len(rated) < 3 or np.ptp(rated) == 0:
        raise CoherenceError("agreement needs at least three texts, and ratings that differ")
    members = group_rows(groups or ())
    varied = [rows for rows in members if np.ptp(rated[rows])]
    if members and not varied:
        raise CoherenceError("no group holds two texts with different ratings")

    def compare(column: Sequence[float | None]) -> dict[str, Any]:
        values = with_median(column)

        def over(rows: np.ndarray) -> np.ndarray:
            return measures(values[rows], rated[rows], sizes[rows])

        if len(members) > 1:
            bounds = interval(
                len(members),
                lambda picked: over(np.hstack([members[k] for k in picked])),
                resamples,
            )
        else:
            bounds = interval(len(rated), over, resamples)
        result = {
            "unscored": list(column).count(None),
            "overall": figure_table(_MEASURES, over(np.arange(len(rated))), bounds),
        }
        if varied:
            within = np.array([over(rows) for rows in varied])
            bounds = interval(len(within), lambda picked: within[picked].mean(0), resamples)
            result["within_groups"] = figure_table(_MEASURES, within.mean(0), bounds)
        return result

    columns = {**scores, "word_count": sizes.tolist()}
    return {
        "texts": len(rated),
        "groups": len(varied),
        "scores": {name: compare(c) for name, c in columns.items()},
    }
