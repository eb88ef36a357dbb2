"""Rows of results, written as CSV, TSV, JSON lines, Parquet or a workbook."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import CoherenceError
from .sources import Source

Row = dict[str, Any]

FORMATS = (".csv", ".tsv", ".jsonl", ".xlsx", ".parquet")
_ROW_GROUP = 2000
_OUR_TEXT_COLUMNS = ("text", "kind", "reason", "error", "version")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,8})(?:\.\d{1,6})?")


def check_output(output: Path, inputs: Sequence[Source], formats: Sequence[str]) -> None:
    """Refuse, before any work is done, an output that cannot or must not be written."""
    if output.exists() and any(
        source.path and source.path.exists() and output.samefile(source.path) for source in inputs
    ):
        raise CoherenceError(
            f"{output} is one of the inputs; give the output another name, outside any "
            "folder being read"
        )
    if output.suffix.lower() not in formats or output.is_dir():
        raise CoherenceError(f"{output} must be a file that ends in {', '.join(formats)}")
    output.parent.mkdir(parents=True, exist_ok=True)


@contextmanager
def naming_output(output: Path) -> Iterator[None]:
    """A failure to write, as on a full disk, names the output and not a scratch file."""
    try:
        yield
    except OSError as error:
        raise CoherenceError(f"cannot write {output}: {error.strerror or error}") from error


@contextmanager
def claimed(output: Path) -> Iterator[None]:
    """Keep other runs from the output. The system lets go of the lock when a run is killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(output.with_name(f".{output.name}.lock"), timeout=0)
    with naming_output(output):
        try:
            lock.acquire()
        except Timeout:
            raise CoherenceError(
                f"another run is writing {output}; wait for it, or give this one another output"
            ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A scratch file that takes the path's place only once it is complete."""
    scratch = path.with_name(f".{path.name}.tmp")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _flat(cell: Any) -> Any:
    if isinstance(cell, list | dict):
        cell = json.dumps(cell, ensure_ascii=False)
    return cell.encode(errors="replace").decode() if isinstance(cell, str) else cell


def _csv_cell(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    cell = _flat(cell)
    is_risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_risky else cell


def _write_workbook(path: Path, table: Iterable[Sequence[Any]]) -> None:
    from xlsxwriter import Workbook

    with Workbook(str(path), {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet("coherence")
        sheet.freeze_panes(1, 1)
        for r, cells in enumerate(table):
            for c, cell in enumerate(map(_flat, cells)):
                if isinstance(cell, str) and c and _PLAIN_NUMBER.fullmatch(cell):
                    cell = float(cell)
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                if write(r, c, cell):
                    raise CoherenceError(
                        f"row {r + 1} does not fit in a workbook; write .csv or .jsonl"
                    )


def _write_parquet(path: Path, names: Sequence[str], rows: Callable[[], Iterable[Row]]) -> None:
    """A first pass finds the columns' types; a column of mixed or nested cells becomes text."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    kinds: dict[str, set[type]] = {name: set() for name in names}
    for row in rows():
        for name, cell in row.items():
            if cell is not None:
                kinds[name].add(str if isinstance(cell, int) and abs(cell) >> 63 else type(cell))
    known = [
        ({bool}, pa.bool_()),
        ({int}, pa.int64()),
        ({float}, pa.float64()),
        ({int, float}, pa.float64()),
    ]
    types = {
        name: next(
            (
                kind
                for cells, kind in known
                if cells == (seen or {str if name in _OUR_TEXT_COLUMNS else float})
            ),
            pa.string(),
        )
        for name, seen in kinds.items()
    }
    with path.open("wb") as file, ParquetWriter(file, pa.schema(types)) as writer:
        remaining = iter(rows())
        while group := list(islice(remaining, _ROW_GROUP)):
            columns = {name: [row.get(name) for row in group] for name in names}
            for name in (name for name in names if types[name] == pa.string()):
                columns[name] = [
                    None if cell is None else str(_flat(cell)) for cell in columns[name]
                ]
            writer.write_table(pa.table(columns, writer.schema))


def write_rows(path: Path, names: Sequence[str], rows: Callable[[], Iterable[Row]]) -> None:
    """rows: Gives the rows, as often as it is called."""
    suffix = path.suffix.lower()
    table = (
        [row.get(name) for name in names]
        for part in ([dict(zip(names, names, strict=True))], rows())
        for row in part
    )
    with whole_file(path) as scratch:
        if suffix == ".xlsx":
            _write_workbook(scratch, table)
        elif suffix == ".parquet":
            _write_parquet(scratch, names, rows)
        elif suffix == ".jsonl":
            with scratch.open("w", encoding="utf8", errors="backslashreplace") as file:
                file.writelines(
                    json.dumps(dict.fromkeys(names) | row, ensure_ascii=False) + "\n"
                    for row in rows()
                )
        else:
            # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
            with scratch.open("w", encoding="utf-8-sig", newline="") as file:
                writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
                writer.writerows([_csv_cell(cell) for cell in cells] for cells in table)
