"""The sheets of Excel and OpenDocument workbooks."""

import datetime
import io
import logging
import zipfile
from collections.abc import Iterator
from typing import Any

from ...errors import CoherenceError
from ..documents.archives import MAX_UNPACKED_BYTES, check_unpacked_size
from ..documents.html import html_tables
from ..sources import Source
from .cells import Line

log = logging.getLogger(__name__)


def _plain(cell: Any) -> Any:
    """A cell as a JSON value. A workbook keeps every number as a float."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return str(cell)
    return cell


def _lines(sheet: Any) -> Iterator[Line]:
    for number, cells in enumerate(sheet.to_python(skip_empty_area=False), 1):
        if cells.count("") < len(cells):
            yield number, list(map(_plain, cells))


def _web_sheets(source: Source) -> dict[str, Iterator[Line]]:
    """The tables of a web page that a site has named as a workbook."""
    tables = html_tables(source.read())
    if not any(tables):
        raise CoherenceError("it is not really a workbook; open it, and save it as .xlsx")
    return {f"table{k}": enumerate(rows, 1) for k, rows in enumerate(tables, 1)}


def visible_sheets(source: Source) -> dict[str, Iterator[Line]]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    if source.is_markup():
        return _web_sheets(source)
    file = io.BytesIO(source.read())
    if zipfile.is_zipfile(file):
        check_unpacked_size(file, MAX_UNPACKED_BYTES)
    file.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(file)
    except PasswordError:
        raise CoherenceError("it is locked with a password; save a copy without one") from None
    sheets = {}
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible:
            log.warning("%s: passing over the hidden sheet %s", source.name, about.name)
        elif about.typ == SheetTypeEnum.WorkSheet:
            sheets[about.name] = _lines(book.get_sheet_by_name(about.name, load_merged_cells=False))
    return sheets
