"""The light layer over sentence vectors. The same code runs on numpy arrays and torch tensors."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...syntax.encoding import ORDER_SIZE, TOPIC_SIZE, USE_SIZE
from ...syntax.words import content_stem
from ..tables import earliest, ragged

# An order's score adds, for every two sentences at most REACH apart, the pair's output in the
# column for their distance.
DISTANCE_COLUMNS = (0, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4)
REACH = len(DISTANCE_COLUMNS)
N_DISTANCES = DISTANCE_COLUMNS[-1] + 1
# The other outputs for a pair are log odds: that the second sentence comes right after the first,
# that both belong to one text, and that the second's connective is wrong.
FOLLOWS, SAME_TEXT, WRONG_CONNECTIVE = range(N_DISTANCES, N_DISTANCES + 3)
# For one sentence: its score as first, as last and by relative position; then the log odds that
# it can open a text.
FIRST, LAST, LATENESS, OPENS_TEXT = range(4)

_HIDDEN, _PRODUCT, _SHARED, _TOP = 192, 128, 48, 96
SHAPES = {
    "earlier": (ORDER_SIZE, _HIDDEN + _PRODUCT),
    "later": (ORDER_SIZE, _HIDDEN + _PRODUCT),
    "product": (_PRODUCT, _HIDDEN),
    "topics": (TOPIC_SIZE, 4),
    "similarity": (4, _HIDDEN),
    "earlier_use": (USE_SIZE, _SHARED),
    "later_use": (USE_SIZE, _SHARED),
    "use_bias": (_SHARED,),
    "shared": (_SHARED, _HIDDEN),
    "hidden_bias": (_HIDDEN,),
    "top": (_HIDDEN, _TOP),
    "top_bias": (_TOP,),
    "pair": (_TOP, WRONG_CONNECTIVE + 1),
    "pair_bias": (WRONG_CONNECTIVE + 1,),
    "first_use": (USE_SIZE,),
    "single": (ORDER_SIZE, OPENS_TEXT + 1),
    "single_bias": (OPENS_TEXT + 1,),
}


def nearby_pairs(n: int) -> tuple[np.ndarray, np.ndarray]:
    """The terms that rank whole texts: the places of each sentence with itself and with those
    within reach after it, as two rows, and the column of each pair's output that counts."""
    earlier, distance = np.nonzero(np.arange(n)[:, None] + np.arange(REACH + 1) < n)
    return np.stack([earlier, earlier + distance]), np.array([SAME_TEXT, *DISTANCE_COLUMNS])[
        distance
    ]


_PERSONS = {
    form: forms[0]
    for forms in map(
        str.split,
        ("i me my", "we us our", "you your", "he him his", "she her", "it its", "they them their"),
    )
    for form in forms
}


@lru_cache(maxsize=100_000)
def word_key(word: str) -> str | None:
    """What two words must share to count as the same, or None if the word is never counted."""
    return _PERSONS.get(word.lower()) or content_stem(word)


class Links(NamedTuple):
    """One entry for each word that a pair shares: the pair, and the word's row in each sentence."""

    pair: np.ndarray
    earlier: np.ndarray
    later: np.ndarray


class Words(NamedTuple):
    """Each sentence's distinct words that count, each with its row and its number of sentences."""

    sentence: np.ndarray
    key: np.ndarray
    row: np.ndarray
    holders: np.ndarray


class SharedWords:
    """Finds the words that sentences have in common. Rows count words through all sentences."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        ids: dict[str | None, int] = {None: 0}
        keys = np.array([ids.setdefault(word_key(w), len(ids)) for s in sentences for w in s], int)
        owners = np.repeat(np.arange(len(sentences)), [len(s) for s in sentences])
        self._stride = len(ids)
        codes, rows = np.unique(owners * self._stride + keys, return_index=True)
        sentence, key = np.divmod(codes, self._stride)
        holders = np.bincount(key)[key]
        self.distinct = Words(*(column[key > 0] for column in (sentence, key, rows, holders)))
        kept = (key > 0) & (holders > 1)
        self._codes, self._rows = codes[kept], rows[kept]
        self._bounds = np.searchsorted(self._codes, np.arange(len(sentences) + 1) * self._stride)

    def first_uses(self, orders: np.ndarray) -> np.ndarray:
        """For each order and each word that recurs, the row at which the reader first meets it."""
        by_word = np.argsort(self._codes % self._stride, kind="stable")
        return self._rows[by_word][earliest(orders, *np.divmod(self._codes[by_word], self._stride))]

    def links(self, earlier: np.ndarray, later: np.ndarray) -> Links:
        pair, source = ragged(self._bounds[earlier], np.diff(self._bounds)[earlier])
        wanted = self._codes[source] + ((later - earlier) * self._stride)[pair]
        target = np.searchsorted(self._codes, wanted).clip(max=len(self._codes) - 1)
        found = (self._codes[target] == wanted) & (target != source)
        return Links(pair[found], self._rows[source[found]], self._rows[target[found]])


class PairLayer:
    """The outputs for one text, from its sentences' vectors and its words' uses."""

    def __init__(self, weights: Mapping[str, Any], vectors: Any, uses: Any) -> None:
        self._weights, self._uses = weights, uses
        order, self.topics = vectors[:, :ORDER_SIZE], vectors[:, ORDER_SIZE:]
        self._earlier, self._later = order @ weights["earlier"], order @ weights["later"]
        # What an order gains if it makes this the first use of its word
        self.as_first = uses @ weights["first_use"]
        self.singles = order @ weights["single"] + weights["single_bias"]

    def pairs(self, earlier: Any, later: Any, links: Links, pool: Any) -> Any:
        """pool: A sparse matrix that sums each pair's links."""
        w = self._weights
        a, b = self._earlier[earlier], self._later[later]
        uses = (
            self._uses[links.earlier] @ w["earlier_use"] + self._uses[links.later] @ w["later_use"]
        )
        shared = pool @ (uses + w["use_bias"]).clip(min=0)
        hidden = (
            a[:, :_HIDDEN]
            + b[:, :_HIDDEN]
            + (a[:, _HIDDEN:] * b[:, _HIDDEN:]) @ w["product"]
            + (self.topics[earlier] * self.topics[later]) @ w["topics"] @ w["similarity"]
            + (shared / (1 + shared / 4)) @ w["shared"]
            + w["hidden_bias"]
        )
        top = hidden.clip(min=0) @ w["top"] + w["top_bias"]
        return top.clip(min=0) @ w["pair"] + w["pair_bias"]
