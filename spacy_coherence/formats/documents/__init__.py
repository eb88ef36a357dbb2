"""Files that hold one text each."""

from collections.abc import Callable

from ...decoding import decode
from ...errors import CoherenceError
from .document import Document, Part, assemble
from .docx import docx_parts
from .html import html_parts
from .odt import odt_parts
from .pdf import pdf_parts
from .rtf import rtf_parts

__all__ = ["ENDINGS", "Document", "read_document"]

_PLAIN = ("", ".txt", ".text", ".md", ".markdown")
_READERS: dict[str, Callable[[bytes], list[Part]]] = {
    ".docx": docx_parts,
    ".odt": odt_parts,
    ".rtf": rtf_parts,
    ".html": html_parts,
    ".htm": html_parts,
    ".pdf": pdf_parts,
}
ENDINGS = (*_PLAIN, *_READERS)


def read_document(data: bytes, ending: str) -> Document:
    """The text of a file whose name has one of `ENDINGS`."""
    if ending.lower() in _PLAIN:
        return Document(decode(data), None)
    try:
        return assemble(_READERS[ending.lower()](data))
    except RecursionError:
        raise CoherenceError("its parts are nested too deeply; save it as .txt") from None
