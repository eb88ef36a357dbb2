"""The text of word-processor and PDF files."""

import logging
import re
import zipfile
from pathlib import Path

from ..errors import CoherenceError

MAX_UNPACKED_BYTES = 500_000_000
MAX_DOCX_XML_BYTES = 50_000_000
_PAGE_NUMBER = re.compile(
    r"\A\s*(?:Page )?\d+(?: of \d+)?\s*\n|\n\s*(?:Page )?\d+(?: of \d+)?\s*\Z"
)


def check_unpacked_size(path: Path, limit: int) -> None:
    """Refuse an Office file whose text would unpack to more than the limit."""
    with zipfile.ZipFile(path) as archive:
        size = sum(
            member.file_size for member in archive.infolist() if "/media/" not in member.filename
        )
    if size > limit:
        raise CoherenceError(
            f"it unpacks to {size // 10**6} MB and the limit is {limit // 10**6} MB; split it"
        )


def docx_text(path: Path) -> str:
    import mammoth

    check_unpacked_size(path, MAX_DOCX_XML_BYTES)
    with path.open("rb") as file:
        return str(mammoth.extract_raw_text(file).value).strip()


def pdf_text(path: Path) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    pages = (
        _PAGE_NUMBER.sub("", page.extract_text()).strip() for page in pypdf.PdfReader(path).pages
    )
    text = "\n".join(page for page in pages if page)
    if not text:
        raise CoherenceError("it has no text layer, as with a scan; run OCR on it first")
    return text
