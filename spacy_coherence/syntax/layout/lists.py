"""The markers of list items, at the start of a line or along one."""

import re
from collections.abc import Iterator

from ..blocks import Block, Kind
from .marks import HIDDEN
from .shapes import cannot_end, is_closed

# Word sets its bullets in the Symbol and Wingdings fonts, which use private code points.
BULLETS = "•◦▪▫■□●○‣⁃·➢➤►✓✔☐☑\uf0b7\uf0a7\uf0d8\uf0fc"
_GAP = rf"{HIDDEN}*+[^\S\n\r]++"
_COUNTER = (
    r"\(?(?:\d{1,2}\.(?=\d{1,2}\.\s))?"
    r"(?P<count>\d{1,3}|[a-h]|[A-H](?=\))|(?:i{1,3}|iv|vi{0,3})(?=\)))(?:\.\)|[.)])"
)
_MARKER = re.compile(
    rf"{HIDDEN}*+(?:(?:[{BULLETS}][ \t]*+|[-*+–]{_GAP})?{_COUNTER}(?:{_GAP}|(?=[A-Z][a-z]))"
    r"(?![gm]\.)"  # Not "e. g." or "a. m."
    rf"|[{BULLETS}][ \t]*+|[-*+–]{_GAP}(?:\[[ xX]\] )?|[-*](?=[A-Z]))(?=\S)"
)
_INNER_COUNTER = re.compile(rf"\s{HIDDEN}*+(?:[{BULLETS}] ?)?{_COUNTER}{_GAP}(?=\S)")
_INNER_BULLET = re.compile(rf"\s(?:[•◦▪●‣⁃] *+|(?<=[.:!?\s]\s)[-*] ++(?={HIDDEN}*+[A-Z]))(?=\S)")
# A quick look for either
_INNER_SIGN = re.compile(r"[-*.)•◦▪●‣⁃](?:(?<=\d.)|(?<=\W[a-hA-H].)|(?<=\s.))")
_FIRST_COUNTS = ("1", "a", "A")
_LOOK_BACK = 30


def find_marker(visible: str, start: int, end: int) -> re.Match[str] | None:
    """The marker that opens a line."""
    return _MARKER.match(visible, start, end)


def _next_count(count: str) -> str:
    return str(int(count) + 1) if count.isdecimal() else chr(ord(count[0]) + 1)


def _before(visible: str, start: int, end: int) -> str:
    return " ".join(visible[max(start, end - _LOOK_BACK) : end].replace(HIDDEN, "").split())


def _counted_markers(visible: str, block: Block, count: str | None) -> list[re.Match[str]]:
    """Markers that count on from the block's own, or from one after a colon or a stop."""
    has_stops = is_closed(_before(visible, block.start, block.end))
    markers: list[re.Match[str]] = []
    is_item = count is not None
    for marker in _INNER_COUNTER.finditer(visible, block.start, block.end):
        before = _before(visible, block.start, marker.start())
        if not before:
            continue
        is_capital = visible[marker.end() : marker.end() + 4].lstrip(HIDDEN)[:1].isupper()
        opens = marker["count"] in _FIRST_COUNTS and (is_closed(before) or before[-1] == ":")
        if opens and len(markers) == 1 and marker["count"] == count and not is_item:
            markers, count = [], None  # The earlier list ran on inside its sentence.
        if count is None:
            fits = opens
        else:
            leads_in = cannot_end(before) or before[-1] == ","
            stands_bare = is_capital and not has_stops and not leads_in
            fits = marker["count"] == _next_count(count) and (is_closed(before) or stands_bare)
        if fits:
            markers.append(marker)
            count = marker["count"]
    return markers if is_item or len(markers) > 1 else []


def split_items(visible: str, block: Block, count: str | None) -> Iterator[Block]:
    """A block, or the items of a list typed along it. count: The number of its own marker."""
    markers: list[re.Match[str]] = []
    if _INNER_SIGN.search(visible, block.start, block.end):
        markers = _counted_markers(visible, block, count)
        if not markers:
            bullets = list(_INNER_BULLET.finditer(visible, block.start, block.end))
            markers = bullets if len(bullets) + (block.kind is Kind.ITEM) > 1 else []
    kind, start = block.kind, block.start
    for marker in markers:
        yield Block(kind, start, marker.start())
        kind, start = Kind.ITEM, marker.end()
    yield Block(kind, start, block.end)
