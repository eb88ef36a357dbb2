"""How near in topic the parts of a text are, by the encoder's vectors."""

from collections.abc import Sequence

import numpy as np

from ...entities.discourse import ParsedSentence
from ...syntax.encoding import ORDER_SIZE, TOPIC_SIZE
from .values import Indices, mean


def topics_of(sentences: Sequence[ParsedSentence]) -> np.ndarray:
    vectors = [sentence.encoding.vector[ORDER_SIZE:] for sentence in sentences if sentence.encoding]
    return np.array(vectors, float).reshape(-1, TOPIC_SIZE)


def cosines(a: np.ndarray, b: np.ndarray) -> list[float]:
    """Row by row."""
    lengths = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
    return list((a * b).sum(1) / lengths.clip(1e-9))


def similarity(topics: np.ndarray, paragraphs: Sequence[Sequence[int]]) -> Indices:
    sums = np.array([topics[list(p)].sum(0) for p in paragraphs]).reshape(-1, TOPIC_SIZE)
    series = {
        "similarity_sentences": cosines(topics[:-1], topics[1:]),
        "similarity_paragraphs": cosines(sums[:-1], sums[1:]),
        "givenness_semantic": cosines(topics.cumsum(0)[:-1], topics[1:]),
    }
    found: Indices = {}
    for name, values in series.items():
        found[name] = mean(values)
        found[f"{name}_sd"] = float(np.std(values)) if values else None
    return found
