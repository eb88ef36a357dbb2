"""What the word-to-word models share: nouns and verbs, and tables over pairs of words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ...entities.discourse import Discourse, ParsedSentence
from ...syntax.trees import NOUNS, VERBS
from ..tables import ragged

UNKNOWN, START = 0, 1
_CONTENT = NOUNS | VERBS
_MAX_WORDS = 200  # Of one sentence: pairs grow as the square, and only a run-on has more.
_SHIFT = 32


def nouns_and_verbs(sentence: ParsedSentence) -> list[str]:
    return [
        word.lower()[:24]
        for word, tag in zip(sentence.words, sentence.tags, strict=True)
        if tag in _CONTENT
    ][:_MAX_WORDS]


def vocabulary(texts: Iterable[Iterable[str]], most: int, least: int = 1) -> np.ndarray:
    """Two reserved entries, then the commonest words. Counting stays within a fixed memory."""
    counts: Counter[str] = Counter()
    for words in texts:
        counts.update(words)
        if len(counts) > 20 * most:
            counts = Counter(dict(counts.most_common(10 * most)))
    return np.array(
        [
            "<unknown>",
            "<start>",
            *(word for word, count in counts.most_common(most) if count >= least),
        ]
    )


def content_vocabulary(documents: Iterable[Discourse], most: int, least: int = 1) -> np.ndarray:
    return vocabulary(
        (nouns_and_verbs(s) for discourse in documents for s in discourse.sentences), most, least
    )


def word_ids(words: np.ndarray) -> dict[str, int]:
    return {word: k for k, word in enumerate(words.tolist())}


def pair_key(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first << _SHIFT | second


def split_key(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys >> _SHIFT, keys & (1 << _SHIFT) - 1


def find(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Each wanted key's index among the sorted keys, or their number if it is not there."""
    places = np.searchsorted(keys, wanted)
    return (
        np.where(keys.take(places, mode="clip") == wanted, places, len(keys))
        if len(keys)
        else places
    )


class Bags:
    """Each sentence's word ids. Sentence n, the text's edge, holds `edge`."""

    def __init__(
        self, discourse: Discourse, ids: Mapping[str, int], edge: Sequence[int] = ()
    ) -> None:
        bags = [
            *([ids.get(word, UNKNOWN) for word in nouns_and_verbs(s)] for s in discourse.sentences),
            edge,
        ]
        self.ids = np.array([k for bag in bags for k in bag], np.int64)
        self.sizes = np.array([len(bag) for bag in bags])
        self._starts = self.sizes.cumsum() - self.sizes

    def products(
        self, contexts: np.ndarray, sentences: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Every word of each sentence with every word of its context.

        RETURNS: Each word's pair of sentences and id, and each product's word and key.
        """
        pair, word = ragged(self._starts[sentences], self.sizes[sentences])
        owner, source = ragged(self._starts[contexts][pair], self.sizes[contexts][pair])
        return pair, self.ids[word], owner, pair_key(self.ids[source], self.ids[word][owner])


def pair_names(words: np.ndarray, keys: np.ndarray) -> list[str]:
    return [f"{words[a]} -> {words[b]}" for a, b in zip(*split_key(keys), strict=True)]
