"""The sentences of a Doc that are scored."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain, compress, pairwise
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from spacy.tokens import Doc

from .blocks import PROSE, Block, Kind
from .boundaries import mentions_code, sentence_starts
from .layout import PageLayout, lay_out
from .tokens import Unmarked, set_boundaries, split_tokens, text_of, token_starts, word_starts
from .words import is_word, unligate

_NO_STOPS = str.maketrans(".!?", "xxx")
# spaCy leaves a stop on a word that ends in a combining accent.
_ACCENTED_STOP = re.compile(r"\.(?<=[\u0300-\u036f]\.)")


class Sentence(NamedTuple):
    """tokens: The Doc's index of each word. paragraph: Shared by the sentences of one block."""

    tokens: list[int]
    words: list[str]
    paragraph: int
    is_item: bool


class Prose(NamedTuple):
    """coverage: The share of the text's words that are in the sentences; None if it has none."""

    sentences: list[Sentence]
    blocks: list[Block]
    coverage: float | None


class _Stretch(NamedTuple):
    """A sentence's place in the unmarked text."""

    start: int
    end: int
    paragraph: int
    is_item: bool


def _coverage(text: str, blocks: Sequence[Block]) -> float | None:
    if all(block.kind in PROSE for block in blocks):
        return 1.0 if blocks else None
    counts = [sum(map(is_word, text[start:end].split())) for _, start, end in blocks]
    scored = sum(count for count, block in zip(counts, blocks, strict=True) if block.kind in PROSE)
    return scored / sum(counts) if any(counts) else None


def _without_literal_stops(unmarked: Unmarked, layout: PageLayout) -> str:
    text, pieces, done = unmarked.text, [], 0
    for start, end in unmarked.inward(np.array(layout.literals)).tolist():
        pieces += [text[done:start], text[start:end].translate(_NO_STOPS)]
        done = end
    return "".join([*pieces, text[done:]])


def _stretches(
    text: str, blocks: Sequence[Block], given: list[int] | None, is_about_code: bool
) -> list[_Stretch]:
    """given: Where the host's sentences start, if it has any."""
    stretches = []
    prose = [block for block in blocks if block.kind in PROSE]
    for paragraph, (kind, start, end) in enumerate(prose):
        if given is None:
            inner = list(sentence_starts(text, start, end, is_about_code))
        else:
            inner = given[bisect_left(given, start + 1) : bisect_left(given, end)]
        stretches += [
            _Stretch(first, last, paragraph, kind is Kind.ITEM)
            for first, last in pairwise([start, *inner, end])
            if is_word(text[first:last])
        ]
    return stretches


def _words(text: str, stretch: _Stretch, starts: list[int]) -> tuple[list[str], list[int]]:
    """A sentence's words as they stand in the text, and their offsets."""
    start, end = stretch.start, stretch.end
    firsts = [start, *starts[bisect_left(starts, start + 1) : bisect_left(starts, end)]]
    words = [text[first:last].rstrip() for first, last in pairwise([*firsts, end])]
    return list(filter(None, words)), list(compress(firsts, words))


def _tidy(words: list[str]) -> list[str]:
    """A host may have merged tokens, and a writer's accents may be separate characters."""
    joined = "".join(words)
    if joined.isascii() and joined.isprintable() and " " not in joined:
        return words
    return [unligate(normalize("NFC", "".join(word.split()))) for word in words]


def find_prose(doc: Doc, blocks: Sequence[Block] | None = None) -> Prose:
    """The Doc's own sentence boundaries are used, and one without any is given them.

    blocks: How the text's file laid it out. Without them, that is worked out from the text.
    """
    original = text_of(doc)
    layout = lay_out(original, blocks)
    unmarked = Unmarked(original, layout.visible)
    text = unmarked.text
    spans = unmarked.inward(np.array([block[1:] for block in layout.blocks])).tolist()
    placed = [Block(block.kind, *span) for block, span in zip(layout.blocks, spans, strict=True)]

    has_boundaries = doc.has_annotation("SENT_START")
    starts = unmarked.inward(token_starts(doc))
    given = starts[doc.to_array("SENT_START") == 1].tolist() if has_boundaries else None
    stoppable = _without_literal_stops(unmarked, layout)
    stretches = _stretches(stoppable, placed, given, mentions_code(original))

    cuts = [stretch.start for stretch in stretches]
    if not text.isascii():
        cuts += [stop.start() for stop in _ACCENTED_STOP.finditer(text)]
    edges = word_starts(text, starts, unmarked.changes, cuts).tolist()
    found = [_words(text, stretch, edges) for stretch in stretches]
    inner = np.fromiter(chain.from_iterable(offsets for _, offsets in found), np.int64)
    lengths = np.fromiter(map(len, chain.from_iterable(words for words, _ in found)), np.int64)
    firsts, lasts = unmarked.outward(inner), unmarked.outward(inner + lengths - 1)
    if not has_boundaries:
        split_tokens(doc, np.concatenate([firsts, lasts + 1]))
    tokens = (np.searchsorted(token_starts(doc), firsts, "right") - 1).tolist()

    sentences, done = [], 0
    for stretch, (own, _) in zip(stretches, found, strict=True):
        indices = tokens[done : done + len(own)]
        sentences.append(Sentence(indices, _tidy(own), stretch.paragraph, stretch.is_item))
        done += len(own)
    if not has_boundaries:
        set_boundaries(doc, [(each.tokens[0], each.tokens[-1] + 1) for each in sentences])
    return Prose(sentences, layout.blocks, _coverage(text, placed))


def find_sentences(doc: Doc, blocks: Sequence[Block] | None = None) -> list[Sentence]:
    return find_prose(doc, blocks).sentences
