"""What the networks over sentence vectors share."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...entities.discourse import Discourse, ParsedSentence
from .. import base
from ..tables import ragged
from .backend import Backend
from .network import Network
from .vectors import WordRows, copy_vectors

MAX_WORDS = 200  # Of one sentence; only a run-on has more.
_SENTENCES_AT_ONCE = 256

# From B sequences of indices of encoded sentences to the terms of each one's score. The index after
# the last sentence's stands for the text's start, and the next for its end.
Terms = Callable[[np.ndarray], Any]


class Pool(NamedTuple):
    """Several texts' distinct sentences, and each text as indices of those."""

    sentences: list[ParsedSentence]
    texts: list[np.ndarray]


def pool_sentences(texts: Sequence[Discourse]) -> Pool:
    distinct = {s.words: s for text in texts for s in text.sentences}
    places = {words: k for k, words in enumerate(distinct)}
    return Pool(
        list(distinct.values()),
        [np.array([places[s.words] for s in text.sentences], int) for text in texts],
    )


def between_edges(sequences: np.ndarray, count: int) -> np.ndarray:
    """count: The number of encoded sentences."""
    return np.pad(sequences, ((0, 0), (1, 1)), constant_values=((0, 0), (count, count + 1)))


def other_places(n: int, rng: np.random.Generator) -> np.ndarray:
    """For each of at least two places, a random other one."""
    return (np.arange(n) + rng.integers(1, n, n)) % n


def recur(
    run: Backend,
    inputs: Any,
    sentences: Sequence[np.ndarray],
    size: int,
    step: Callable[[Any, Sequence[Any]], Sequence[Any]],
    states: int = 1,
) -> Any:
    """Read each sentence from its first word to its last, computing nothing for padding.

    sentences: Each one's rows of `inputs`.
    step: From the words' inputs and the earlier states to the new states; the first is the output.
    RETURNS: The output after each word, sentence by sentence.
    """
    lengths = np.array([len(words) for words in sentences])
    owners, times = ragged(np.zeros_like(lengths), lengths)
    packing = np.lexsort((owners, -lengths[owners], times))
    state: Sequence[Any] = [run.constant(np.zeros((len(sentences), size)))] * states
    outputs = []
    for words in run.split(
        run.take(inputs, np.concatenate(sentences)[packing]), np.bincount(times).tolist()
    ):
        state = step(words, [part[: len(words)] for part in state])
        outputs.append(state[0])
    return run.take(run.concat(outputs), np.argsort(packing))


def last_words(sentences: Sequence[np.ndarray]) -> np.ndarray:
    return np.cumsum([len(words) for words in sentences]) - 1


class SentenceNetwork(Network):
    """Encodes each sentence once, from word vectors, and scores any sequence of them."""

    uses_entities = False

    @classmethod
    @abstractmethod
    def _layers(cls, settings: Any, size: int, rng: np.random.Generator) -> base.Arrays:
        """The first weights, for word vectors of this size. `edges` has the start and the end."""

    @abstractmethod
    def _encode(self, run: Backend, sentences: Sequence[ParsedSentence]) -> Any: ...

    @abstractmethod
    def _terms(self, run: Backend, vectors: Any) -> Terms:
        """vectors: The sentences', then the two edges'."""

    @classmethod
    def _start(
        cls, documents: Sequence[Discourse], settings: Any, rng: np.random.Generator
    ) -> base.Arrays:
        copied = copy_vectors(
            (word for text in documents for s in text.sentences for word in s.words), settings
        )
        return copied | cls._layers(settings, copied["vectors"].shape[1], rng)

    @cached_property
    def _rows(self) -> WordRows:
        return WordRows(self.arrays)

    def _pool(self, texts: Sequence[Discourse]) -> Pool:
        return pool_sentences(list(map(self.encoded, texts)))

    def _vocabulary(
        self, sentences: Sequence[ParsedSentence]
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """The vectors of these sentences' distinct words, and the sentences as rows of those."""
        read = [self._rows(sentence.words[:MAX_WORDS]) for sentence in sentences]
        words, rows = np.unique(np.concatenate(read), return_inverse=True)
        return self.arrays["vectors"][words].astype(np.float32), np.split(
            rows, last_words(read)[:-1] + 1
        )

    def _vectors(self, run: Backend, pool: Pool) -> Any:
        starts = range(0, len(pool.sentences), _SENTENCES_AT_ONCE)
        return run.concat(
            [
                *(self._encode(run, pool.sentences[at : at + _SENTENCES_AT_ONCE]) for at in starts),
                run["edges"],
            ]
        )

    def _total(self, terms: Any) -> Any:
        return terms.sum(1)

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        pool = self._pool([discourse])
        terms, (rows,) = self._terms(self.backend, self._vectors(self.backend, pool)), pool.texts
        return base.Scorer(len(rows), len(rows), lambda orders: self._total(terms(rows[orders])))

    def merits(self, run: Backend, texts: Sequence[Discourse]) -> Any:
        pool, lengths = self._pool(texts), np.array([len(text) for text in texts])
        terms, scores = self._terms(run, self._vectors(run, pool)), []
        for length in np.unique(lengths):
            alike = np.array([pool.texts[k] for k in np.flatnonzero(lengths == length)])
            scores.append(terms(alike).mean(1) if length else run.constant(np.zeros(len(alike))))
        return run.take(run.concat(scores), np.argsort(np.argsort(lengths, kind="stable")))
