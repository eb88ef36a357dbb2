"""PDF files, whose structure shows only in where their text stands and how large it is."""

from ....errors import CoherenceError
from ..document import Part
from .lines import body_size, read_pages
from .margins import without_margins
from .paragraphs import find_parts


def pdf_parts(data: bytes) -> list[Part]:
    pages = read_pages(data)
    if not any(page.lines for page in pages):
        raise CoherenceError("it has no text layer, as with a scan; run OCR on it first")
    pages, notes = without_margins(pages, body_size(pages))
    return find_parts(pages) + notes
