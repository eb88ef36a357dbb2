"""How two mentions compare: in what no order changes, and in where an order puts them.

Each comparison is an index into a row of weights that the later mention's own network output
supplies, so a pronoun and a name can weigh the same fact differently.
"""

from typing import NamedTuple

import numpy as np

from .resolver_features import N_CLASSES, Traits

# Two mentions share no content word, some word, or their head.
N_OVERLAPS, _SAME_HEAD = 3, 2
_DISTANCES = np.array([0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 36, 64, 128, 256])
_BUCKETS = _DISTANCES.searchsorted(np.arange(_DISTANCES[-1] + 2))
N_BUCKETS = len(_DISTANCES) + 1
_MOST_RIVALS = 4

_FIXED_SIZES = (N_CLASSES * N_OVERLAPS, 16, 8, 16, 16, 16, 24)
N_FIXED = sum(_FIXED_SIZES)
# After those come three tables by overlap and bucket, for the three distances of `Places`.
N_CODES = N_FIXED + 3 * N_OVERLAPS * N_BUCKETS


class Places(NamedTuple):
    """For each order and mention: how many mentions, sentences and uses of its head come first."""

    mention: np.ndarray
    sentence: np.ndarray
    head: np.ndarray


def places(traits: Traits, orders: np.ndarray) -> Places:
    sizes = np.bincount(traits.sentence, minlength=orders.shape[1])
    positions, rows = np.argsort(orders, 1), np.arange(len(orders))[:, None]
    new_starts = (sizes[orders].cumsum(1) - sizes[orders])[rows, positions]
    shifts = new_starts - (sizes.cumsum() - sizes)
    mention = shifts[:, traits.sentence] + np.arange(len(traits.sentence))
    # Only differences within a head matter, so the mentions of other heads may be counted too.
    by_head = np.argsort(traits.head * len(traits.head) + mention, 1)
    head = np.empty_like(by_head)
    head[rows, by_head] = np.arange(len(traits.head))
    return Places(mention, positions[:, traits.sentence], head)


def _code(*parts: tuple[np.ndarray, int]) -> np.ndarray:
    """Small numbers, each with how many values it can have, as the digits of one."""
    code = np.zeros((), np.uint8)
    for digit, size in parts:
        code = code * np.uint8(size) + digit.astype(np.uint8, copy=False)
    return np.asarray(code)


def _within(a: np.ndarray, b: np.ndarray) -> tuple[tuple[np.ndarray, int], ...]:
    """Of two sets: whether the first is within the second, and the second within the first."""
    common = a & b
    return (common == a, 2), (common == b, 2)


def fixed_codes(later: Traits, earlier: Traits) -> tuple[list[np.ndarray], np.ndarray]:
    """For each comparison a matrix of indices, a row for each later mention; then the overlaps."""
    a = Traits(*(column[:, None] for column in later))
    b = Traits(*(column[None] for column in earlier))
    same_head = a.head == b.head
    overlap = np.where(same_head, np.uint8(_SAME_HEAD), (a.content & b.content) != 0)
    is_acronym = (a.initials == b.head) | (a.head == b.initials)
    match = np.where(a.text == b.text, np.uint8(3), np.where(same_head, np.uint8(2), is_acronym))
    # In one sentence: 1 to 4 by the words between them, or 5 if the earlier holds the later.
    layout = np.zeros(same_head.shape, np.uint8)
    i, j = np.nonzero(a.sentence == b.sentence)
    gaps = (later.start[i] - earlier.end[j]).clip(0, 3)
    layout[i, j] = 1 + np.where(earlier.end[j] >= later.end[i], 4, gaps)
    codes = (
        _code((b.kind, N_CLASSES), (overlap, N_OVERLAPS)),
        _code((b.denotes, 4), (b.plural, 2), (same_head, 2)),
        _code((a.quoted, 2), (b.quoted, 2), (a.role == b.role, 2)),
        _code((match, 4), *_within(a.modifiers, b.modifiers)),
        _code(
            *_within(a.content, b.content),
            ((a.own & b.content) != 0, 2),
            ((b.own & a.content) != 0, 2),
        ),
        _code(
            *_within(a.names, b.names),
            ((a.names & b.names) != 0, 2),
            ((a.names != 0) & (b.names != 0), 2),
        ),
        _code((layout, 6), (b.role, 4)),
    )
    offsets = np.cumsum([0, *_FIXED_SIZES[:-1]]).astype(np.uint8)
    return [code + offset for code, offset in zip(codes, offsets, strict=True)], overlap


def distance_buckets(distances: Places, overlap: np.ndarray) -> list[np.ndarray]:
    """Each pair's bucket in each of the three tables."""
    rivals = distances.head.clip(0, _MOST_RIVALS) * (overlap == _SAME_HEAD)
    return [*(_BUCKETS.take(each, mode="clip") for each in distances[:2]), rivals]
