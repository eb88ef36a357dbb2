"""What the neural model makes of one text: the layer's outputs, and the score of any order."""

from functools import cached_property
from itertools import accumulate

import numpy as np

from ...entities.discourse import Discourse
from ...syntax.encoding import IS_FIRST, IS_KNOWN, MARK_SIZE, USE_SIZE, VECTOR_SIZE
from ..base import Arrays, Scorer
from ..tables import PairTable, group_starts
from . import pair_layer as layer

# An order's score is a blend of terms, weighted on held-out texts. The terms: each of a sentence's
# traits when it is first, when last, and by how late it stands; three for the first use of each
# word; one for each distance between two sentences; and how well neighbours follow each other.
_N_TRAITS = 10
_ENDS = list(accumulate([3 * _N_TRAITS, 3, layer.N_DISTANCES, 1], initial=0))
_CUTS = list(map(slice, _ENDS, _ENDS[1:]))
# The blend that the layer itself is trained under.
PLAIN_BLEND = np.r_[np.eye(3, _N_TRAITS).ravel(), 1, 0, 0, np.ones(layer.N_DISTANCES), 0]


class _Pool:
    """Sums rows by their rising owners, as a sparse matrix would, without scipy's slow import."""

    def __init__(self, owners: np.ndarray, size: int) -> None:
        self._owners, self._size = owners, size

    def __matmul__(self, rows: np.ndarray) -> np.ndarray:
        sums = np.zeros((self._size, rows.shape[1]))
        if len(rows):
            starts = group_starts(self._owners)
            sums[self._owners[starts]] = np.add.reduceat(rows, starts)
        return sums


class Reading:
    """In double precision, so that equal orders tie.

    singles: The layer's outputs for each sentence. topics: Its unit vector.
    marks: The encoder's row for each word. pairs: The outputs for an earlier and a later sentence.
    """

    def __init__(self, weights: Arrays, discourse: Discourse) -> None:
        encodings = [s.encoding for s in discourse.sentences if s.encoding]
        self.n = n = len(discourse)
        vectors = np.array([e.vector for e in encodings], float).reshape(n, VECTOR_SIZE)
        self.marks = np.vstack([np.zeros((0, MARK_SIZE)), *(e.marks for e in encodings)])
        text = layer.PairLayer(weights, vectors, self.marks[:, :USE_SIZE])
        self._sentences = [sentence.words for sentence in discourse.sentences]
        self.shared = shared = layer.SharedWords(self._sentences)

        def compute(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
            links = shared.links(earlier, later)
            return text.pairs(earlier, later, links, _Pool(links.pair, len(earlier)))

        self.singles, self.topics, self.pairs = text.singles, text.topics, PairTable(n, n, compute)
        self._uses = np.column_stack([text.as_first, self.marks[:, [IS_FIRST, IS_KNOWN]]])

    @cached_property
    def _traits(self) -> np.ndarray:
        """The layer sees two sentences at most. These add how each stands to the whole text."""
        words = self.shared.distinct
        sizes = np.bincount(words.sentence, minlength=self.n)
        recurring = np.bincount(words.sentence, words.holders > 1, self.n)
        columns = [
            self.singles,
            5 * self.topics @ self.topics.sum(0) / max(self.n, 1),
            np.log([len(sentence) for sentence in self._sentences]),
            np.log1p(
                [len([word for word in each[1:] if word[0].isupper()]) for each in self._sentences]
            ),
            np.log1p(recurring),
            np.log1p(np.bincount(words.sentence, (words.holders - 1) * 4 / max(self.n, 1), self.n)),
            np.bincount(words.sentence, self.marks[words.row, IS_KNOWN], self.n)
            / np.maximum(sizes, 1),
        ]
        return np.column_stack(columns)

    def scorer(self, blend: np.ndarray) -> Scorer:
        by_place, by_use, by_distance, (by_following,) = (blend[cut] for cut in _CUTS)
        first, last, lateness = by_place.reshape(3, -1) @ self._traits.T
        as_first, slope = self._uses @ by_use, np.linspace(-1, 1, self.n)

        def score(orders: np.ndarray) -> np.ndarray:
            total = first[orders[:, 0]] + last[orders[:, -1]] + lateness.take(orders) @ slope
            total += as_first.take(self.shared.first_uses(orders)).sum(1)
            total += by_following * self.pairs(orders[:, :-1], orders[:, 1:], layer.FOLLOWS).sum(1)
            for distance, column in enumerate(layer.DISTANCE_COLUMNS[: self.n - 1], 1):
                total += by_distance[column] * self.pairs(
                    orders[:, :-distance], orders[:, distance:], column
                ).sum(1)
            return total

        return Scorer(self.n, self.n, score)
