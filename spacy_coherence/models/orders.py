"""Sets of sentence orders, as B-by-n integer arrays."""

import numpy as np


def identity(n: int) -> np.ndarray:
    return np.arange(n)[None]


def insertions(n: int, k: int) -> np.ndarray:
    """Row p has sentence k at position p, and the others in their own order."""
    places = np.arange(n)
    others = places - (places > places[:, None])
    orders = others + (others >= k)
    orders[places, places] = k
    return orders


def shuffles(
    n: int, count: int, rng: np.random.Generator, keep_identity: bool = False
) -> np.ndarray:
    """Uniform permutations of at least two sentences, drawn with replacement."""
    orders = rng.permuted(np.tile(np.arange(n), (count, 1)), axis=1)
    while not keep_identity and (same := (orders == np.arange(n)).all(1)).any():
        orders[same] = rng.permuted(orders[same], axis=1)
    return orders


def near_swaps(n: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Orders other than the identity, made by 1 to n swaps, each weighted by 2^-distance."""
    distances = np.arange(1, min(n, 40))
    chances = (n - distances) * 0.5**distances
    orders: list[np.ndarray] = []
    while len(orders) < count:
        order = np.arange(n)
        for distance in rng.choice(distances, rng.integers(1, n + 1), p=chances / chances.sum()):
            i = rng.integers(n - distance)
            order[[i, i + distance]] = order[[i + distance, i]]
        orders += [order] * bool((order != np.arange(n)).any())
    return np.array(orders)


def kendall_tau(order: np.ndarray) -> float:
    """1 for the identity and -1 for its reversal."""
    n = len(order)
    return float(1 - 4 * np.triu(order[:, None] > order).sum() / (n * (n - 1)))
