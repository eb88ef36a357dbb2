"""The format of a pipe, or of a file whose name does not tell."""

import re
import zipfile
from itertools import islice

from ..decoding import text_lines
from .records import Columns
from .sources import Source
from .tables.cells import TEXT_NAMES, Fault, folded, is_blank, is_long
from .tables.delimited import SAMPLE_LINES, delimited_lines, lenient_rows, separator_of_most
from .tables.header import find_header

_SIGNATURES = {b"%PDF-": ".pdf", b"PAR1": ".parquet", b"{\\rtf": ".rtf", b"PK\x03\x04": ".zip"}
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
        return ".doc" if source.ending == ".doc" else ".xls"
    ending = next((end for mark, end in _SIGNATURES.items() if head.startswith(mark)), None)
    return _zip_ending(source) if ending == ".zip" else ending


def _is_one_column(lines: list[str], asked: Columns) -> bool:
    """Under the name that was asked for; or under one such as "text", with a cell in quotes."""
    name = folded(lines[0].strip())
    if asked.text and name == folded(asked.text):
        return True
    cells = [row for _, row in delimited_lines(iter(lines))] if name in TEXT_NAMES else []
    body = "".join(lines[1:])
    written = [row[0].replace('"', '""') for row in cells[1:] if row and not isinstance(row, Fault)]
    return any(f'"{cell}"' in body and is_long(cell) for cell in written) and all(cells[:-1])


def _is_table(lines: list[str], asked: Columns) -> bool:
    dialect = separator_of_most(lines)
    if dialect is None:
        return _is_one_column(lines, asked)
    rows = lenient_rows(lines, dialect.separator)
    full = [row for row in rows if sum(not is_blank(cell) for cell in row) > 1]
    if len(full) < 2 or 2 * sum(len("".join(row)) for row in full) < sum(map(len, lines)):
        return False
    if dialect.separator in ",;":
        return True
    # An essay may have tabs, after the numbers of a list, and an answer may be a Markdown table.
    has_header = find_header(rows, [asked.text] if asked.text else []) == 0 and rows[0] == full[0]
    return dialect.separator == "\t" and has_header and not rows[0][0].endswith(":")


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
