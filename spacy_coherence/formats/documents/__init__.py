"""Files that hold one text each."""

from collections.abc import Callable

from ...decoding import decode
from .document import Document
from .docx import read_docx
from .pdf import read_pdf

__all__ = ["ENDINGS", "Document", "read_document"]


def _read_text(data: bytes) -> Document:
    return Document(decode(data), None)


_READERS: dict[str, Callable[[bytes], Document]] = {
    **dict.fromkeys(("", ".txt", ".text", ".md", ".markdown"), _read_text),
    ".docx": read_docx,
    ".pdf": read_pdf,
}
ENDINGS = tuple(_READERS)


def read_document(data: bytes, ending: str) -> Document:
    """The text of a file whose name has one of `ENDINGS`."""
    return _READERS[ending.lower()](data)
