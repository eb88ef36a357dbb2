"""The columns and tables that a page's lines stand in."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import mean
from typing import NamedTuple

from ....syntax.layout.lists import find_marker
from .lines import Line, Page
from .pictures import Box

# Rules and edges this near each other, in points, are one.
_NEAR = 6
_FLUSH = 1.5
_COLUMN_GRID = 30
# A column ends where this share of its lines have ended. The rest may overshoot.
_REACHED = 0.9
# Up to this share of them may hang out to its left, as headings do in some designs.
_HANGING = 0.15
# A line that starts this many font sizes into its column is not merely indented.
CENTRED_INDENT = 4
# Text keeps about this many font sizes away from a picture or a box.
_CLEARANCE = 1.5
_MIN_COLUMN_ROWS, _MIN_COLUMN_WORDS = 4, 4
# Two may be a speaker's name, or a label, beside a paragraph.
_MIN_TOP_CELLS = 3


class Placed(NamedTuple):
    """left, right: The edges of the line's column. column: Changes with each column and page."""

    line: Line
    column: int
    left: float
    right: float
    is_justified: bool
    middle: float
    in_table: bool


def _has_cells(line: Line) -> bool:
    """A list's marker may stand far from its item."""
    first = line.cells[0][1] + " x"
    marker = find_marker(first, 0, len(first))
    return len(line.cells) - bool(marker and marker.end() == len(first) - 1) > 1


def _halves(line: Line) -> list[Line]:
    """The left half's end is not kept, and is judged from its share of the characters."""
    (_, left), (start, right) = line.cells
    width = (line.right - start) / len(right)
    return [
        replace(line, cells=line.cells[:1], right=line.left + width * len(left)),
        replace(line, cells=line.cells[1:], left=start, first_width=width * len(right.split()[0])),
    ]


def _in_reading_order(lines: Sequence[Line]) -> Iterator[Line]:
    """Some programs write two columns of prose row by row."""
    for is_double, group in groupby(lines, key=lambda line: len(line.cells) == 2):
        rows = list(group)
        words = [mean(row.cells[k][1].count(" ") + 1 for row in rows) for k in (0, -1)]
        if is_double and len(rows) >= _MIN_COLUMN_ROWS and min(words) >= _MIN_COLUMN_WORDS:
            for column in zip(*map(_halves, rows), strict=True):
                yield from column
        else:
            yield from rows


def _is_ruled(line: Line, page: Page) -> bool:
    """Whether rules enclose a line, and make at least two cells at its height."""
    places = sorted(rule.x for rule in page.rules if rule.top <= line.baseline <= rule.bottom)
    count = 1 + sum(b - a > _NEAR for a, b in pairwise(places))
    return count > 2 and 0 < bisect_left(places, line.left + 1) < len(places)


def _table_end(lines: Sequence[Line], top: int) -> int:
    """Where a table without rules ends, whose cells may run to several lines under its top row."""
    second_column, end = lines[top].cells[1][0] - _NEAR, top + 1
    for k in range(top + 1, len(lines)):
        line = lines[k]
        if _has_cells(line) or second_column < line.left < lines[top].right:
            if k > end and line.baseline > lines[k - 1].baseline:
                break  # The short lines above have no cells beside them.
            end = k + 1
        elif line.right > second_column:
            break
    return end


def _tabled(lines: Sequence[Line], page: Page) -> list[bool]:
    split = [False, *map(_has_cells, lines), False]
    tabled = [
        _is_ruled(line, page) or split[k + 1] and (split[k] or split[k + 2])
        for k, line in enumerate(lines)
    ]
    end = 0
    for top, line in enumerate(lines):
        if top >= end and len(line.cells) >= _MIN_TOP_CELLS:
            end = _table_end(lines, top)
            if end > top + 1:
                tabled[top:end] = [True] * (end - top)
    return tabled


def find_runs(lines: Sequence[Line]) -> list[list[Line]]:
    """A column ends where the next line is no lower."""
    runs: list[list[Line]] = []
    for line in lines:
        if not runs or line.baseline <= runs[-1][-1].baseline:
            runs.append([])
        runs[-1].append(line)
    return runs


class _Key(NamedTuple):
    """Columns that start at the same place on different pages are taken to be equally wide.

    is_narrow: Another stands beside it. Above that, a title or an abstract may span the page.
    """

    page_width: int
    place: int
    is_narrow: bool


class _Edge:
    """Where the lines of a column end."""

    def __init__(self) -> None:
        self.rights: list[float] = []
        self.wraps = False

    def measure(self, key: _Key) -> tuple[float, bool]:
        """Its right edge, and whether it is justified."""
        rights = sorted(self.rights) or [key.page_width]
        right = rights[int(_REACHED * len(rights))]
        if not self.wraps and not key.is_narrow:  # The margins are taken to be equal.
            return max(right, key.page_width - (key.place + 1) * _COLUMN_GRID), False
        flush = sum(abs(each - right) < _FLUSH for each in rights)
        return right, flush > max(len(rights) / 2, _MIN_COLUMN_ROWS)


def _is_level(line: Line, box: Box) -> bool:
    return box.top - line.size < line.baseline < box.bottom + _CLEARANCE * line.size


def _narrowed(placed: Placed, page: Page) -> Placed:
    """Beside a picture or a box, a line's column ends or starts there."""
    line = placed.line
    for box in page.insets:
        if not _is_level(line, box):
            continue
        if line.right <= box.left < placed.right:
            placed = placed._replace(right=box.left - _CLEARANCE * line.size, is_justified=False)
        elif placed.left < box.right <= line.left:
            beside = (each.left for each in page.lines if _is_level(each, box))
            placed = placed._replace(left=min(left for left in beside if box.right <= left))
    return placed


def place_lines(pages: Sequence[Page]) -> list[Placed]:
    found, column = [], 0
    edges: dict[_Key, _Edge] = defaultdict(_Edge)
    for page in pages:
        lines = page.lines if page.rules else list(_in_reading_order(page.lines))
        tabled = _tabled(lines, page)
        runs = find_runs([line for line, flag in zip(lines, tabled, strict=True) if not flag])
        places = {}
        for run, following in zip(runs, [*runs[1:], []], strict=False):
            column += 1
            left = sorted(line.left for line in run)[int(_HANGING * len(run))]
            for line, below in zip(run, [*run[1:], None], strict=True):
                is_narrow = bool(following) and _stands_beside(following[0], line)
                key = _Key(round(page.width), round(left / _COLUMN_GRID), is_narrow)
                edges[key].wraps |= below is not None and below.text[0].islower()
                if line.left - left < CENTRED_INDENT * line.size:
                    edges[key].rights.append(line.right)
                places[id(line)] = column, left, key
        found += [(line, page, places.get(id(line))) for line in lines]

    measures = {key: edge.measure(key) for key, edge in edges.items()}
    placed = []
    for line, page, place in found:
        middle = page.width / 2
        if place is None:
            placed.append(Placed(line, 0, line.left, line.right, False, middle, in_table=True))
        else:
            column, left, key = place
            own = Placed(line, column, left, *measures[key], middle, in_table=False)
            placed.append(_narrowed(own, page))
    return placed


def _stands_beside(top: Line, line: Line) -> bool:
    return top.left > line.right and top.baseline <= line.baseline + line.size
