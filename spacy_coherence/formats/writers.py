"""Rows written as CSV, TSV, JSON lines, a workbook or Parquet."""

import csv
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..batching import batches
from ..errors import CoherenceError

log = logging.getLogger(__name__)

Row = dict[str, Any]
# Gives the rows, as often as it is called.
Rows = Callable[[], Iterable[Row]]

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,8})(?:\.\d{1,6})?")
_NAME_WIDTH, _COLUMN_WIDTH = 28, 14

# Excel's limits. It counts an emoji as two characters, and keeps fifteen digits.
_CELL_CHARACTERS = 32_767
_SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384
_LARGEST_EXACT = 10**15

_ROW_GROUP = 2000
_GROUP_CHARACTERS = 20_000_000
# A column whose cells are all empty is taken for one of scores, unless it is one of these.
_OUR_TEXT_COLUMNS = ("id", "text", "kind", "reason", "status", "error", "version")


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
        sheet.set_column(0, 0, _NAME_WIDTH)
        sheet.set_column(1, len(header) - 1, _COLUMN_WIDTH)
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


def _groups(rows: Rows) -> Iterator[list[Row]]:
    return batches(
        rows(), _ROW_GROUP, lambda row: sum(map(_length, row.values())), _GROUP_CHARACTERS
    )


def _length(cell: Any) -> int:
    return len(cell) if isinstance(cell, str) else 1


def _joint_type(known: Any, cells: list[Any], keep_nested: bool) -> Any:
    """The Arrow type that holds these cells and the earlier ones. Mixed cells are text."""
    import pyarrow as pa

    try:
        schemas = [pa.schema([("", kind)]) for kind in (known, pa.array(cells).type)]
        kind = pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except (pa.ArrowException, OverflowError, UnicodeError):
        return pa.string()
    # Parquet has no place for an object without keys.
    is_kept = keep_nested and "struct<>" not in str(kind)
    return pa.string() if pa.types.is_nested(kind) and not is_kept else kind


def write_parquet(path: Path, names: Sequence[str], rows: Rows, keep_nested: bool = False) -> None:
    """A first pass finds the columns' types. keep_nested: Lists and objects do not become JSON."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = dict.fromkeys(names, pa.null())
    for group in _groups(rows):
        for name in names:
            types[name] = _joint_type(types[name], [row.get(name) for row in group], keep_nested)
    for name in names:
        if types[name] == pa.null():
            types[name] = pa.string() if name in _OUR_TEXT_COLUMNS else pa.float64()

    def column(name: str, group: list[Row]) -> list[Any]:
        cells = [row.get(name) for row in group]
        if types[name] != pa.string():
            return cells
        return [None if cell is None else str(_flat(cell)) for cell in cells]

    schema = pa.schema([(_flat(name), kind) for name, kind in types.items()])
    with path.open("wb") as file, ParquetWriter(file, schema) as writer:
        for group in _groups(rows):
            writer.write_table(pa.table([column(name, group) for name in names], schema=schema))


WRITERS: dict[str, Callable[[Path, Sequence[str], Rows], None]] = {
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".jsonl": _write_json_lines,
    ".xlsx": _write_workbook,
    ".parquet": write_parquet,
}
