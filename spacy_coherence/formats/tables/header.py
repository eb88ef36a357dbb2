"""Finding a table's header, and naming each row's cells by it.

The rule: of the rows down to the first that holds a text, the header is the one that names the
most columns, and then the one with the most labels. A cell names its column if it is a familiar
name, or a label above numbers or dates. A row that names none must be all labels.
"""

import logging
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_high
from typing import Any

from .cells import FAMILIAR_NAMES, Fault, Line, Row, folded, is_blank, is_long, is_text

log = logging.getLogger(__name__)

_SAMPLE = 50
_DEEPEST_HEADER = 20
# A row of data may name a column or two by chance, as with "absent" above marks.
_SEVERAL = 3
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/+TZ-]*(?:[AP]M.*)?", re.IGNORECASE)

_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
# The last is the row of codes that Qualtrics writes under its header.
_UNIT_OR_RULE = re.compile(r'[-=_*%#]+|\([^()]{1,20}\)|\[[^\[\]]{1,20}\]|\{"ImportId":.*\}')

Cells = Sequence[Any]


def _is_number_or_date(cell: Any) -> bool:
    return not is_long(cell) and bool(_NUMBER_OR_DATE.fullmatch(str(cell).strip()))


def _filled(row: Cells) -> list[Any]:
    return [cell for cell in row if not is_blank(cell)]


def _is_label(cell: Any) -> bool:
    return not (is_blank(cell) or is_text(cell) or _is_number_or_date(cell))


def _names_its_column(row: Cells, k: int, below: Sequence[Cells], names: Collection[str]) -> bool:
    column = _filled([other[k] for other in below if k < len(other) and other != row])
    if folded(str(row[k])) in names:
        return row[k] not in column
    return _is_label(row[k]) and bool(column) and all(map(_is_number_or_date, column))


def find_header(rows: Sequence[Cells], asked_for: Iterable[str] = ()) -> int | None:
    """The header's index among rows that are not blank, or None if the table starts with data."""
    names = FAMILIAR_NAMES | set(map(folded, asked_for))
    has_columns = bool(rows) and median_high(len(_filled(row)) for row in rows) > 1
    header, most_named, most_labels = None, 0, 0
    for at, row in enumerate(rows[:_DEEPEST_HEADER]):
        cells = _filled(row)
        is_title = has_columns and len(cells) == 1 and not is_blank(row[0])
        if is_title and folded(str(row[0])) not in names:
            continue
        named = sum(_names_its_column(row, k, rows[at + 1 :], names) for k in range(len(row)))
        labels = sum(map(_is_label, cells))
        if any(map(is_text, cells)):
            # A form's question may be as long as an answer, and have its marks beside it.
            is_clear = named >= _SEVERAL or not any(map(_is_number_or_date, cells))
            return at if named > most_named and is_clear else header
        if (named or labels == len(cells)) and (named, labels) > (most_named, most_labels):
            header, most_named, most_labels = at, named, labels
    return header


class Header:
    """Columns' names. A column without one is `column3`, and a second `Name` is `Name_4`."""

    def __init__(self, cells: Cells) -> None:
        self._names: dict[int, str] = {}
        for k, cell in enumerate(cells):
            if not is_blank(cell):
                self._names[k] = self._unique(" ".join(str(cell).split()), k)

    def _unique(self, name: str, k: int) -> str:
        while name in self._names.values():
            name = f"{name}_{k + 1}"
        return name

    def row(self, cells: Cells) -> dict[str, Any]:
        """Every named column's cell, and any other that is filled."""
        row = {}
        for k, cell in enumerate(cells):
            if k not in self._names and not is_blank(cell):
                self._names[k] = self._unique(f"column{k + 1}", k)
            if k in self._names:
                row[self._names[k]] = cell
        return row | {name: None for k, name in self._names.items() if k >= len(cells)}


def is_unnamed(name: str) -> bool:
    return bool(re.fullmatch(r"column\d+", name))


def _is_about_the_table(row: Cells) -> bool:
    """Whether a row holds totals, units or a ruled line, and so is nobody's."""
    cells = [str(cell).strip() for cell in _filled(row)]
    if len(row) > 1 and _TOTAL.fullmatch(cells[0]):
        return not any(map(is_text, cells))
    return len(row) > 1 and all(map(_UNIT_OR_RULE.fullmatch, cells))


def named_rows(lines: Iterable[Line], asked_for: Iterable[str], place: str) -> Iterator[Row]:
    """The rows below the header. Blank rows and repeats of the header are passed over."""
    rest = (line for line in lines if isinstance(line[1], Fault) or _filled(line[1]))
    sample = list(islice(rest, _SAMPLE))
    whole = [
        (number, cells)
        for number, cells in sample
        if not isinstance(cells, Fault) and not _is_about_the_table(cells)
    ]
    at = find_header([cells for _, cells in whole], asked_for)
    header_number, header_cells = (0, []) if at is None else whole[at]
    header = Header(header_cells)
    for number, cells in chain(sample, rest):
        if isinstance(cells, Fault):
            yield number, cells
        elif number < header_number:
            if any(map(is_long, cells)):
                log.warning(
                    "%s:%d: passing over this row, which is above the header", place, number
                )
        elif _is_about_the_table(cells):
            log.warning("%s:%d: passing over a row of totals or units", place, number)
        elif cells != header_cells:
            yield number, header.row(cells)
