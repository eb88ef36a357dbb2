"""What the reader's heads are told besides the encoder's states: layout, and shared words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .passage import Opening, Vocabulary

N_SENTENCE_FEATURES, N_PAIR_FEATURES = 16, 7
# A piece counts for nothing up to the first rarity, and in full from the second.
_COMMON, _RARE = 6.0, 10.0
# Pieces that agree in so many letters count as one word, whatever their endings.
_STEM_LETTERS = 5


class Features(NamedTuple):
    """sentences: A row for each sentence. pairs: A row for each sentence with each other."""

    sentences: np.ndarray
    pairs: np.ndarray


class FeatureMaker:
    def __init__(self, vocabulary: Vocabulary) -> None:
        stems: dict[str, int] = {}
        self._stems = np.array(
            [
                stems.setdefault(piece.lower().removesuffix("s")[: 1 + _STEM_LETTERS], k)
                for k, piece in enumerate(vocabulary.pieces)
            ]
        )
        # The pieces are listed commonest first, so a stem weighs what its commonest form does.
        self._weights = np.clip((vocabulary.rarity - _COMMON) / (_RARE - _COMMON), 0.02, 1)

    def _bags(self, pieces: Sequence[list[int]]) -> np.ndarray:
        """For each sentence and each stem of the text, the stem's weight if the sentence has it."""
        stems, columns = np.unique(self._stems[np.concatenate(pieces)], return_inverse=True)
        rows = np.repeat(np.arange(len(pieces)), [len(ids) for ids in pieces])
        bags = np.zeros((len(pieces), len(stems)), np.float32)
        bags[rows, columns] = self._weights[stems][columns]
        return bags

    def __call__(self, pieces: Sequence[list[int]], openings: Sequence[Opening]) -> Features:
        n, bags = len(pieces), self._bags(pieces)
        has, totals = bags > 0, bags.sum(1)
        shared = bags @ has.T.astype(np.float32)
        np.fill_diagonal(shared, 0)
        covered = shared / totals[:, None]
        likeness = np.sqrt(covered * covered.T)
        uses = has.cumsum(0)

        places, kinds = np.arange(n), np.array(openings)
        opens = kinds != Opening.NOTHING
        paragraphs = np.r_[0, opens[1:].cumsum()]
        distance = places[:, None] - places
        is_earlier = distance > 0
        sentences = [
            opens & (places > 0),
            kinds == Opening.ITEM,
            np.r_[opens[1:], True],
            paragraphs == 0,
            paragraphs == paragraphs[-1],
            places == 0,
            places == n - 1,
            (places + 0.5) / n,
            np.log([len(ids) for ids in pieces]) - 3,
            np.r_[0, likeness.diagonal(1)],
            np.r_[likeness.diagonal(1), 0],
            (likeness * is_earlier).max(1),
            (covered * is_earlier).max(1),
            (likeness * is_earlier.T).max(1),
            (bags * (uses > 1)).sum(1) / totals,
            (bags * (uses[-1] > 1)).sum(1) / totals,
        ]
        pairs = [
            likeness,
            covered,
            distance == 0,
            distance == 1,
            np.log1p(np.abs(distance).clip(max=30)) / 3,
            paragraphs[:, None] == paragraphs,
            np.broadcast_to(paragraphs == 0, (n, n)),
        ]
        return Features(
            np.stack(sentences, -1, dtype=np.float32), np.stack(pairs, -1, dtype=np.float32)
        )
