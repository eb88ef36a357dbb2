"""Tables with one text a row."""

import logging
import re
from collections.abc import Iterator
from dataclasses import astuple, replace
from itertools import chain, islice
from typing import Any

from ...errors import CoherenceError
from ..records import Columns, Record
from ..sources import Source
from .cells import (
    TEXT_NAMES,
    ColumnError,
    Fault,
    Row,
    find_column,
    folded,
    is_blank,
    is_long,
    listed,
)
from .chats import CHAT_NAMES, as_chat, last_exchange, last_request
from .columns import Roles, find_roles, likely_text_columns, names_in
from .delimited import delimited_lines
from .header import is_unnamed, named_rows
from .json_rows import json_rows
from .lines import table_lines
from .parquet import parquet_rows
from .workbooks import visible_sheets

__all__ = ["ENDINGS", "STREAMED", "ColumnError", "find_column", "table_records"]

log = logging.getLogger(__name__)

_DELIMITED = (".csv", ".tsv", ".tab")
_JSON = (".jsonl", ".ndjson", ".json")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
STREAMED = (*_DELIMITED, *_JSON)
ENDINGS = (*STREAMED, *_WORKBOOKS, ".parquet")
_SAMPLE = 200
_NOTES = re.compile(r"note|read ?me|about|instruction|info|rubric|legend|cover", re.IGNORECASE)


def _prompt(cell: Any) -> str | None:
    if turns := as_chat(cell):
        return last_request(turns)
    return None if is_blank(cell) else str(cell)


class _Table:
    """A file's or a sheet's rows, the first few at hand. place: What its rows' ids start with."""

    def __init__(self, source: Source, place: str, rows: Iterator[Row]) -> None:
        self._source, self.place = source, place
        first = list(islice(rows, _SAMPLE))
        self._rows = chain(first, rows)
        self.is_empty = not first
        self.sample = [row for _, row in first if not isinstance(row, Fault)]
        self.names = names_in(self.sample)

    def records(self, asked: Columns) -> Iterator[Record]:
        roles = find_roles(self.sample, asked) if self.sample else None
        for number, row in self._rows:
            place = f"{self.place}:{number}"
            if isinstance(row, Fault):
                empty = _other_cells(dict.fromkeys(self.names), roles) if roles else {}
                yield self._source.record(place, error=f"{place}: {row.cause}", columns=empty)
            else:
                roles = roles or find_roles([row], asked)
                yield self._record(place, row, roles)

    def _record(self, place: str, row: dict[str, Any], roles: Roles) -> Record:
        name = row.get(roles.id or "")
        parts = [str(row[part]).strip() for part in roles.author if not is_blank(row.get(part))]
        try:
            contents = _text_and_prompt(row, roles)
        except CoherenceError as error:
            contents = {"error": f"{place}: {error}"}
        return self._source.record(
            place if is_blank(name) else str(name).strip(),
            author=" ".join(parts),
            columns=_other_cells(row, roles),
            row=row,
            **contents,
        )


def _other_cells(row: dict[str, Any], roles: Roles) -> dict[str, Any]:
    """All but the text, and but a column named `id` whose cell is the row's id."""
    left_out = (roles.text, "id" if roles.id == "id" else None)
    return {name: cell for name, cell in row.items() if name not in left_out}


def _text_and_prompt(row: dict[str, Any], roles: Roles) -> dict[str, str | None]:
    prompt, column = _prompt(row.get(roles.prompt or "")), roles.text
    if row.get(column) is None and column in CHAT_NAMES:  # A corpus may mix the kinds of chat.
        column = next((name for name in CHAT_NAMES if row.get(name)), column)
    cell = row.get(column)
    if turns := as_chat(cell):
        exchange = last_exchange(turns)
        return {"text": exchange.answer, "prompt": prompt or exchange.prompt}
    if isinstance(cell, list) and all(isinstance(part, str) for part in cell):
        cell = "\n\n".join(cell)
    is_missing = column not in row and not is_unnamed(column)
    if is_missing or isinstance(cell, list | dict):
        raise CoherenceError(f"it has no text under {listed([column])!r}")
    if cell is None and roles.id and is_long(row.get(roles.id)):
        raise CoherenceError("it looks like the rest of the row above; put that text in quotes")
    return {"text": "" if cell is None else str(cell), "prompt": prompt}


def _holds_work(sheet: _Table, text_names: set[str]) -> bool:
    """Whether a sheet has texts, however short, and not only notes, marks or a list of names."""
    if text_names.intersection(map(folded, sheet.names)):
        return True
    if len(sheet.names) > 1 and likely_text_columns(sheet.sample):
        return True
    long_rows = [row for row in sheet.sample if any(map(is_long, row.values()))]
    return bool(long_rows) and not _NOTES.search(sheet.place.rpartition(":")[2])


def _workbook_records(source: Source, asked: Columns, named: list[str]) -> Iterator[Record]:
    """One sheet's trouble costs no other, and a sheet that is passed over is named."""
    sheets = []
    for name, lines in visible_sheets(source).items():
        place = f"{source.name}:{name}"
        if not (sheet := _Table(source, place, named_rows(lines, named, place))).is_empty:
            sheets.append(sheet)
    found = [
        name
        for sheet in sheets
        if len(sheet.names) > 1
        for name in likely_text_columns(sheet.sample)
    ]
    text_names = set(map(folded, [*TEXT_NAMES, *found, asked.text or "text"]))
    chosen = [sheet for sheet in sheets if _holds_work(sheet, text_names)] or sheets
    for sheet in sheets:
        if sheet not in chosen:
            log.warning("%s: passing over this sheet, which has no column of texts", sheet.place)
    if len(chosen) == 1:
        chosen[0].place = source.name
        yield from chosen[0].records(asked)
        return
    for sheet in chosen:
        # Where every answer is a word or two, the other sheets tell which column is meant.
        shared = [name for name in sheet.names if name in found]
        is_unclear = not asked.text and len(shared) == 1 and not likely_text_columns(sheet.sample)
        try:
            yield from sheet.records(replace(asked, text=shared[0]) if is_unclear else asked)
        except ColumnError as error:
            yield source.record(sheet.place, error=f"{sheet.place}: {error}")


def _records(source: Source, asked: Columns) -> Iterator[Record]:
    named = [name for name in astuple(asked) if name]
    if source.ending in _WORKBOOKS:
        return _workbook_records(source, asked, named)
    if source.ending in _DELIMITED:
        rows = named_rows(delimited_lines(table_lines(source)), named, source.name)
    else:
        rows = json_rows(source) if source.ending in _JSON else parquet_rows(source)
    return _Table(source, source.name, rows).records(asked)


def table_records(source: Source, asked: Columns) -> Iterator[Record]:
    """A record for each row, with its text or with what is wrong with it."""
    is_empty = True
    for record in _records(source, asked):
        is_empty = False
        yield record
    # Spark writes a part for each of its tasks, even for one that had no rows.
    if is_empty and not source.file_name.startswith("part-"):
        raise CoherenceError("it has no rows of texts")
