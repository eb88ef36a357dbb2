"""A text as its writer typed it: what the reader reads, and what a reason quotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ..syntax.blocks import Block
from ..syntax.layout import HIDDEN
from .reader.passage import Opening, Passage
from .results import Issue, Layout

_QUOTED_WORDS = 9


@dataclass(frozen=True)
class Writing:
    """words, starts, ends: For each scored sentence, its words and their character offsets.

    text: With `HIDDEN` in place of Markdown, tags and citation marks.
    prompt: The question or task that the text answers.
    raw, blocks: The text with all its marks, and how it is laid out.
    """

    text: str
    words: Sequence[Sequence[str]]
    starts: Sequence[Sequence[int]]
    ends: Sequence[Sequence[int]]
    layout: Layout
    prompt: str | None = None
    raw: str = ""
    blocks: Sequence[Block] = ()

    @classmethod
    def of_words(cls, words: Sequence[Sequence[str]], layout: Layout | None = None) -> "Writing":
        """For sentences that come without their text, as from a treebank."""
        flat = [word for sentence in words for word in sentence]
        offsets = accumulate((len(word) + 1 for word in flat), initial=0)
        starts = [[next(offsets) for _ in sentence] for sentence in words]
        ends = [
            [start + len(word) for start, word in zip(own, sentence, strict=True)]
            for own, sentence in zip(starts, words, strict=True)
        ]
        text, layout = " ".join(flat), layout or Layout.one_paragraph(len(words))
        return cls(text, words, starts, ends, layout, raw=text)

    def __len__(self) -> int:
        return len(self.words)

    def sentence(self, k: int) -> str:
        """Its words, with a space wherever anything stands between two of them."""
        starts, ends = self.starts[k], self.ends[k]
        return "".join(
            f" {word}" if i and starts[i] > ends[i - 1] else word
            for i, word in enumerate(self.words[k])
        )

    def _opening(self, k: int) -> Opening:
        if not self.layout.opens_paragraph(k):
            return Opening.NOTHING
        return Opening.ITEM if self.layout.items[k] else Opening.PARAGRAPH

    @property
    def passage(self) -> Passage:
        places = range(len(self))
        openings = list(map(self._opening, places))
        if set(openings) == {Opening.PARAGRAPH}:  # A sentence a line is spacing, not paragraphs.
            openings[1:] = [Opening.NOTHING] * (len(self) - 1)
        return Passage(list(map(self.sentence, places)), openings)

    def quote(self, k: int, first: int = 0, end: int | None = None) -> str:
        """Words of a sentence in quotation marks, as typed; of many, only the first few."""
        last = len(self.words[k]) - 1 if end is None else min(end, len(self.words[k])) - 1
        stop = self.ends[k][last]
        # "dont" is two words to the parser, and one to its writer.
        while self.text[stop : stop + 1].isalnum():
            stop += 1
        typed = self.text[self.starts[k][first] : stop].replace(HIDDEN, "").split()
        shown = " ".join(typed[:_QUOTED_WORDS]).rstrip(".,;:")
        return f'"{shown}…"' if len(typed) > _QUOTED_WORDS else f'"{shown}"'

    def issue(
        self, k: int, kind: str, reason: str, confidence: float, words: range | None = None
    ) -> Issue:
        """An issue over some words of a sentence; by default over all."""
        first, last = (words[0], words[-1]) if words else (0, -1)
        return Issue(k, self.starts[k][first], self.ends[k][last], kind, reason, float(confidence))
