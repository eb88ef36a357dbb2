"""Word vectors, copied from a spaCy pipeline so that a saved model does not depend on it."""

import zlib
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from pydantic import Field

from ...errors import CoherenceError
from ..base import Arrays, Settings

_LONGEST_WORD = 24
_SPARE_ROWS = 2000


class VectorSettings(Settings):
    vectors: str = Field(
        "en_core_web_lg", description="A spaCy pipeline with word vectors: its name or folder"
    )
    extra_words: int = Field(
        50_000, ge=0, description="Its words to keep besides the training texts'"
    )


def _vocab(source: str) -> Any:
    import spacy

    try:
        vocab = spacy.load(source, enable=[]).vocab
    except OSError:
        raise CoherenceError(
            f"word vectors are needed, and the spaCy pipeline {source!r} is not installed. Run "
            "`python -m spacy download en_core_web_lg`, or name another in the setting `vectors`"
        ) from None
    if not vocab.vectors.size:
        raise CoherenceError(
            f"the spaCy pipeline {source!r} has no word vectors; en_core_web_md and "
            "en_core_web_lg do"
        )
    return vocab


def copy_vectors(words: Iterable[str], settings: Any) -> Arrays:
    """`words`, commonest first, and their `vectors`: whitened, so that shared words stand out.

    Random rows follow, for words without a vector: a rare name can then still be seen to recur.
    """
    from sklearn.decomposition import PCA

    vocab = _vocab(settings.vectors)
    wanted = [form for word, _ in Counter(words).most_common() for form in (word, word.lower())]
    wanted += [
        vocab.strings[key]
        for key in islice(vocab.vectors.keys(), settings.extra_words)
        if key in vocab.strings
    ]
    kept = [
        word
        for word in dict.fromkeys(wanted)
        if 0 < len(word) <= _LONGEST_WORD and vocab.has_vector(word)
    ]
    if len(kept) < 2:
        raise CoherenceError(
            f"the spaCy pipeline {settings.vectors!r} has no vectors for these texts' words"
        )
    table = np.array([vocab.get_vector(word) for word in kept], np.float32)
    whitened = PCA(whiten=True, svd_solver="covariance_eigh").fit_transform(unit_variance(table))
    spare = np.random.default_rng(0).standard_normal((_SPARE_ROWS, whitened.shape[1]))
    return {
        "words": np.array(kept),
        "vectors": unit_variance(np.vstack([whitened, spare])).astype(np.float16),
    }


def unit_variance(rows: np.ndarray) -> np.ndarray:
    return np.asarray(rows / np.sqrt((rows**2).mean(1, keepdims=True) + 1e-8))


class WordRows:
    """Each word's row among the vectors, or its lower-case form's."""

    def __init__(self, arrays: Arrays) -> None:
        self._rows = {word: k for k, word in enumerate(arrays["words"].tolist())}

    def _row(self, word: str) -> int:
        row = self._rows.get(word, self._rows.get(word.lower()))
        return (
            len(self._rows) + zlib.crc32(word.lower().encode(errors="replace")) % _SPARE_ROWS
            if row is None
            else row
        )

    def __call__(self, words: Iterable[str]) -> np.ndarray:
        return np.array([self._row(word) for word in words], int)
