"""What the searches for loops need to know of a text's layout."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ...syntax.blocks import Block, Kind

_SONG_PART = re.compile(
    r"^\W{0,4}(?:chorus|verse|refrain|bridge|hook|outro)(?: \d)?\W{0,4}$",
    re.IGNORECASE | re.MULTILINE,
)
_LIST_OR_HEADING = re.compile(r"[-+•#|\d]|\*[ *]")
_VERSE_LINES = 6
_VERSE_WIDTH = 70
_VERSE_SHARE = 0.8


class Loop(NamedTuple):
    """Something is said from `first` on, and then again from `start` to `end`.

    times: How often it is said in all. is_exact: Whether always in the same words.
    """

    first: int
    start: int
    end: int
    times: int
    is_exact: bool = True


class Page:
    def __init__(self, text: str, blocks: Sequence[Block]) -> None:
        self.text, self._blocks = text, blocks
        self.end = len(text.rstrip())

    def kind_at(self, offset: int) -> Kind | None:
        k = bisect_right(self._blocks, offset, key=lambda block: block.start) - 1
        return self._blocks[k].kind if k >= 0 and offset < self._blocks[k].end else None

    def is_data(self, offset: int) -> bool:
        """Code and tables repeat themselves as a matter of course."""
        return self.kind_at(offset) in (Kind.CODE, Kind.TABLE)

    @cached_property
    def is_verse(self) -> bool:
        """A song names its parts, and a poem has many short lines that run on without a stop."""
        if _SONG_PART.search(self.text):
            return True
        lines = {line.strip() for line in self.text.splitlines()} - {""}
        short = [
            line for line in lines if len(line) <= _VERSE_WIDTH and not _LIST_OR_HEADING.match(line)
        ]
        run_on = sum(line[-1] not in ".!?:" for line in short)
        is_narrow = len(short) >= max(_VERSE_LINES, _VERSE_SHARE * len(lines))
        return is_narrow and 2 * run_on >= len(short)
