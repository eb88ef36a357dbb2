"""What a prompt or a text is about: its topic vectors, and its telling words."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...syntax.encoder import Encoder
from ...syntax.encoding import ORDER_SIZE, TOPIC_SIZE
from ...syntax.words import content_stem

PROMPT_TERMS, TEXT_TERMS = 32, 20
N_TRAITS = 8
# A long prompt is read at its two ends, where the request stands.
_END_SENTENCES = 6
_END_STEMS = 12
_SENTENCE_TOKENS = 60
WORD = re.compile(r"([^\W_]+)(?:['’][a-z]{1,2}\b)?")
_TOKEN = re.compile(r"n['’]t\b|['’][a-z]{1,2}\b|\w+?(?=n['’]t\b)|\w{1,40}|[^\w\s*#`|]")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|\n")

# From sentences, as lists of words, to a unit topic vector for each
Topics = Callable[[Sequence[Sequence[str]]], np.ndarray]


def topic_vectors(encoder: Encoder, sentences: Sequence[Sequence[str]]) -> np.ndarray:
    vectors = [encoding.vector[ORDER_SIZE:] for _, encoding in encoder(sentences, 1)]
    return np.array(vectors, np.float32).reshape(-1, TOPIC_SIZE)


def words_of(text: str) -> list[str]:
    return WORD.findall(text)


def rough_sentences(text: str) -> list[list[str]]:
    """The first and last few sentences or lines of anything at all, as words."""
    parts = [part for part in _SENTENCE_BREAK.split(text) if WORD.search(part)]
    if len(parts) > 2 * _END_SENTENCES:
        parts = parts[:_END_SENTENCES] + parts[-_END_SENTENCES:]
    return [_TOKEN.findall(part)[:_SENTENCE_TOKENS] for part in parts]


def stems_of(text: str) -> list[str]:
    return list(filter(None, map(content_stem, words_of(text))))


def unit(vector: np.ndarray) -> np.ndarray:
    return np.asarray(vector / np.linalg.norm(vector, axis=-1, keepdims=True).clip(1e-6))


class Usage(NamedTuple):
    """Of one stem. texts: How many hold it. asked: How many prompts do.

    echoed: How many of those prompts' answers hold it too. That is low for "explain" and "please".
    """

    texts: int = 0
    asked: int = 0
    echoed: int = 0


class Lexicon:
    """size: The number of texts that were counted."""

    def __init__(self, usages: Mapping[str, Sequence[int]], size: int) -> None:
        self.usages, self.size = usages, size

    def __getitem__(self, stem: str) -> Usage:
        return Usage(*self.usages.get(stem, ()))

    def rarities(self, stems: Iterable[str]) -> np.ndarray:
        """From 0 for a stem that every text holds, to 1 for one that none does."""
        texts = np.array([self[stem].texts for stem in stems], np.float32)
        return np.asarray(1 - np.log1p(texts) / np.log1p(self.size), np.float32)


class Gist(NamedTuple):
    """sentences: A topic vector for each. centre: Their mean.

    counts, places: For each content stem, its uses and its first place among the stems.
    pairs: The stems that stand side by side.
    terms: The most telling stems. Each has a topic vector in `meanings`, a row of `traits`, and
        in `phrases` the pairs that it first stood in.
    """

    sentences: np.ndarray
    centre: np.ndarray
    length: int
    counts: Mapping[str, int]
    places: Mapping[str, int]
    pairs: frozenset[tuple[str, str]]
    terms: Sequence[str]
    meanings: np.ndarray
    traits: np.ndarray
    phrases: Sequence[frozenset[tuple[str, str]]]


def _terms(stems: Sequence[str], counts: Counter[str], lexicon: Lexicon, most: int) -> list[str]:
    """The rare and the frequent; those at either end count double."""
    ends = {*stems[:_END_STEMS], *stems[-_END_STEMS:]}
    weights = lexicon.rarities(counts) * [
        np.log1p(count) * (1 + (stem in ends)) for stem, count in counts.items()
    ]
    distinct = list(counts)
    return [distinct[k] for k in np.argsort(-weights, kind="stable")[:most]]


def gist_of(text: str, sentences: np.ndarray, lexicon: Lexicon, topics: Topics, most: int) -> Gist:
    """sentences: The text's topic vectors, at least one. most: How many terms to keep."""
    words = [word for word in words_of(text) if content_stem(word)]
    stems = stems_of(text)
    counts = Counter(stems)
    places = {stem: k for k, stem in reversed(list(enumerate(stems)))}
    terms = _terms(stems, counts, lexicon, most)
    typed = [words[places[stem]] for stem in terms]
    meanings, centre = topics([[word.lower()] for word in typed]), unit(sentences.mean(0))
    usages = np.array([lexicon[stem] for stem in terms], np.float32).reshape(-1, len(Usage()))
    _, asked, echoed = usages.T
    traits = [
        lexicon.rarities(terms),
        (echoed + 1.5) / (asked + 2),
        np.log1p(asked) / 4,
        np.log([counts[stem] for stem in terms]),
        [places[stem] / len(stems) for stem in terms],
        [word.isdigit() for word in typed],
        [not word.islower() and places[stem] > 0 for word, stem in zip(typed, terms, strict=True)],
        meanings @ centre,
    ]
    around = (stems[max(0, places[stem] - 1) : places[stem] + 2] for stem in terms)
    return Gist(
        sentences,
        centre,
        len(stems),
        counts,
        places,
        frozenset(pairwise(stems)),
        terms,
        meanings,
        np.array(traits, np.float32).T,
        [frozenset(pairwise(near)) for near in around],
    )


def prompt_gist(prompt: str, lexicon: Lexicon, topics: Topics) -> Gist:
    return gist_of(prompt, topics(rough_sentences(prompt)), lexicon, topics, PROMPT_TERMS)
