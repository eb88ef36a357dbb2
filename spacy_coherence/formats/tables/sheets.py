"""Which of a workbook's sheets hold texts."""

import logging
import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from ..records import Columns, Record
from ..sources import Source
from .cells import TEXT_NAMES, ColumnError, folded, is_long
from .columns import likely_text_columns
from .header import named_rows
from .table import Table
from .workbooks import visible_sheets

log = logging.getLogger(__name__)

_NOTES = re.compile(r"note|read ?me|about|instruction|info|rubric|legend|cover", re.IGNORECASE)


def _text_columns(sheet: Table) -> list[str]:
    """A lone column of sentences does not count, since a sheet of notes has one too."""
    return likely_text_columns(sheet.sample) if len(sheet.names) > 1 else []


def _holds_work(name: str, sheet: Table, text_names: Collection[str]) -> bool:
    """Whether a sheet has texts, however short, and not only notes, marks or a list of names."""
    if any(folded(column) in text_names for column in sheet.names):
        return True
    has_long_cells = any(is_long(cell) for row in sheet.sample for cell in row.values())
    return has_long_cells and not _NOTES.search(name)


def _sheet_records(
    source: Source, sheet: Table, asked: Columns, found: Collection[str]
) -> Iterator[Record]:
    """found: The other sheets' text columns, which tell where every answer is a word or two."""
    shared = [name for name in sheet.names if name in found]
    if not asked.text and len(shared) == 1 and not _text_columns(sheet):
        asked = replace(asked, text=shared[0])
    try:
        yield from sheet.records(asked)
    except ColumnError as error:
        yield source.record(sheet.place, error=f"{sheet.place}: {error}")


def workbook_records(source: Source, asked: Columns) -> Iterator[Record]:
    """One sheet's trouble costs no other, and a sheet that is passed over is named."""
    sheets = {}
    for name, lines in visible_sheets(source).items():
        place = f"{source.name}:{name}"
        sheet = Table(source, place, named_rows(lines, asked.names, place))
        if not sheet.is_empty:
            sheets[name] = sheet
    found = {column for sheet in sheets.values() for column in _text_columns(sheet)}
    text_names = {*TEXT_NAMES, *map(folded, found), folded(asked.text or "text")}
    working = [sheet for name, sheet in sheets.items() if _holds_work(name, sheet, text_names)]
    chosen = working or list(sheets.values())
    for sheet in sheets.values():
        if sheet not in chosen:
            log.warning("%s: passing over this sheet, which has no column of texts", sheet.place)
    if len(chosen) == 1:
        chosen[0].place = source.name
        yield from chosen[0].records(asked)
    else:
        for sheet in chosen:
            yield from _sheet_records(source, sheet, asked, found)
