"""Can a model put each sentence back where it was taken from?"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..errors import CoherenceError
from ..models.base import TIE, Scorer

MAX_SENTENCES = 500


class Insertions(NamedTuple):
    """For each sentence of a text, averaged over tied best positions."""

    perfect: np.ndarray
    positional: np.ndarray


def insertion_scores(scorer: Scorer) -> np.ndarray:
    """A row for each sentence: the text's score with that sentence at each position."""
    if scorer.n > MAX_SENTENCES:
        raise CoherenceError(
            f"insertion takes documents of up to {MAX_SENTENCES} sentences, not {scorer.n}"
        )
    return scorer.inserted(np.arange(scorer.n))


def positional_scores(n: int) -> np.ndarray:
    """For sentence k put at position p: 1 if right, and 0 on average for a random guess."""
    distances = abs(np.arange(n) - np.arange(n)[:, None])
    return 1 - distances / distances.mean(1, keepdims=True)


def judge(scores: np.ndarray) -> Insertions:
    best = scores >= scores.max(1, keepdims=True) - TIE
    chances = best / best.sum(1, keepdims=True)
    return Insertions(chances.diagonal(), (chances * positional_scores(len(scores))).sum(1))


def summarise(documents: Iterable[Insertions]) -> dict[str, float]:
    results = list(documents)
    if not results:
        raise CoherenceError("there is nothing to insert: a document needs at least two sentences")
    perfect, positional = zip(*results, strict=True)
    return {
        "perfect_by_document": float(np.mean([each.mean() for each in perfect])),
        "perfect_by_sentence": float(np.concatenate(perfect).mean()),
        "positional": float(np.mean([each.mean() for each in positional])),
        "positional_by_sentence": float(np.concatenate(positional).mean()),
        "documents": len(results),
        "sentences": sum(map(len, perfect)),
    }
