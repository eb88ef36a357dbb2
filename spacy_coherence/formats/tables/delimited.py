"""CSV and TSV: the separator, and rows of which a broken one costs no other."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from statistics import mode
from typing import NamedTuple

from .cells import Fault, Line, is_text

# If two fit equally well, the comma is the likelier to be part of a cell.
_SEPARATORS = "\t;|,"
_ONE_COLUMN = "\x1f"  # A separator that no text has
SAMPLE_LINES = 200
_LONGEST_CELL = 2**31 - 1
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
_ROW_NUMBER = re.compile(r"[\w-]{0,40}\d")
_ROW_NAME = re.compile(r"\w[\w '-]{0,40}")
_IN_PROSE = re.compile(r"[,;] +[^ \"]|\d,\d{3}\b")


class Dialect(NamedTuple):
    """width: How many cells most rows have."""

    separator: str
    width: int


def lenient_rows(lines: Iterable[str], separator: str) -> list[list[str]]:
    csv.field_size_limit(_LONGEST_CELL)
    return [row for row in csv.reader(lines, delimiter=separator) if row]


def _is_cut(cells: Sequence[str], separator: str) -> bool:
    """Whether the separator parts cells here. In prose, a space follows it."""
    if separator == "\t":
        return len(cells) > 1
    spaced = sum(cell.startswith(" ") and not cell.startswith(' "') for cell in cells[1:])
    return 2 * spaced < len(cells) - 1


def separator_of_most(lines: Sequence[str]) -> Dialect | None:
    """The separator whose rows hold the most of the lines' characters, and at least half."""
    best, most = None, sum(map(len, lines)) / 2
    for separator in _SEPARATORS:
        rows = [row for row in lenient_rows(lines, separator) if _is_cut(row, separator)]
        held = sum(len(separator.join(row).replace('"', "")) for row in rows)
        if held > most:
            best, most = Dialect(separator, mode(map(len, rows))), held
    return best


def _separator_before_quotes(lines: Sequence[str]) -> Dialect | None:
    """For a file with spaces after its commas, whose quoted texts leave all rows equally wide."""
    for separator in _SEPARATORS:
        if any(f'{separator} "' in line for line in lines):
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            widths = [len(row) for row in rows if row]
            if len(widths) > 1 and min(widths) == max(widths) > 1:
                return Dialect(separator, widths[0])
    return None


def _separator_of_header(lines: Sequence[str]) -> Dialect:
    """For a file that was typed with spaces after its commas, or whose texts lack their quotes."""
    best = Dialect(_ONE_COLUMN, 1)
    for separator in _SEPARATORS:
        rows = lenient_rows(lines, separator)
        for row in takewhile(lambda row: not is_text(" ".join(row)), rows):
            if len(row) > best.width and all(cell.strip() for cell in row):
                best = Dialect(separator, len(row))
    return best


class _Lines:
    """Lines that can be given back, to be read another way."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._given_back: deque[str] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self._given_back.popleft() if self._given_back else next(self._lines))
        return self.taken[-1]

    def give_back(self, keep: int = 0) -> None:
        self._given_back.extendleft(reversed(self.taken[keep:]))
        del self.taken[keep:]


def _strict_row(lines: _Lines, separator: str) -> list[str] | None:
    """The next row, if its quotes are in order.

    Databases and Spark put a backslash before a quote, and people a space after a cell.
    """
    padding = rf'(?<=") +(?={re.escape(separator)}|[\r\n]*\Z)'
    unpadded = (re.sub(padding, "", line) for line in lines)
    for text, escape in ((lines, None), (lines, "\\"), (unpadded, None)):
        reader = csv.reader(
            text, delimiter=separator, escapechar=escape, skipinitialspace=True, strict=True
        )
        try:
            return next(reader, [])
        except csv.Error:
            lines.give_back()
    return None


def _begins_row(line: str, dialect: Dialect) -> bool:
    separator, width = dialect
    if width == 1:
        return True
    [cells] = lenient_rows([line], separator) or [[""]]
    if line.count('"') % 2 and line.startswith('"'):
        return True
    if not _is_cut(cells, separator) or cells[0].endswith('"'):
        return False
    goes_on = cells[-1].endswith(("\n", "\r"))
    is_indented = separator == "\t" and not cells[0]
    return goes_on or len(cells) >= width and not is_indented


def _misquoted_row(lines: _Lines, dialect: Dialect) -> list[str] | Fault:
    """A row whose quotes are out of order. It ends where a line looks like another row."""
    next(lines)
    for line in lines:
        if _begins_row(line, dialect):
            lines.give_back(keep=len(lines.taken) - 1)
            break
    own = [line.rstrip() for line in lines.taken if line.strip()]
    # Where no cell needs quotes, a text may simply start with one.
    if len(own) == 1 and dialect.separator in ("\t", _ONE_COLUMN):
        return own[0].split(dialect.separator)
    extent = f" in its {len(own)} lines" if len(own) > 1 else ""
    return Fault(f'a quote{extent} is not closed, or not doubled ("") inside a quoted cell')


def _is_split_text(cells: Sequence[str], lines: Sequence[str], dialect: Dialect) -> bool:
    """Whether a row has more cells than the others for want of quotes, and not for a note."""
    extra = [cell for cell in cells[dialect.width :] if cell.strip()]
    if not extra:
        return False
    unquoted = _QUOTED.sub('""', "".join(lines))
    in_prose = any(dialect.separator in found for found in _IN_PROSE.findall(unquoted))
    return in_prose or '"' not in unquoted and any(map(is_text, extra))


def _swallows_rows(lines: Sequence[str], dialect: Dialect) -> bool:
    """Whether a quote that was left open has been closed, by chance, in a later row."""
    key = _ROW_NAME if dialect.separator == "\t" else _ROW_NUMBER

    def is_row(line: str) -> bool:
        cells = line.split(dialect.separator)
        is_whole = len(cells) == dialect.width and bool(key.fullmatch(cells[0]))
        return is_whole and any(map(is_text, cells))

    return len(lines) > 1 and all(map(is_row, lines[1:]))


def delimited_lines(text: Iterator[str]) -> Iterator[Line]:
    sample = list(islice(text, SAMPLE_LINES))
    if sample and _EXCEL_HINT.fullmatch(sample[0]):
        del sample[0]
    dialect = (
        separator_of_most(sample)
        or _separator_before_quotes(sample)
        or _separator_of_header(sample)
    )
    lines, number = _Lines(chain(sample, text)), 0
    while True:
        number += 1
        lines.taken.clear()
        cells = _strict_row(lines, dialect.separator)
        if cells is None or _swallows_rows(lines.taken, dialect):
            lines.give_back()
            yield number, _misquoted_row(lines, dialect)
        elif not lines.taken:
            return
        elif _is_split_text(cells, lines.taken, dialect):
            cause = f"it has {len(cells)} cells and not {dialect.width}; put its text in quotes"
            yield number, Fault(cause)
        else:
            yield number, cells
