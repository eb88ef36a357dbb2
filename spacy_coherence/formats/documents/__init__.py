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
}
ENDINGS = (*_PLAIN, *_READERS, ".pdf")


def read_document(data: bytes, ending: str, name: str = "") -> Document:
    """The text of a file with one of `ENDINGS`. name: For a warning about what is passed over."""
    if ending.lower() in _PLAIN:
        return Document(decode(data), None)
    if ending.lower() == ".pdf":
        return assemble(pdf_parts(data, name))
    try:
        return assemble(_READERS[ending.lower()](data))
    except RecursionError:
        raise CoherenceError("its parts are nested too deeply; save it as .txt") from None
