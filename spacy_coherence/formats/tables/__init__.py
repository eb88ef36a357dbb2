"""Tables with one text a row: finding the header, the text column and the ids."""

import csv
import datetime
import io
import json
import math
import statistics
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ...decoding import decode, text_lines
from ...errors import CoherenceError
from ..documents.archives import MAX_UNPACKED_BYTES, check_unpacked_size
from ..records import Columns, Record
from ..sources import Source

ENDINGS = (
    ".csv",
    ".tsv",
    ".jsonl",
    ".ndjson",
    ".json",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".parquet",
)
_SAMPLE = 200
_PROSE_WORDS = 20
_TEXT_NAMES = frozenset(
    {"text", "essay", "full_text", "content", "body", "response", "answer", "summary"}
)

# A row's number, and its cells by column or else what is wrong with it.
Row = tuple[int, dict[str, Any] | str]


class ColumnError(CoherenceError):
    """The user must say which column is meant; no other file can make up for it."""


def _is_blank(cell: Any) -> bool:
    return cell is None or isinstance(cell, str) and not cell.strip()


def _words(cell: Any) -> int:
    return len(cell.split(None, 200)) if isinstance(cell, str) else 0


def _plain(cell: Any) -> Any:
    """A spreadsheet's cell as a JSON value."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return (
        str(cell) if isinstance(cell, datetime.date | datetime.time | datetime.timedelta) else cell
    )


def _folded(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").replace("-", " ").split())


def find_column(wanted: str, names: Iterable[str], option: str) -> str:
    """The column of that name, if need be in another letter case or spacing."""
    names = list(names)
    matches = (
        [wanted]
        if wanted in names
        else [name for name in names if _folded(name) == _folded(wanted)]
    )
    if len(matches) != 1:
        raise ColumnError(f"{option} {wanted!r} is not one of the columns: {', '.join(names)}")
    return matches[0]


def _header_index(rows: Sequence[Sequence[Any]], wanted: str | None) -> int | None:
    """Titles and notes may stand above the header. None: the table starts with its data."""
    for k, row in enumerate(rows):
        if wanted and any(
            isinstance(cell, str) and _folded(cell) == _folded(wanted) for cell in row
        ):
            return k
    filled = [sum(not _is_blank(cell) for cell in row) for row in rows]
    longest = [max(map(_words, row)) for row in rows]
    is_data = [words > max(12, min(40, statistics.median(longest) / 2)) for words in longest]
    if max(filled) == 1 or statistics.median_high(filled) == 1 and filled[0] == 1:
        first = next(
            (
                k
                for k, row in enumerate(rows)
                if is_data[k] or str(row[0]).endswith((".", "!", "?"))
            ),
            1,
        )
        return first - 1 if first else None
    full = max(statistics.multimode(filled))
    first = next(k for k, row in enumerate(rows) if filled[k] + _is_blank(row[0]) >= full)
    return (
        None
        if is_data[first] and not any(n > 1 for n in filled[:first])
        else first - is_data[first]
    )


def _named_rows(cells: Iterable[Sequence[Any]], wanted: str | None) -> Iterator[Row]:
    rows = ((number, row) for number, row in enumerate(cells, 1) if not all(map(_is_blank, row)))
    sample = list(islice(rows, _SAMPLE))
    if not sample:
        return
    at = _header_index([row for _, row in sample], wanted)
    header = [""] * max(len(row) for _, row in sample) if at is None else sample[at][1]
    names: list[str] = []
    for k, cell in enumerate(header, 1):
        name = f"column{k}" if _is_blank(cell) else str(_plain(cell)).strip()
        names.append(f"{name}_{k}" if name in names else name)
    unnamed = {name for name, cell in zip(names, header, strict=True) if _is_blank(cell)}
    for number, row in chain(sample[0 if at is None else at + 1 :], rows):
        if not all(map(_is_blank, row[len(names) :])):
            yield (
                number,
                f"it has {len(row)} cells and the header {len(names)}; put its text in quotes",
            )
        else:
            cells_by_name = zip(names, chain(row, [None] * len(names)), strict=False)
            yield (
                number,
                {
                    name: _plain(c)
                    for name, c in cells_by_name
                    if name not in unnamed or not _is_blank(c)
                },
            )


def _delimited(source: Source) -> Iterator[list[str]]:
    from clevercsv import Sniffer

    csv.field_size_limit(2**31 - 1)
    lines = text_lines(source.open)
    start = list(islice(lines, 60))
    dialect = Sniffer().sniff("".join(start), delimiters=",;\t|")
    delimiter = dialect and dialect.delimiter or ("\t" if source.ending == ".tsv" else ",")
    yield from csv.reader(chain(start, lines), delimiter=delimiter, skipinitialspace=True)


def _json_rows(values: Iterable[tuple[int, Any]]) -> Iterator[Row]:
    for number, value in values:
        if isinstance(value, str):
            yield number, {"text": value}
        else:
            yield number, value if isinstance(value, dict) else "it is not a JSON object"


def _json_lines(source: Source) -> Iterator[Row]:
    for number, line in enumerate(text_lines(source.open), 1):
        try:
            yield from _json_rows([(number, json.loads(line))] if line.strip() else [])
        except (ValueError, RecursionError) as error:
            yield number, f"it is not valid JSON ({error})"


def json_rows(source: Source) -> Iterator[Row]:
    """The objects of a .json file's list, or of any other file's lines."""
    if source.ending != ".json":
        return _json_lines(source)
    try:
        values = json.loads(decode(source.read()))
    except ValueError as error:
        raise CoherenceError(f"{source.name} is not valid JSON ({error})") from None
    return _json_rows(enumerate(values if isinstance(values, list) else [values], 1))


def _parquet_rows(source: Source) -> Iterator[Row]:
    from pyarrow.parquet import ParquetFile

    with source.open() as file:
        batches = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False).iter_batches(
            _SAMPLE, use_threads=False
        )
        for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
            yield number, {name: _json_value(cell) for name, cell in row.items()}


def _json_value(cell: Any) -> Any:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, float) and math.isnan(cell):
        return None
    return (
        cell
        if cell is None or isinstance(cell, str | int | float)
        else json.loads(json.dumps(cell, default=str))
    )


def _sheets(source: Source, wanted: str | None) -> list[tuple[str, Iterator[Row]]]:
    """Each table in the file, with the name that its rows' ids start with."""
    suffix = source.ending
    if suffix in (".csv", ".tsv"):
        return [(source.name, _named_rows(_delimited(source), wanted))]
    if suffix in (".json", ".jsonl", ".ndjson"):
        return [(source.name, json_rows(source))]
    if suffix == ".parquet":
        return [(source.name, _parquet_rows(source))]
    from python_calamine import CalamineWorkbook

    if suffix != ".xls":
        with source.open() as file:
            check_unpacked_size(file, MAX_UNPACKED_BYTES)
    book = CalamineWorkbook.from_filelike(io.BytesIO(source.read()))
    sheets = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        for name in book.sheet_names
    }
    # Beside a sheet of essays, one that has only short lines holds notes.
    sheets = {
        name: rows
        for name, rows in sheets.items()
        if any(_words(cell) >= _PROSE_WORDS for row in rows for cell in row)
    } or sheets
    return [
        (f"{source.name}:{name}" if len(sheets) > 1 else source.name, _named_rows(rows, wanted))
        for name, rows in sheets.items()
    ]


