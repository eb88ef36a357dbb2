"""What the coreference resolver knows of a mention from its sentence alone."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..syntax.trees import PROPER_NOUNS, PUNCTUATION
from ..syntax.words import FUNCTION_WORDS, stem
from . import pronouns as pr
from .discourse import ParsedSentence, Referents
from .mentions import Mention

# What a word is known to denote.
UNKNOWN, MAN, WOMAN, PERSON = range(4)

# A word's state is its embedding, then the encoder's last layer, each of this size.
STATE_SIZE = 96
# A mention's vector has four parts: the last layer at its head and at its first word, its head's
# embedding, and the mean embedding of its words up to the head. Pairs are compared on three.
N_PARTS, MEANINGS = 4, [0, 2, 3]
_MAX_WORDS, _SET_BITS = 30, 62
_PRONOUN_CLASSES = {
    agreement: k for k, agreement in enumerate(dict.fromkeys(pr.AGREEMENT.values()))
}
N_CLASSES = len(_PRONOUN_CLASSES) + 7
_N_FEATURES = 17


@lru_cache(maxsize=100_000)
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
    if mention.is_pronoun:
        return mention.head, mention.head + 1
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


def _bit(word: str) -> int:
    """A set of words is a number's bits, so that arrays can compare sets."""
    return 1 << word_key(stem(word)) % _SET_BITS


class Traits(NamedTuple):
    """What pairs of mentions are compared on: a column for each, in order of their first words.

    head, initials, text: Hashes. content, modifiers, names, own: Sets of its words; the last
    holds only the head.
    """

    sentence: np.ndarray
    index_in_sentence: np.ndarray
    start: np.ndarray
    end: np.ndarray
    kind: np.ndarray
    denotes: np.ndarray
    plural: np.ndarray
    quoted: np.ndarray
    role: np.ndarray
    head: np.ndarray
    initials: np.ndarray
    text: np.ndarray
    content: np.ndarray
    modifiers: np.ndarray
    names: np.ndarray
    own: np.ndarray

    def of(self, mentions: np.ndarray) -> Traits:
        return Traits(*(column[mentions] for column in self))


_N_TRAITS = len(Traits._fields) - 1
_NO_REFERENTS = Referents(
    np.zeros((0, _N_TRAITS), np.int64),
    np.zeros((0, _N_FEATURES), np.int32),
    np.zeros((0, N_PARTS * STATE_SIZE), np.float16),
)


def text_traits(sentences: Sequence[Referents]) -> tuple[Referents, Traits]:
    text = Referents(*map(np.concatenate, zip(_NO_REFERENTS, *sentences, strict=True)))
    sizes = np.array([len(each.traits) for each in sentences], int)
    return text, Traits(np.arange(len(sentences)).repeat(sizes), *text.traits.T.copy())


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


def _wording(
    words: Sequence[str], tags: Sequence[str], head: int, span: range
) -> tuple[int, int, int, int, int]:
    """A mention's `initials`, `text`, `content`, `modifiers` and `names`."""
    inside = range(max(span.start, head - _MAX_WORDS), min(span.stop, head + _MAX_WORDS))
    content = modifiers = names = 0
    initials = ""
    for k in inside:
        if words[k] in FUNCTION_WORDS or tags[k] in PUNCTUATION:
            continue
        bit = _bit(words[k])
        content |= bit
        modifiers |= bit * (k < head)
        if k <= head and tags[k] in PROPER_NOUNS:
            names |= bit
            initials += words[k][0]
    text = " ".join([words[k] for k in inside if words[k] not in ("the", "'s")])
    acronym = word_key(stem(initials)) if len(initials) > 1 else -1
    return acronym, word_key(text), content, modifiers, names


class Describer:
    """lexicon: What words denote. vocabulary: The features that have weights, from row 1."""

    def __init__(self, lexicon: Mapping[int, int], vocabulary: Sequence[str]) -> None:
        self._lexicon = lexicon
        self._rows = {name: k for k, name in enumerate(vocabulary, 1)}

    def mentions(
        self, sentence: ParsedSentence
    ) -> Iterator[tuple[tuple[int, ...], list[str], tuple[int, int]]]:
        """Each mention's traits, its named features, and its first word and head."""
        words, tags = [*map(str.lower, sentence.words), ""], [*sentence.tags, "", "", ""]
        quoted, mentions = pr.quoted_words(sentence.words), sentence.mentions
        extents = [(m.node.start, -m.node.end, k) for k, m in enumerate(mentions)]
        for *_, k in sorted(extents):
            m = mentions[k]
            start, end = mention_span(sentence, m)
            kind, denotes = _class(m, words[start]), denotation(sentence, m, self._lexicon)
            head = kind if kind < len(_PRONOUN_CLASSES) else word_key(stem(m.word))
            grammar = (kind, denotes, pr.is_plural(m), quoted[m.head], m.role, head)
            wording = _wording(words, tags, m.head, range(start, end))
            leads_to_clause = not {"to", "that"}.isdisjoint(words[end : end + 5])
            names = [
                f"head={m.word}",
                f"tag={m.tag}",
                f"class={kind}",
                f"denotes={denotes}",
                f"role={m.role} {m.is_full}",
                f"first={words[start]}",
                f"first tag={tags[start]}",
                f"last tag={tags[end - 1]}",
                f"before={words[start - 1]}",
                f"tag before={tags[start - 1]}",
                f"after={words[end]}",
                f"tag after={tags[end]}",
                f"second tag after={tags[end + 1]}",
                f"third tag after={tags[end + 2]}",
                f"left={min(m.head - start, 5)}",
                f"right={min((end - m.head).bit_length(), 5)}",
                f"clause follows={m.word == 'it'} {leads_to_clause}",
            ]
            yield (k, start, end, *grammar, *wording, _bit(m.word)), names, (start, m.head)

    def __call__(self, sentence: ParsedSentence, states: np.ndarray) -> Referents:
        if not sentence.mentions:
            return _NO_REFERENTS
        traits, names, places = zip(*self.mentions(sentence), strict=True)
        first, head = np.array(places).T
        embedded, last = states[:, :STATE_SIZE], states[:, STATE_SIZE:]
        words = np.arange(len(states))
        opening = ((first[:, None] <= words) & (words <= head[:, None])).astype(np.float32)
        means = opening @ embedded.astype(np.float32) / opening.sum(1, keepdims=True)
        parts = [last[head], last[first], embedded[head], means.astype(np.float16)]
        features = [[self._rows.get(name, 0) for name in own] for own in names]
        return Referents(
            np.array(traits, np.int64), np.array(features, np.int32), np.concatenate(parts, 1)
        )
