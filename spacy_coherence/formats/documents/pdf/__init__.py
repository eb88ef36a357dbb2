"""PDF files, whose structure shows only in where their text stands and how large it is."""

import logging
from collections.abc import Sequence
from textwrap import shorten

from ....errors import CoherenceError
from ..document import Part
from .lines import Page, body_size, read_pages
from .margins import without_margins
from .paragraphs import find_parts
from .pictures import Pictures

log = logging.getLogger(__name__)

_LONGEST_PAGE_LIST = 60


def _wordless(pages: Sequence[Page], pictures: Pictures) -> str:
    """As in "pages 2, 5": those with such pictures and no text. Empty if there are none."""
    numbers = [k for k, page in enumerate(pages, 1) if page.pictures is pictures and not page.lines]
    listed = shorten(", ".join(map(str, numbers)), _LONGEST_PAGE_LIST, placeholder=" ...")
    return listed and f"{'page' if len(numbers) == 1 else 'pages'} {listed}"


def pdf_parts(data: bytes, name: str) -> list[Part]:
    """A text that lacks a scanned page would be marked for the gap, so it is refused."""
    pages = read_pages(data)
    if not any(page.lines for page in pages):
        raise CoherenceError("it has no text layer, as with a scan; run OCR on it first")
    pages, notes = without_margins(pages, body_size(pages))
    if scans := _wordless(pages, Pictures.SCAN):
        raise CoherenceError(
            f"it has no text layer on {scans}, as with a scan; run OCR on it first, "
            "or save it without the pages that are not part of the text"
        )
    if pictures := _wordless(pages, Pictures.SOME):
        log.warning("%s: passing over %s, with pictures but no text", name, pictures)
    return find_parts(pages) + notes