def _text_column(rows: Sequence[dict[str, Any]], names: Sequence[str]) -> str:
    def holds_prose(name: str) -> bool:
        cells = [row[name] for row in rows if not _is_blank(row.get(name))]
        prose = sum(
            _words(c) >= _PROSE_WORDS or _words(c) >= 6 and any(stop in c for stop in ".!?")
            for c in cells
        )
        return prose > 0 and prose >= 0.3 * len(cells)

    candidates = [name for name in names if holds_prose(name)]
    candidates = candidates or [
        name for name in names if name.lower() in _TEXT_NAMES or len(names) == 1
    ]
    if len(candidates) != 1:
        cause = (
            f"{' and '.join(candidates)} could each be the text"
            if candidates
            else "no column looks like text"
        )
        raise ColumnError(f"{cause}. Choose one with --text-column: {', '.join(names)}")
    return candidates[0]


def _records(
    source: Source, prefix: str, rows: Iterator[Row], columns: Columns
) -> Iterator[Record]:
    sample = list(islice(rows, _SAMPLE))
    good = [row for _, row in sample if isinstance(row, dict)]
    names = list(dict.fromkeys(name for row in good for name in row))
    text_name = id_name = ""
    if good:
        text_name = (
            find_column(columns.text, names, "--text-column")
            if columns.text
            else _text_column(good, names)
        )
        id_name = next((name for name in names if name.lower() == "id"), "")
        id_name = find_column(columns.id, names, "--id-column") if columns.id else id_name
    for number, row in chain(sample, rows):
        place = f"{prefix}:{number}"
        if isinstance(row, str):
            yield source.record(place, error=f"{place}: {row}")
            continue
        name = place if _is_blank(row.get(id_name)) else str(row[id_name])
        others = {
            key: cell
            for key, cell in row.items()
            if key != text_name and not key == id_name == "id"
        }
        text = row.get(text_name)
        if text_name not in row or isinstance(text, list | dict):
            yield source.record(
                name, error=f"{place}: it has no text under {text_name!r}", columns=others
            )
        else:
            yield source.record(name, text="" if text is None else str(text), columns=others)


def table_records(source: Source, columns: Columns) -> Iterator[Record]:
    """A record for each row. A workbook's sheets without a text column are passed over."""
    faults, found = [], False
    for prefix, rows in _sheets(source, columns.text):
        try:
            for record in _records(source, prefix, rows, columns):
                found = True
                yield record
        except ColumnError as error:
            faults.append(ColumnError(f"{prefix}: {error}"))
            if "could each be" in str(error):
                raise faults[-1] from None
    if not found:
        raise faults[0] if faults else CoherenceError("it has no rows of texts")
