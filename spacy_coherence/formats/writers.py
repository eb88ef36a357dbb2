"""Rows written as CSV, TSV, JSON lines, a workbook or Parquet."""

import csv
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import CoherenceError

log = logging.getLogger(__name__)

Row = dict[str, Any]
# Gives the rows, as often as it is called.
Rows = Callable[[], Iterable[Row]]

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,8})(?:\.\d{1,6})?")

# Excel's limits. It counts an emoji as two characters, and keeps fifteen digits.
_CELL_CHARACTERS = 32_767
_SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384
_LARGEST_EXACT = 10**15

_ROW_GROUP = 2000
_LARGEST_INT64 = 2**63 - 1
# The types of our columns, for when all their cells are empty. The others hold scores.
_EMPTY_TYPES = dict.fromkeys(("id", "text", "kind", "reason", "status", "error", "version"), str)


def _flat(cell: Any) -> Any:
    if isinstance(cell, list | dict):
        cell = json.dumps(cell, ensure_ascii=False)
    return cell.encode(errors="replace").decode() if isinstance(cell, str) else cell


def _csv_cell(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    cell = _flat(cell)
    is_risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_risky else cell


def _write_delimited(separator: str, path: Path, names: Sequence[str], rows: Rows) -> None:
    # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(_csv_cell, names))
        writer.writerows([_csv_cell(row.get(name)) for name in names] for row in rows())


def _write_json_lines(path: Path, names: Sequence[str], rows: Rows) -> None:
    with path.open("w", encoding="utf8", errors="backslashreplace", newline="\n") as file:
        for row in rows():
            file.write(json.dumps(dict.fromkeys(names) | row, ensure_ascii=False) + "\n")


def _pieces(cell: Any) -> list[Any]:
    """A cell, cut if need be into as many as a workbook takes to hold it."""
    cell = _flat(cell)
    if not isinstance(cell, str) or 2 * len(cell) <= _CELL_CHARACTERS:
        return [cell]
    has_pairs = max(cell) > "\uffff"
    length = _CELL_CHARACTERS // 2 if has_pairs else _CELL_CHARACTERS
    return [cell[at : at + length] for at in range(0, len(cell), length)]


def _spread(names: Sequence[str], rows: Rows) -> Iterator[list[Any]]:
    """The header and the rows, where a long cell goes on in the columns beside it."""
    widths = dict.fromkeys(names, 1)
    for row in rows():
        for name in names:
            widths[name] = max(widths[name], len(_pieces(row.get(name))))
    if sum(widths.values()) > _SHEET_COLUMNS:
        raise CoherenceError("there are too many columns for a workbook; write .csv or .jsonl")
    header = []
    for name, width in widths.items():
        header += [_pieces(name)[0], *(f"{name} ({k})" for k in range(2, width + 1))]
        if width > 1:
            log.warning("%s is too long for one cell of a workbook, and goes on beside it", name)
    yield header
    for row in rows():
        cells = []
        for name, width in widths.items():
            pieces = _pieces(row.get(name))
            cells += pieces + [None] * (width - len(pieces))
        yield cells


def _write_cells(sheet: Any, at: int, cells: Sequence[Any]) -> None:
    for k, cell in enumerate(cells):
        if isinstance(cell, int) and abs(cell) >= _LARGEST_EXACT:
            cell = str(cell)
        if not isinstance(cell, str):
            sheet.write(at, k, cell)
        elif at and k and _PLAIN_NUMBER.fullmatch(cell):
            sheet.write_number(at, k, float(cell))
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would take it for its own markup.
            sheet.write_rich_string(at, k, cell[:1], cell[1:2], cell[2:])
        else:
            sheet.write_string(at, k, cell)


def _write_workbook(path: Path, names: Sequence[str], rows: Rows) -> None:
    """Rows that one sheet cannot hold go on in another."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    table = _spread(names, rows)
    header = next(table)
    options = {"constant_memory": True, "nan_inf_to_errors": True}

    def new_sheet(book: Any) -> Any:
        count = len(book.worksheets())
        sheet = book.add_worksheet(f"coherence {count + 1}" if count else "coherence")
        sheet.freeze_panes(1, 1)
        _write_cells(sheet, 0, header)
        return sheet

    try:
        with Workbook(str(path), options) as book:
            sheet, at = new_sheet(book), 1
            for cells in table:
                if at == _SHEET_ROWS:
                    sheet, at = new_sheet(book), 1
                _write_cells(sheet, at, cells)
                at += 1
    except FileCreateError as error:
        raise error.args[0] from None


def _column_types(names: Sequence[str], rows: Rows) -> dict[str, type]:
    """Each column's one type. One of mixed or nested cells is text."""
    seen: dict[str, set[type]] = {name: set() for name in names}
    for row in rows():
        for name, cell in row.items():
            is_huge = isinstance(cell, int) and abs(cell) > _LARGEST_INT64
            if cell is not None:
                seen[name].add(str if is_huge else type(cell))
    types: dict[str, type] = {}
    for name, kinds in seen.items():
        if not kinds:
            types[name] = _EMPTY_TYPES.get(name, float)
        elif kinds in ({bool}, {int}):
            types[name] = kinds.pop()
        else:
            types[name] = float if kinds <= {int, float} else str
    return types


def _write_parquet(path: Path, names: Sequence[str], rows: Rows) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = _column_types(names, rows)
    in_arrow = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}
    schema = pa.schema([(_flat(name), in_arrow[kind]) for name, kind in types.items()])
    remaining = iter(rows())
    with path.open("wb") as file, ParquetWriter(file, schema) as writer:
        while group := list(islice(remaining, _ROW_GROUP)):
            columns = [
                [None if row.get(name) is None else kind(_flat(row[name])) for row in group]
                for name, kind in types.items()
            ]
            writer.write_table(pa.table(columns, schema=schema))


WRITERS: dict[str, Callable[[Path, Sequence[str], Rows], None]] = {
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".jsonl": _write_json_lines,
    ".xlsx": _write_workbook,
    ".parquet": _write_parquet,
}
