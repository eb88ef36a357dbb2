"""What the coreference resolver knows of mentions, and of pairs of them."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..syntax.trees import PROPER_NOUNS, PUNCTUATION
from ..syntax.words import FUNCTION_WORDS, stem
from . import pronouns as pr
from .discourse import ParsedSentence
from .mentions import Mention

# What a word is known to denote.
UNKNOWN, MAN, WOMAN, PERSON = range(4)

_RECENT, _RECENT_PER_KEY, _MAX_WORDS = 36, 6, 30
_PRONOUN_CLASSES = {
    agreement: k for k, agreement in enumerate(dict.fromkeys(pr.AGREEMENT.values()))
}
_N_CLASSES = len(_PRONOUN_CLASSES) + 7
_DISTANCES = np.array([0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 36, 64, 128])
# The number of values of each pair feature, in the order of `pair_features`.
_PAIR_SIZES = (
    14,
    14 * 3,
    _N_CLASSES**2,
    4 * _N_CLASSES,
    4 * _N_CLASSES,
    16,
    16,
    4 * 4 * 3,
    3 * 16,
    16,
    8,
    5 * 3,
    4 * 3,
)
N_PAIR_FEATURES = sum(_PAIR_SIZES)


def word_key(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace"))


def denotation(sentence: ParsedSentence, mention: Mention, lexicon: Mapping[int, int]) -> int:
    """Whether a mention is of a man, a woman or some person, by its noun, title or first name."""
    if not mention.is_proper:
        return lexicon.get(word_key(mention.word), 0) or lexicon.get(
            word_key(mention.word.removesuffix("s")), 0
        )
    start = mention_span(sentence, mention)[0]
    names = [
        sentence.words[k].rstrip(".")
        for k in range(max(start, mention.head - 5), mention.head + 1)
        if sentence.tags[k] in PROPER_NOUNS
    ]
    found = [
        lexicon.get(word_key(name.title()), 0) or lexicon.get(word_key(name.lower()), 0)
        for name in names[:-1] or names
    ]
    return next((kind for kind in found if kind in (MAN, WOMAN)), max(found))


def mention_span(sentence: ParsedSentence, mention: Mention) -> tuple[int, int]:
    """The mention's words as OntoNotes delimits them: whole names, and no final punctuation."""
    start, end = mention.node.start, mention.node.end
    while (
        not mention.is_phrase
        and mention.is_proper
        and start
        and sentence.tags[start - 1] in PROPER_NOUNS
    ):
        start -= 1
    while end - 1 > mention.head and sentence.tags[end - 1] in (",", ".", ":"):
        end -= 1
    return start, end


def _mask(words: Sequence[str]) -> int:
    """A set of words as bits, so that arrays can compare sets."""
    return sum({1 << word_key(word) % 62 for word in words})


class Described(NamedTuple):
    """A text's mentions in order of their first words.

    places: Each one's sentence and index there. names: Its own features.
    columns: What pairs are compared on. pairs: Rows of a mention and an earlier candidate.
    """

    places: list[tuple[int, int]]
    names: list[list[str]]
    columns: np.ndarray
    pairs: np.ndarray


def _class(mention: Mention, first: str) -> int:
    if agreement := pr.pronoun_agreement(mention):
        return _PRONOUN_CLASSES[agreement]
    if not mention.is_phrase:
        kind = 5 + mention.is_proper
    elif mention.is_proper or first == "the":
        kind = 0 if mention.is_proper else 1
    else:
        kind = (
            2 if first in ("this", "that", "these", "those") else 3 if first in pr.AGREEMENT else 4
        )
    return len(_PRONOUN_CLASSES) + kind


