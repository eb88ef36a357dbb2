"""PDF files."""

from io import BytesIO

from ...errors import CoherenceError
from .document import Document


def read_pdf(data: bytes) -> Document:
    import pypdf

    pages = (page.extract_text().strip() for page in pypdf.PdfReader(BytesIO(data)).pages)
    text = "\n".join(page for page in pages if page)
    if not text:
        raise CoherenceError("it has no text layer, as with a scan; run OCR on it first")
    return Document(text, None)
