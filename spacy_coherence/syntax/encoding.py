"""What the encoder's one pass says about a sentence besides its tree."""

from typing import NamedTuple

import numpy as np

ORDER_SIZE = 256
TOPIC_SIZE = 128
VECTOR_SIZE = ORDER_SIZE + TOPIC_SIZE
USE_SIZE = 16
# The columns of `Encoding.marks`.
IS_FIRST, IS_KNOWN = 0, 1
MISSING_STOP, GARBLED = USE_SIZE, USE_SIZE + 1
MARK_SIZE = USE_SIZE + 2


class Encoding(NamedTuple):
    """Half-precision arrays, so that a stored copy gives the same scores as a fresh one.

    vector: What places the sentence in a text, then a unit vector for what it is about.
    marks: A row for each word. The first columns say how it is used, beginning with the log odds
        that this is the first of its uses and that the reader has met it already. The last two are
        the log odds that a full stop is missing before it, and that the wording breaks there.
    states: A row for each word, if a `Tap` asked for them. They are not stored.
    """

    vector: np.ndarray
    marks: np.ndarray
    states: np.ndarray | None = None

    def to_bytes(self) -> bytes:
        return self.vector.astype("<f2").tobytes() + self.marks.astype("<f2").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Encoding":
        values = np.frombuffer(data, "<f2")
        return cls(values[:VECTOR_SIZE], values[VECTOR_SIZE:].reshape(-1, MARK_SIZE))
