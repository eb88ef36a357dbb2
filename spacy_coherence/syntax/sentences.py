"""The sentences of a Doc that are scored."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast
from unicodedata import normalize

import numpy as np
from spacy.tokens import Doc

from .layout import find_prose
from .words import FUNCTION_WORDS, word_set

_STOP = re.compile(r"[.!?…。]+")
_CLOSERS = word_set(") ] } ” ’ » ''")
_TITLES = word_set(
    "mr mrs ms dr prof st sen rep gov gen lt col sgt capt cmdr adm maj rev hon mt messrs vs v cf "
    "e.g i.e approx pres supt"
)
_BEFORE_NUMBERS = word_set("no nos fig figs vol p pp ch sec eq ca art")
_ABBREVIATIONS = word_set("etc al inc corp co ltd jr sr dept est ft lb lbs oz sq ave blvd")
_SPEECH = word_set("said says asked asks cried replied shouted exclaimed answered whispered yelled")
# A stop with no space after it, unless the token looks like a web address or a file name.
# spaCy also leaves a stop on a word that ends in a combining accent.
_GLUED = re.compile(
    r"((?:[^\W\d_][\u0300-\u036f]*){2,}[\"”’)]?)([.!?]+)([^\W\d_]{2,}|[Iia]|(?<=[\u0300-\u036f]\.))"
)
_GLUED_TEXT = re.compile(r"[.!?][^\W\d_]|[\u0300-\u036f]\.")
_SUFFIXES = word_set(
    "com org net edu gov io ai co uk de fr txt pdf doc docx html js py csv json md exe jpg png"
)


class Sentence(NamedTuple):
    """tokens: The Doc's index of each word. paragraph: Shared by the sentences of one block."""

    tokens: list[int]
    words: list[str]
    paragraph: int
    is_item: bool


def _split_glued(doc: Doc, text: str) -> None:
    """Make three tokens of "home.then"."""
    splits = {}
    for match in _GLUED_TEXT.finditer(text):
        span = doc.char_span(match.start(), match.start() + 1, alignment_mode="expand")
        parts = _GLUED.fullmatch(span.text) if span else None
        if span and parts and parts[3].lower() not in _SUFFIXES and parts[1].lower() != "www":
            splits[span.start] = list(filter(None, parts.groups()))
    if splits:
        with doc.retokenize() as retokenizer:
            for i, orths in splits.items():
                retokenizer.split(doc[i], orths, heads=[(doc[i], k) for k in range(len(orths))])


def _ends_sentence(word: str, before: str, after: Sequence[str], quoted: bool) -> bool:
    """Whether `word`, which ends in a stop, closes a sentence when `after` follows."""
    following = after[0]
    if following in ",;:":
        return False
    opens = following[0].isupper() and following.lower() in FUNCTION_WORDS
    if word == "." and not (len(before) == 1 and before.isupper() and before != "I"):
        before = before.lower()
        if before in _TITLES or before in _BEFORE_NUMBERS and following[0].isdigit():
            return False
        return opens or before not in _ABBREVIATIONS
    if word == "." or not _STOP.fullmatch(word):  # An initial or an abbreviation
        is_pronoun = word == "I." and following[0].isupper() and before.islower()
        return is_pronoun or opens and word[:-1].lower() not in _TITLES
    if word[-1] in ".…":
        return following[0].isupper() and following != "I"
    return not quoted or not following[0].islower() and _SPEECH.isdisjoint(after)


def _rule_starts(words: Sequence[str], spaced: Sequence[bool]) -> Iterator[int]:
    """Where sentences start within a block; spaced[k] tells whether a space precedes word k."""
    n, resume, quotes, counted = len(words), 0, 0, 0
    for k in [k for k, word in enumerate(words) if word[-1] in ".!?…。"]:
        if k < resume:
            continue
        quotes += words[counted:k].count('"')
        counted, end = k, k + 1
        while end < n and (
            words[end] in _CLOSERS
            or _STOP.fullmatch(words[end])
            or words[end] in "\"'"
            and not spaced[end]
            or words[end] == '"'
            and (end + 1 == n or spaced[end + 1])
            and quotes % 2
        ):
            end += 1
        resume = end
        quoted = not _STOP.fullmatch(words[end - 1]) and end > k + 1
        word = "…" if words[k : k + 2] == [".", "."] else words[k]
        if end < n and _ends_sentence(
            word, words[k - 1] if k else "", words[end : end + 3], quoted
        ):
            yield end


def find_sentences(doc: Doc) -> list[Sentence]:
    """The prose sentences. The Doc's own boundaries are used; one without any is given them."""
    text = doc.text
    has_boundaries = doc.has_annotation("SENT_START")
    if not has_boundaries:
        _split_glued(doc, text)
    visible, blocks = find_prose(text)
    offsets, lengths, flags = (
        doc.to_array(["IDX", "LENGTH", "SENT_START"]).astype(np.int64).T.tolist()
    )
    ends = [offset + length for offset, length in zip(offsets, lengths, strict=True)]
    sentences = []
    marks = np.full(len(doc) + 1, -1)
    for paragraph, block in enumerate(blocks):
        tokens, words = [], []
        for i in range(bisect_left(ends, block.start + 1), bisect_left(offsets, block.end)):
            word = visible[offsets[i] : ends[i]]
            if not word.isalnum():
                word = normalize(
                    "NFC", "".join(visible[max(offsets[i], block.start) : ends[i]].split())
                )
            if word:
                tokens.append(i)
                words.append(word)
        if not tokens:
            continue
        if has_boundaries:
            pairs = enumerate(zip(tokens, tokens[1:], strict=False), 1)
            starts = [
                k for k, (i, j) in pairs if flags[j] == 1 or j > i + 1 and 1 in flags[i + 1 : j]
            ]
        else:
            starts = list(_rule_starts(words, [text[offsets[i] - 1].isspace() for i in tokens]))
        for start, end in zip([0, *starts], [*starts, len(words)], strict=True):
            marks[[tokens[start], tokens[end - 1] + 1]] = 1
            if any(char.isalnum() for word in words[start:end] for char in word):
                sentences.append(
                    Sentence(tokens[start:end], words[start:end], paragraph, block.is_item)
                )
    if not has_boundaries and len(doc):
        _set_boundaries(doc, marks[:-1])
    return sentences


def _set_boundaries(doc: Doc, marks: np.ndarray) -> None:
    """Start a sentence at each mark, leaving white space with the sentence before it."""
    solid = np.flatnonzero(doc.to_array("IS_SPACE") == 0)
    places = np.searchsorted(solid, np.flatnonzero(marks == 1))
    flags = np.full(len(doc), -1)
    flags[solid[places[(places > 0) & (places < len(solid))]]] = flags[0] = 1
    doc.from_array(["SENT_START"], cast(Any, flags.astype(np.uint64)[:, None]))
