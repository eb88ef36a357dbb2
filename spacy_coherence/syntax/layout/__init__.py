"""Which characters of a text are prose, and where its paragraphs and list items start."""

from collections.abc import Sequence
from typing import NamedTuple

from ..blocks import Block
from .guesses import guess_blocks
from .hyphens import mend_hyphens
from .marked import marked_blocks
from .marks import HIDDEN, hide_marks

__all__ = ["HIDDEN", "PageLayout", "find_blocks", "lay_out", "visible_text"]


class PageLayout(NamedTuple):
    """A text as it would be printed.

    visible: The text at its own length, with `HIDDEN` for each character that is only a mark.
    literals: Where inline code and formulas start and end.
    """

    visible: str
    literals: list[tuple[int, int]]
    blocks: list[Block]


def _find_blocks(text: str, visible: str, stated: Sequence[Block]) -> list[Block]:
    known: list[Block] = []
    for block in sorted([*stated, *marked_blocks(text)], key=lambda block: block.start):
        if not known or block.start >= known[-1].end:
            known.append(block)
    return guess_blocks(text, visible, known)


def find_blocks(text: str, stated: Sequence[Block] = ()) -> list[Block]:
    """The blocks that a file stated, those marked in Markdown or HTML, and guesses for the rest."""
    return _find_blocks(text, hide_marks(text)[0], stated)


def visible_text(text: str) -> str:
    """The text at its own length, with `HIDDEN` for each character that is only a mark."""
    return lay_out(text, ()).visible


def lay_out(text: str, blocks: Sequence[Block] | None = None) -> PageLayout:
    """blocks: All of the text's blocks, if they have been found already."""
    visible, literals = hide_marks(text)
    found = _find_blocks(text, visible, ()) if blocks is None else list(blocks)
    return PageLayout(mend_hyphens(visible), literals, found)
