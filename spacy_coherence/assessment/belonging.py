"""Does each sentence belong where it stands? A small classifier over its ties to its neighbours."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ..entities.discourse import ParsedSentence
from ..models.neural import pair_layer as layer
from ..models.neural.reading import Reading
from ..syntax.trees import PROPER_NOUNS
from ..syntax.words import content_stems

# The classes: the sentence belongs; it is from another text; another text starts with it.
BELONGS, OFF_TOPIC, JUMP = range(3)
_NEAR, _FAR = 5, 16


def _masked_mean(values: np.ndarray, mask: np.ndarray) -> np.ndarray:
    return np.asarray((values * mask).sum(1) / mask.sum(1).clip(1))


def _masked_max(values: np.ndarray, mask: np.ndarray) -> np.ndarray:
    return np.where(mask.any(1), np.where(mask, values, -np.inf).max(1), 0)


def _cosine(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.asarray((a * b).sum(1) / np.sqrt((a * a).sum(1) * (b * b).sum(1)).clip(1e-9))


def _shared_words(sentences: Sequence[ParsedSentence]) -> np.ndarray:
    """For each sentence: its content words and its names, and how many of each recur nearby."""
    stems = [set(content_stems(s.words)) for s in sentences]
    window = Counter(word for bag in stems[:_FAR] for word in bag)
    rows = []
    for i, (sentence, bag) in enumerate(zip(sentences, stems, strict=True)):
        window.update(stems[i + _FAR] if i + _FAR < len(stems) else ())
        names = set(
            content_stems(
                [
                    w
                    for w, tag in zip(sentence.words, sentence.tags, strict=True)
                    if tag in PROPER_NOUNS
                ]
            )
        )
        rows.append(
            [
                len(bag),
                sum(window[w] > 1 for w in bag),
                len(names),
                sum(window[w] > 1 for w in names),
            ]
        )
        window.subtract(stems[i - _FAR] if i >= _FAR else ())
    return np.array(rows, float)


def features(reading: Reading, sentences: Sequence[ParsedSentence]) -> np.ndarray:
    """A row for each sentence of a text that has at least two."""
    n, topics = reading.n, reading.topics
    own = np.arange(n)[:, None]
    sums = np.vstack([np.zeros_like(topics[:1]), topics.cumsum(0, float)])

    def total(first: int, last: int) -> np.ndarray:
        return np.asarray(
            sums[(own[:, 0] + last + 1).clip(0, n)] - sums[(own[:, 0] + first).clip(0, n)]
        )

    columns = []
    for sign in (-1, 1):
        others = own + sign * np.arange(1, _NEAR + 1)
        exists, others = (others >= 0) & (others < n), others.clip(0, n - 1)
        outputs = (
            reading.pairs(np.minimum(own, others), np.maximum(own, others)) * exists[..., None]
        )
        same, follows = outputs[..., layer.SAME_TEXT], outputs[..., layer.FOLLOWS]
        cosines = np.einsum("nd,nkd->nk", topics, topics[others]) * exists
        columns += [
            exists[:, 0],
            exists[:, 1],
            exists.mean(1),
            *same[:, :2].T,
            *follows[:, :2].T,
            cosines[:, 0],
        ]
        columns += [
            _masked_max(same, exists),
            _masked_mean(same, exists),
            _masked_max(follows, exists),
            _masked_max(cosines, exists),
        ]
        columns += [
            _cosine(topics, total(*sorted([sign, sign * reach]))) for reach in (_NEAR, _FAR)
        ]

    before, after = own - np.array([1, 1, 2, 2]), own + np.array([1, 2, 1, 2])
    spans = (before >= 0) & (after < n)
    bridge = reading.pairs(before.clip(0), after.clip(max=n - 1)) * spans[..., None]
    columns += [
        bridge[:, 0, layer.FOLLOWS],
        bridge[:, 0, layer.SAME_TEXT],
        _masked_mean(bridge[..., layer.SAME_TEXT], spans),
    ]
    columns += [
        _cosine(total(-_NEAR, -1), total(1, _NEAR)),
        _cosine(total(-_FAR, -1), total(1, _FAR)),
    ]

    words = _shared_words(sentences)
    central = np.c_[_cosine(topics, total(-_FAR, _FAR) - topics), words[:, 1] / words[:, 0].clip(1)]
    nearby = own + np.r_[-_NEAR:0, 1 : _NEAR + 1]
    usual = [
        _masked_mean(column[nearby.clip(0, n - 1)], (nearby >= 0) & (nearby < n))
        for column in central.T
    ]
    columns += [*central.T, *usual, *np.log1p(words).T, reading.singles[:, layer.OPENS_TEXT]]
    return np.transpose(columns)


def classify(
    weights: Mapping[str, np.ndarray], reading: Reading, sentences: Sequence[ParsedSentence]
) -> np.ndarray:
    """For each sentence, each class's probability."""
    if len(sentences) < 2:
        return np.eye(1, 3)
    rows = features(reading, sentences)
    hidden = np.maximum(rows @ weights["belonging_hidden"] + weights["belonging_hidden_bias"], 0)
    logits = hidden @ weights["belonging_output"] + weights["belonging_output_bias"]
    return np.asarray(np.exp(logits - np.logaddexp.reduce(logits, 1, keepdims=True)))
