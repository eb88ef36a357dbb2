"""The parts that a text is laid out in."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """A note is whatever stands beside the prose: a footnote, a caption, a name, a reference."""

    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    TABLE = "table"
    CODE = "code"
    NOTE = "note"


class Block(NamedTuple):
    """A part of a text, placed by character offsets. Only paragraphs and items are scored."""

    kind: Kind
    start: int
    end: int


PROSE = frozenset({Kind.PARAGRAPH, Kind.ITEM})
