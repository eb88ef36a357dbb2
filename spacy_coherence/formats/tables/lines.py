"""The lines of a table that is kept as text."""

from collections.abc import Iterator

from ...decoding import text_lines
from ..sources import Source

_FENCE = "```"


def table_lines(source: Source) -> Iterator[str]:
    """A table that was copied from a chat has a fence around it, whose lines are left blank."""
    lines = text_lines(source.open)
    first = next(lines)
    if not first.startswith(_FENCE):
        yield first
        yield from lines
        return
    rest = list(lines)
    while rest and not rest[-1].strip():
        rest.pop()
    yield "\n"
    yield from rest[:-1] if rest and rest[-1].strip() == _FENCE else rest
