"""The format of a pipe, or of a file whose name does not tell."""

import re
import zipfile
from itertools import islice

from ..decoding import text_lines
from .records import Columns
from .sources import Source
from .tables.cells import FAMILIAR_NAMES, TEXT_NAMES, folded, is_blank, is_long
from .tables.delimited import SAMPLE_LINES, lenient_rows, separator_of_most
from .tables.header import find_header

_SIGNATURES = {b"%PDF-": ".pdf", b"PAR1\x15": ".parquet", b"{\\rtf": ".rtf", b"PK\x03\x04": ".zip"}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OFFICE_PARTS = {"word/document.xml": ".docx", "xl/workbook.xml": ".xlsx"}
_OPEN_DOCUMENTS = {b"opendocument.text": ".odt", b"opendocument.spreadsheet": ".ods"}
_HTML = re.compile(r"\s*<(?:!doctype html|html)\b", re.IGNORECASE)
_TREES = re.compile(r"\s*\((?:S1|TOP|ROOT|S|)\s*\([A-Z]")
_JSON = re.compile(
    r'\s*(?:\[\s*){0,2}\{\s*"[^"]*"\s*:|\s*\[\s*"(?:[^"\\]|\\.)*"\s*(?:,\s*"|\]\s*\Z)'
)
_HEAD_BYTES = 200


def _zip_ending(source: Source) -> str:
    with source.open() as file, zipfile.ZipFile(file) as archive:
        names = archive.namelist()
        if "mimetype" in names:
            with archive.open("mimetype") as part:
                kind = part.read(_HEAD_BYTES)
            return next((end for mark, end in _OPEN_DOCUMENTS.items() if mark in kind), ".zip")
    return next((ending for part, ending in _OFFICE_PARTS.items() if part in names), ".zip")


def ending_by_signature(source: Source) -> str | None:
    with source.open() as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(_OLD_OFFICE):
        return ".xls"
    ending = next((end for mark, end in _SIGNATURES.items() if head.startswith(mark)), None)
    return _zip_ending(source) if ending == ".zip" else ending


def _has_quoted_text(rows: list[list[str]], lines: list[str]) -> bool:
    """Whether a text is written as a spreadsheet would write it: in quotes, its own doubled."""
    whole = "".join(lines)
    texts = (cell for row in rows for cell in row if is_long(cell))
    return any('"' + cell.replace('"', '""') + '"' in whole for cell in texts)


def _is_table(lines: list[str], asked: Columns) -> bool:
    """An essay may have tabs, and commas without spaces. A table has its header or its quotes."""
    first = folded(lines[0].strip())
    if asked.text and first == folded(asked.text):
        return True
    dialect = separator_of_most(lines)
    if dialect is None:
        rows = lenient_rows(lines, ",") if first in TEXT_NAMES else []
        return all(len(row) == 1 for row in rows) and _has_quoted_text(rows[1:2], lines)
    rows = lenient_rows(lines, dialect.separator)
    full = [row for row in rows if sum(not is_blank(cell) for cell in row) > 1]
    if 2 * sum(len("".join(row)) for row in full) < sum(map(len, lines)):
        return False
    if _has_quoted_text(full, lines):
        return True
    names = FAMILIAR_NAMES | {folded(asked.text or "text")}
    at = find_header(rows, names)
    if at is None or lines[0].startswith("|"):  # The second is a Markdown table.
        return False
    return any(folded(cell) in names and not cell.endswith(":") for cell in rows[at])


def ending_by_text(source: Source, asked: Columns) -> str:
    lines = list(islice(text_lines(source.open), SAMPLE_LINES))
    start = "".join(lines)
    if _TREES.match(start):
        return ".mrg"
    if _HTML.match(start):
        return ".html"
    if _JSON.match(start):
        return ".json"
    return ".csv" if start.strip() and _is_table(lines, asked) else ".txt"
