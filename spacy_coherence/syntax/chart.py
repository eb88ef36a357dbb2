"""From span scores to the best tree (after Kitaev and Klein, 2018)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .trees import Bracket

SPAN_SIZE = 96
LABEL_SIZE = 128
# The columns of an encoder's output for each gap between words; the tag scores come last.
OPENS = slice(0, SPAN_SIZE)
CLOSES = slice(OPENS.stop, OPENS.stop + SPAN_SIZE)
LABEL_OPENS = slice(CLOSES.stop, CLOSES.stop + LABEL_SIZE)
LABEL_CLOSES = slice(LABEL_OPENS.stop, LABEL_OPENS.stop + LABEL_SIZE)
TAGS = slice(LABEL_CLOSES.stop, None)
# Only spans whose cheap bilinear score passes this reach the label classifier.
CANDIDATE_SCORE = -3.0


@lru_cache(maxsize=512)
def _not_spans(n_fences: int) -> np.ndarray:
    return np.tril(np.full((n_fences, n_fences), -np.inf, np.float32))


def best_brackets(starts: np.ndarray, ends: np.ndarray, scores: np.ndarray) -> list[int]:
    """Indices of the heaviest set of spans in which no two cross; every score is positive."""
    crosses = (starts[:, None] < starts) & (starts < ends[:, None]) & (ends[:, None] < ends)
    if not crosses.any():
        return list(range(len(starts)))
    contested = crosses.any(0) | crosses.any(1)
    chosen: list[int] = np.flatnonzero(~contested).tolist()
    # CKY, over only the spans that compete and the points at which they start or end.
    rivals = np.flatnonzero(contested)
    points, places = np.unique([starts[rivals], ends[rivals]], return_inverse=True)
    left, right = places.reshape(2, -1)
    size = len(points)
    best, split = np.zeros((size, size)), np.zeros((size, size), int)
    span_at = np.full((size, size), -1)
    best[left, right], span_at[left, right] = scores[rivals], rivals
    for width in range(2, size):
        i = np.arange(size - width)
        middles = i[:, None] + np.arange(1, width)
        totals = best[i[:, None], middles] + best[middles, i[:, None] + width]
        best[i, i + width] += totals.max(1)
        split[i, i + width] = i + 1 + totals.argmax(1)
    stack = [(0, size - 1)]
    while stack:
        start, end = stack.pop()
        if span_at[start, end] >= 0:
            chosen.append(int(span_at[start, end]))
        if end - start > 1:
            stack += [(start, split[start, end]), (split[start, end], end)]
    return chosen


@dataclass(frozen=True)
class ChartDecoder:
    """Reads tags and brackets off an encoder's output. Label 0 means "not a phrase"."""

    tags: Sequence[str]
    labels: Sequence[Sequence[str]]
    label_weights: np.ndarray
    label_bias: np.ndarray

    def __call__(self, fences: np.ndarray) -> tuple[list[str], list[Bracket]]:
        """fences: one row for each gap of a sentence, its two ends included."""
        n = len(fences) - 1
        spans = fences[:, OPENS] @ fences[:, CLOSES].T + _not_spans(n + 1)
        spans[0, n] = 100.0  # A sentence is always one phrase.
        starts, ends = np.nonzero(spans > CANDIDATE_SCORE)
        hidden = np.maximum(fences[starts, LABEL_OPENS] + fences[ends, LABEL_CLOSES], 0)
        logits = hidden @ self.label_weights + self.label_bias
        scores = spans[starts, ends] + logits[:, 1:].max(1) - logits[:, 0]
        kept = scores > 0
        starts, ends, labels = starts[kept], ends[kept], logits[kept, 1:].argmax(1) + 1
        found = list(zip(starts.tolist(), ends.tolist(), labels.tolist(), strict=True))
        chosen = (found[k] for k in best_brackets(starts, ends, scores[kept]))
        return (
            [self.tags[tag] for tag in fences[:-1, TAGS].argmax(1).tolist()],
            [(start, end, self.labels[label]) for start, end, label in chosen],
        )
