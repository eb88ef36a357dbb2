"""A review's text, cut into paragraphs and pieces that are each marked alike."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..syntax.blocks import Block, Kind
from .review import Mark, Review, Stretch

# Each becomes one space, so that offsets hold: neither HTML nor Word's XML can carry them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_KEEPS_LINES = (Kind.CODE, Kind.TABLE)


class Piece(NamedTuple):
    """A stretch of text. Marks are known by their numbers, from 1.

    sentence: The number of the sentence that opens here. splits: Whether a run-on splits here.
    marks: Those that cover it. closes: Those that end with it.
    """

    start: int
    text: str
    sentence: int | None
    splits: bool
    chain: int | None
    marks: list[int]
    closes: list[int]


class Paragraph(NamedTuple):
    kind: Kind
    pieces: list[Piece]


def storable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def _without_markup(review: Review, start: int, end: int) -> Iterator[Stretch]:
    first = bisect_right(review.markup, start, key=lambda hidden: hidden.end)
    last = bisect_left(review.markup, end, key=lambda hidden: hidden.start)
    for hidden in review.markup[first:last]:
        if hidden.start > start:
            yield Stretch(start, hidden.start)
        start = hidden.end
    if start < end:
        yield Stretch(start, end)


def passage(review: Review, start: int, end: int, longest: int | None = None) -> str:
    """The writer's own words on one line, cut after a whole word if they are over `longest`."""
    parts = [review.text[a:b] for a, b in _without_markup(review, start, end)]
    words = " ".join(storable("".join(parts)).split())
    if longest is None or len(words) <= longest:
        return words
    return words[:longest].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def sentence_text(review: Review, index: int, longest: int | None = None) -> str:
    sentence = review.sentences[index]
    return passage(review, sentence.start, sentence.end, longest)


class _Setter:
    def __init__(self, review: Review, marks: Sequence[Mark]) -> None:
        self._review, self._marks = review, marks
        self._openings = {s.start: number for number, s in enumerate(review.sentences, 1)}
        self._splits = {mark.split for mark in marks if mark.split is not None}
        self._chains: dict[int, int] = {}
        cuts = {*self._openings, *self._splits}
        for mark in marks:
            cuts.update((mark.start, mark.end))
        for number, chain in enumerate(review.chains):
            for mention in chain.mentions:
                self._chains[mention.start] = number
                cuts.update((mention.start, mention.end))
        self._cuts = sorted(cuts)

    def _stretches(self, block: Block) -> Iterator[Stretch]:
        for start, end in _without_markup(self._review, block.start, block.end):
            inner = self._cuts[bisect_right(self._cuts, start) : bisect_left(self._cuts, end)]
            yield from map(Stretch._make, pairwise([start, *inner, end]))

    def paragraphs(self) -> list[Paragraph]:
        by_block = [list(self._stretches(block)) for block in self._review.blocks]
        starts = [stretch.start for stretches in by_block for stretch in stretches]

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
            text = storable(self._review.text[start:end])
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
            )

        return [
            Paragraph(block.kind, [piece(start, end, block.kind) for start, end in stretches])
            for block, stretches in zip(self._review.blocks, by_block, strict=True)
            if stretches
        ]


def typeset(review: Review, marks: Sequence[Mark]) -> list[Paragraph]:
    """The text without its markup and its wrapped lines' breaks."""
    return _Setter(review, marks).paragraphs()