def describe(sentences: Sequence[ParsedSentence], lexicon: Mapping[int, int]) -> Described:
    places: list[tuple[int, int]] = []
    names, columns = [], []
    earlier: list[int] = []
    counts: list[int] = []
    by_key: dict[object, list[int]] = defaultdict(list)
    for i, sentence in enumerate(sentences):
        words, tags = [*map(str.lower, sentence.words), "", ""], [*sentence.tags, "", ""]
        quoted = pr.quoted_words(sentence.words)
        for k, m in sorted(
            enumerate(sentence.mentions), key=lambda km: (km[1].node.start, -km[1].node.end)
        ):
            start, end = mention_span(sentence, m)
            inside = range(max(start, m.head - _MAX_WORDS), min(end, m.head + _MAX_WORDS))
            content = [
                j for j in inside if words[j] not in FUNCTION_WORDS and tags[j] not in PUNCTUATION
            ]
            proper = [words[j] for j in content if tags[j] in PROPER_NOUNS and j <= m.head]
            kind, denotes = _class(m, words[start]), denotation(sentence, m, lexicon)
            head = kind if kind < len(_PRONOUN_CLASSES) else word_key(stem(m.word))
            initials = (
                word_key(stem("".join(word[0] for word in proper))) if len(proper) > 1 else -1
            )
            keys = {head, initials, *(word_key(stem(word)) for word in proper if m.is_proper)} - {
                -1
            }
            number = len(places)
            candidates = {
                *range(max(0, number - _RECENT), number),
                *(j for key in keys for j in by_key[key][-_RECENT_PER_KEY:]),
            }
            earlier += sorted(candidates)
            counts.append(len(candidates))
            seen = len(by_key[head])
            for key in keys:
                by_key[key].append(number)
            places.append((i, k))
            own = {
                "head": m.word,
                "tag": m.tag,
                "class": kind,
                "denotes": denotes,
                "role": (m.role, m.is_full),
                "first": words[start],
                "first tag": tags[start],
                "last tag": tags[end - 1],
                "before": words[start - 1],
                "tag before": tags[start - 1],
                "two before": words[start - 2],
                "after": words[end],
                "tag after": tags[end],
                "second tag after": tags[end + 1],
                "third tag after": tags[min(end + 2, len(tags) - 1)],
                "left": min(m.head - start, 5),
                "right": min((end - m.head).bit_length(), 5),
                "seen": min(seen.bit_length(), 4),
                "sentence": (min(len(words).bit_length(), 6), tags[-3] == ".", i == 0),
                "clause follows": (
                    m.word == "it",
                    not {"to", "that"}.isdisjoint(words[end : end + 5]),
                ),
            }
            names.append([f"{name}={value}" for name, value in own.items()])
            columns.append(
                (
                    i,
                    start,
                    end,
                    kind,
                    denotes,
                    pr.is_plural(m),
                    quoted[m.head],
                    m.role,
                    head,
                    initials,
                    seen,
                    word_key(" ".join(words[j] for j in inside if words[j] not in ("the", "'s"))),
                    _mask([stem(words[j]) for j in content]),
                    _mask([stem(words[j]) for j in content if j < m.head]),
                    _mask(proper),
                    _mask([stem(m.word)]),
                )
            )
    pairs = np.c_[np.repeat(np.arange(len(counts)), counts), earlier].astype(int)
    return Described(places, names, np.array(columns, np.int64).reshape(-1, 16), pairs)


def _relation(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Of two sets: 3 equal, 2 the first within the second, 1 the second within the first, or 0."""
    return ((a & ~b) == 0) * 2 + ((b & ~a) == 0)


def pair_features(columns: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """For each pair, one index into a table of `N_PAIR_FEATURES` rows for each feature."""
    both = np.stack([columns[pairs[:, 0]].T, columns[pairs[:, 1]].T], 1)
    (
        sentence,
        start,
        end,
        kind,
        denotes,
        plural,
        quoted,
        role,
        head,
        initials,
        seen,
        text,
        content,
        left,
        proper,
        own,
    ) = both
    is_pronoun = kind < len(_PRONOUN_CLASSES)
    sort = np.where(is_pronoun[0], 0, 1 + (kind[0] == len(_PRONOUN_CLASSES)))
    same_head, same_sentence = head[0] == head[1], sentence[0] == sentence[1]
    match = np.where(
        text[0] == text[1],
        3,
        np.where(same_head, 2, (initials[0] == head[1]) | (initials[1] == head[0])),
    )
    features = (
        _DISTANCES.searchsorted(pairs[:, 0] - pairs[:, 1]),
        _DISTANCES.searchsorted(sentence[0] - sentence[1]) * 3 + sort,
        kind[0] * _N_CLASSES + kind[1],
        kind[0] * 4 + denotes[1],
        kind[0] * 4 + plural[0] * 2 + plural[1],
        denotes[0] * 4 + denotes[1],
        role[0] * 4 + role[1],
        (match * 4 + _relation(left[0], left[1])) * 3 + sort,
        sort * 16
        + _relation(content[0], content[1]) * 4
        + (own[0] & content[1] > 0) * 2
        + (own[1] & content[0] > 0),
        _relation(proper[0], proper[1]) * 4 + (proper[0] & proper[1] > 0) * 2 + (proper.min(0) > 0),
        same_sentence
        * (1 + (end[1] >= end[0]) * 4 + (start[0] - end[1]).clip(0, 3) % 4 * (end[1] < end[0])),
        np.where(same_head, (seen[0] - seen[1]).clip(1, 4), 0) * 3 + sort,
        (quoted[0] * 2 + quoted[1]) * 3 + sort,
    )
    return np.stack(features, 1) + np.cumsum([0, *_PAIR_SIZES[:-1]])
