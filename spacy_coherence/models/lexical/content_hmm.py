"""The content model (Barzilay and Lee, 2004)."""

import calendar
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse, ParsedSentence
from ...syntax.trees import PROPER_NOUNS, PUNCTUATION
from .. import base
from . import hmm, word_tables

_DATES = frozenset(name.lower() for name in (*calendar.month_name[1:], *calendar.day_name))
_MOST_CLUSTERED = 4000


def general_words(sentence: ParsedSentence, skipped: frozenset[str] = frozenset()) -> list[str]:
    """The words in lower case, with one placeholder for each name, date or number."""
    words: list[str] = []
    for word, tag in zip(map(str.lower, sentence.words), sentence.tags, strict=True):
        if tag in skipped:
            continue
        if tag in PROPER_NOUNS or tag == "CD":
            placeholder = "<number>" if tag == "CD" else "<date>" if word in _DATES else "<name>"
            words += [placeholder] * (words[-1:] != [placeholder])
        elif tag not in PUNCTUATION:
            words.append(word[:24])
    return words


def _bigrams(sentences: Iterable[ParsedSentence], ids: dict[str, int]) -> tuple[np.ndarray, Any]:
    """The distinct bigrams, and each sentence's counts of them."""
    from scipy.sparse import csr_array

    rows = [
        np.array(
            [word_tables.START, *(ids.get(w, word_tables.UNKNOWN) for w in general_words(s))],
            np.int64,
        )
        for s in sentences
    ]
    keys, columns = np.unique(
        np.hstack([np.zeros(0, np.int64), *(word_tables.pair_key(r[:-1], r[1:]) for r in rows)]),
        return_inverse=True,
    )
    bounds = np.cumsum([0, *(len(row) - 1 for row in rows)])
    counts = csr_array((np.ones(len(columns)), columns, bounds), (len(rows), len(keys)))
    counts.sum_duplicates()
    return keys, counts


class _Emissions:
    """Bigram models for the ordinary states, and their complement for the last, catch-all state."""

    def __init__(
        self, keys: np.ndarray, counts: np.ndarray, n_words: int, smoothing: float
    ) -> None:
        self._keys, self._counts = keys, np.vstack([counts, np.zeros(counts.shape[1])]) + smoothing
        first = word_tables.split_key(keys)[0]
        self._totals = np.full((n_words, counts.shape[1]), smoothing * n_words)
        np.add.at(self._totals, first, counts)
        seen = np.bincount(first, (self._counts[:-1] / self._totals[first]).max(1), n_words)
        unseen = (n_words - np.bincount(first, minlength=n_words)) * smoothing / self._totals.min(1)
        self._complements = n_words - seen - unseen

    def __call__(self, keys: np.ndarray) -> np.ndarray:
        first = word_tables.split_key(keys)[0]
        chances = self._counts[word_tables.find(self._keys, keys)] / self._totals[first]
        return np.log(np.c_[chances, (1 - chances.max(1)).clip(1e-12) / self._complements[first]])


def _cluster(counts: Any, places: np.ndarray, settings: Any) -> tuple[np.ndarray, int]:
    """Complete-link clusters by cosine, and their number, which labels all other sentences."""
    from scipy.cluster.hierarchy import cut_tree, linkage
    from scipy.spatial.distance import pdist, squareform
    from sklearn.metrics.pairwise import cosine_distances

    sample = counts[:_MOST_CLUSTERED]
    distances = squareform(cosine_distances(sample), checks=False)
    distances += settings.position_weight * pdist(places[:_MOST_CLUSTERED, None])
    tree = linkage(distances, "complete")
    clusters = cut_tree(tree, min(settings.clusters, sample.shape[0]))[:, 0]
    sizes = np.bincount(clusters)
    kept = sizes >= min(settings.min_size, sizes.max())
    labels = np.full(counts.shape[0], kept.sum())
    labels[: len(clusters)] = np.where(kept[clusters], kept.cumsum()[clusters] - 1, kept.sum())
    return labels, int(kept.sum())


class ContentHMM(base.Model):
    """A text moves through hidden topics, each a bigram model. It suits one narrow domain."""

    name = "content-hmm"
    uses_entities = False

    class Settings(base.Settings):
        clusters: int = Field(60, ge=1, le=500, description="Clusters that the topics start from")
        position_weight: float = Field(
            0.3, ge=0, description="Cost of clustering distant parts of texts"
        )
        min_size: int = Field(4, ge=1, description="Smaller clusters go to the catch-all topic")
        smoothing: float = Field(0.01, gt=0, description="Added to each bigram's count")
        transition_smoothing: float = Field(
            0.01, gt=0, description="Added to each transition's count"
        )
        iterations: int = Field(20, ge=0, le=1000, description="Most rounds of Viterbi relabelling")
        max_words: int = Field(10_000, ge=1, description="Size of the vocabulary")

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        words = word_tables.vocabulary(
            (general_words(s) for d in documents for s in d.sentences), settings.max_words
        )
        keys, bigrams = _bigrams(
            (s for d in documents for s in d.sentences), word_tables.word_ids(words)
        )
        base.require(len(keys) and bigrams.shape[0] > 1, "two sentences of words")
        cuts = np.cumsum([len(d) for d in documents if len(d)])[:-1]
        places = np.hstack([(np.arange(len(d)) + 0.5) / len(d) for d in documents if len(d)])
        labels, n_topics = _cluster(bigrams, places, settings)
        for _ in range(settings.iterations + 1):
            counts = bigrams.T @ (labels[:, None] == np.arange(n_topics)).astype(float)
            steps = hmm.independent_steps(np.split(np.eye(n_topics + 1)[labels], cuts))
            transitions = hmm.smoothed(steps, settings.transition_smoothing)
            emissions = bigrams @ _Emissions(keys, counts, len(words), settings.smoothing)(keys)
            previous, labels = (
                labels,
                np.hstack([hmm.best_path(transitions, text) for text in np.split(emissions, cuts)]),
            )
            if (labels == previous).all():
                break
        return {
            "words": words,
            "keys": keys,
            "counts": counts.astype(np.float32),
            "transitions": transitions,
        }

    @cached_property
    def _tables(self) -> tuple[dict[str, int], _Emissions]:
        words, keys, counts = (self.arrays[name] for name in ("words", "keys", "counts"))
        return word_tables.word_ids(words), _Emissions(
            keys, counts.astype(float), len(words), self.settings.smoothing
        )

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        ids, emit = self._tables
        keys, bigrams = _bigrams(discourse.sentences, ids)
        emissions = bigrams @ emit(keys)

        def score(orders: np.ndarray) -> np.ndarray:
            return hmm.log_likelihood(self.arrays["transitions"], emissions[orders])

        return base.Scorer(len(discourse), int(bigrams.sum()), score)

    def parameters(self) -> Iterator[str]:
        names = np.array(
            [
                name.replace(" -> ", " ")
                for name in word_tables.pair_names(self.arrays["words"], self.arrays["keys"])
            ]
        )
        yield from hmm.describe_states(self.arrays["transitions"], names, self.arrays["counts"])
