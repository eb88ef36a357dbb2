"""The order of a text's sentences that a model scores highest."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from ..errors import CoherenceError
from .base import TIE, Scorer
from .orders import identity, insertions

MAX_SENTENCES = 300
_MAX_ENUMERATED = 8
_MAX_BY_SUBSETS = 16
_TEMPERATURES = (1.0, 0.01)
_PROPOSALS = 64

# Told the step, the temperature, the score and the order at each new optimum.
Trace = Callable[[int, float, float, np.ndarray], None]


def moves(n: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Rearrangements of positions: half swap two sentences, half swap two neighbouring blocks."""
    places = np.arange(n)
    a, b, c = np.sort(rng.random((count, n + 1)).argpartition(2)[:, :3]).T[:, :, None]
    blocks = np.where((places < a) | (places >= c), places, a + (places - a + b - a) % (c - a))
    swaps = np.where(places == a, c - 1, np.where(places == c - 1, a, places))
    return np.where(rng.random((count, 1)) < 0.5, swaps, blocks)


def anneal(
    scorer: Scorer,
    start: np.ndarray,
    rng: np.random.Generator,
    steps_per_sentence: int = 1000,
    trace: Trace | None = None,
) -> np.ndarray:
    """Simulated annealing with geometric cooling; returns the best order seen.

    Proposals are scored in batches, and those after the first accepted one are thrown away, which
    is the same process as trying them one by one.
    """
    steps = steps_per_sentence * scorer.n
    temperatures = np.geomspace(*_TEMPERATURES, steps)
    allowances = temperatures * np.log(rng.random(steps))
    repertoire = moves(scorer.n, min(steps, 4096) + _PROPOSALS, rng)
    scorer.expect(steps)
    best = order = start
    best_score = score = scorer(start[None])[0]
    step, width = 0, 4
    while step < steps:
        limits = allowances[step : step + width]
        proposals = order[repertoire[rng.integers(len(repertoire), size=len(limits))]]
        scores = scorer.score(proposals)
        accepted = np.flatnonzero(scores - score > limits)
        tried = accepted[0] + 1 if len(accepted) else len(limits)
        step, width = step + tried, min(_PROPOSALS * 4, 4 + width // 2 + 2 * tried)
        if len(accepted):
            order, score = proposals[tried - 1], scores[tried - 1]
            if score > best_score + TIE:
                best, best_score = order, score
                if trace:
                    trace(step, temperatures[step - 1], score, order)
    return best


def climb(scorer: Scorer, rng: np.random.Generator) -> np.ndarray:
    """From the text's own order, take the best move, or a reversal, until none helps."""
    n = scorer.n
    repertoire = np.vstack(
        [
            identity(n),
            identity(n)[:, ::-1],
            *(insertions(n, k) for k in range(n)),
            moves(n, 8 * n, rng),
        ]
    )
    repertoire = repertoire[np.sort(np.unique(repertoire, axis=0, return_index=True)[1])]
    order = np.arange(n)
    while (scores := scorer(order[repertoire])).max() > scores[0] + TIE:
        order = order[repertoire[scores.argmax()]]
    return order


def _best_path(table: np.ndarray) -> np.ndarray:
    """Held-Karp: the best path through all sentences that starts and ends at the text's edge."""
    n = len(table) - 1
    subsets, bits = np.arange(1 << n), 1 << np.arange(n)
    sizes = ((subsets[:, None] & bits) > 0).sum(1)
    best = np.full((1 << n, n), -np.inf)
    best[bits, np.arange(n)] = table[n, :n]
    for size in range(2, n + 1):
        layer = subsets[sizes == size]
        for last in range(n):
            held = layer[layer & bits[last] > 0]
            best[held, last] = (best[held ^ bits[last]] + table[:n, last]).max(1)
    path, remaining = [n], (1 << n) - 1
    while remaining:
        path.append(int((best[remaining] + table[:n, path[-1]]).argmax()))
        remaining ^= 1 << path[-1]
    return np.array(path[:0:-1])


def is_exact(scorer: Scorer) -> bool:
    return scorer.n <= (_MAX_BY_SUBSETS if scorer.pairs else _MAX_ENUMERATED)


def best_order(
    scorer: Scorer,
    rng: np.random.Generator,
    steps_per_sentence: int = 1000,
    trace: Trace | None = None,
) -> np.ndarray:
    """The best order if `is_exact`, otherwise the best found. Ties never favour the original."""
    n = scorer.n
    if n > MAX_SENTENCES:
        raise CoherenceError(
            f"ordering takes documents of up to {MAX_SENTENCES} sentences, not {n}"
        )
    start = rng.permutation(n)
    if not is_exact(scorer):
        return anneal(scorer, start, rng, steps_per_sentence, trace)
    if scorer.pairs:
        relabelled = np.r_[start, n]
        return start[_best_path(scorer.pairs()[np.ix_(relabelled, relabelled)])]
    orders = np.array(list(permutations(start)), int)
    scores = scorer(orders)
    return orders[rng.choice(np.flatnonzero(scores >= scores.max() - TIE))]
