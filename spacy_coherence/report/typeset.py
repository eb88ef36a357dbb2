"""A review's text, cut into paragraphs and pieces that are each marked alike."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..syntax import layout
from ..syntax.blocks import Block, Kind
from .review import Mark, Review

# Each becomes one space, so that offsets hold: neither HTML nor Word's XML can carry them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_SHOWN = re.compile(f"[^{layout.HIDDEN}]+")
_CITATION = re.compile(r"(?:\[[\w ,;–-]++\])++|[⁰¹²³⁴⁵⁶⁷⁸⁹†‡][⁰¹²³⁴⁵⁶⁷⁸⁹, ⁻–-]*+")
# The fences around code, and the line under a table's head
_RULES = re.compile(r"^[ \t]*+(?:```\w*+|\|[:| ]*+-[-:| ]*+)[ \t]*+(?:\r?\n|\Z)", re.MULTILINE)
_ITEM_NUMBER = re.compile(r"(?<!\S)(\(?(?:\d{1,3}|[a-z])[.)])[ \t]*\Z")
_LONGEST_MARKER = 10
_KEEPS_LINES = (Kind.CODE, Kind.TABLE)

Stretch = tuple[int, int]


class Piece(NamedTuple):
    """A stretch of text. Marks are known by their numbers, from 1.

    sentence: The number of the sentence that opens here. splits: Whether a run-on splits here.
    marks: Those that cover it. closes: Those that end with it.
    is_edited: Whether another draft differs here.
    """

    start: int
    text: str
    sentence: int | None
    splits: bool
    chain: int | None
    marks: list[int]
    closes: list[int]
    is_edited: bool


class Paragraph(NamedTuple):
    """marker: For a list's item, its number or its bullet."""

    kind: Kind
    pieces: list[Piece]
    marker: str = ""


def storable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def visible_text(text: str) -> str:
    """As the text would be printed. Its citation marks are not scored, but they are its own."""
    visible = _RULES.sub(lambda rule: layout.HIDDEN * len(rule[0]), layout.visible_text(text))

    def restored(hidden: re.Match[str]) -> str:
        own = text[hidden.start() : hidden.end()]
        return own if _CITATION.fullmatch(own) else hidden[0]

    return re.sub(f"{layout.HIDDEN}+", restored, visible)


def shortened(words: str, longest: int | None) -> str:
    """Cut after a whole word if they are over `longest`."""
    if longest is None or len(words) <= longest:
        return words
    return words[:longest].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def passage(review: Review, start: int, end: int, longest: int | None = None) -> str:
    """The writer's own words on one line."""
    words = storable(review.visible[start:end].replace(layout.HIDDEN, "")).split()
    return shortened(" ".join(words), longest)


def sentence_text(review: Review, index: int, longest: int | None = None) -> str:
    sentence = review.sentences[index]
    return passage(review, sentence.start, sentence.end, longest)


def marked_words(review: Review, mark: Mark, longest: int | None = None) -> str:
    """A mark on a part of a sentence is known by the whole of it."""
    if mark.sentence is None:
        return passage(review, mark.start, mark.end, longest)
    sentence = review.sentences[mark.sentence]
    return passage(review, min(mark.start, sentence.start), max(mark.end, sentence.end), longest)


class _Setter:
    def __init__(self, review: Review, marks: Sequence[Mark], edits: Sequence[Stretch]) -> None:
        self._review, self._marks = review, marks
        self._openings = {s.start: number for number, s in enumerate(review.sentences, 1)}
        self._splits = {mark.split for mark in marks if mark.split is not None}
        self._chains: dict[int, int] = {}
        self._edit_edges = [edge for edit in edits for edge in edit]
        cuts = {*self._openings, *self._splits, *self._edit_edges}
        for mark in marks:
            cuts.update((mark.start, mark.end))
        for number, chain in enumerate(review.chains):
            for mention in chain.mentions:
                self._chains[mention.start] = number
                cuts.update((mention.start, mention.end))
        self._cuts = sorted(cuts)

    def _stretches(self, block: Block) -> Iterator[Stretch]:
        for shown in _SHOWN.finditer(self._review.visible, block.start, block.end):
            start, end = shown.span()
            inner = self._cuts[bisect_right(self._cuts, start) : bisect_left(self._cuts, end)]
            yield from pairwise([start, *inner, end])

    def _marker(self, block: Block) -> str:
        if block.kind != Kind.ITEM:
            return ""
        start = max(0, block.start - _LONGEST_MARKER)
        number = _ITEM_NUMBER.search(self._review.text, start, block.start)
        return number[1] if number else "•"

    def paragraphs(self) -> list[Paragraph]:
        by_block = [list(self._stretches(block)) for block in self._review.blocks]
        starts = [start for stretches in by_block for start, _ in stretches]

        # A sentence or a mark may start or end on markup, so each goes to the nearest piece.
        covering, closing = defaultdict(list), defaultdict(list)
        for number, mark in enumerate(self._marks, 1):
            covered = starts[bisect_left(starts, mark.start) : bisect_left(starts, mark.end)]
            for start in covered:
                covering[start].append(number)
            if covered:
                closing[covered[-1]].append(number)
        openings = {
            starts[k]: number
            for start, number in self._openings.items()
            if (k := bisect_left(starts, start)) < len(starts)
        }

        def piece(start: int, end: int, kind: Kind) -> Piece:
            text = storable(self._review.visible[start:end])
            if kind not in _KEEPS_LINES:
                text = text.replace("\n", " ").replace("\t", " ")
            return Piece(
                start,
                text,
                openings.get(start),
                start in self._splits,
                self._chains.get(start),
                covering.get(start, []),
                closing.get(start, []),
                bisect_right(self._edit_edges, start) % 2 == 1,
            )

        return [
            Paragraph(
                block.kind, [piece(*each, block.kind) for each in stretches], self._marker(block)
            )
            for block, stretches in zip(self._review.blocks, by_block, strict=True)
            if stretches
        ]


def typeset(
    review: Review, marks: Sequence[Mark], edits: Sequence[Stretch] = ()
) -> list[Paragraph]:
    """The text without its markup and its wrapped lines' breaks. edits: In the text's order."""
    return _Setter(review, marks, edits).paragraphs()
