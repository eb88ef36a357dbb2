"""The formats that are zip archives of XML, and their limits."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from ...errors import CoherenceError

Element = Any  # lxml has no type annotations

MAX_UNPACKED_BYTES = 500_000_000
MAX_XML_BYTES = 50_000_000
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_NO_TEXT = ("/media/", "/fonts/", "/Pictures/", "/Fonts/")


def check_unpacked_size(file: Path | IO[bytes], limit: int) -> None:
    """Refuse an Office file whose text would unpack to more than the limit."""
    with zipfile.ZipFile(file) as archive:
        size = sum(
            member.file_size
            for member in archive.infolist()
            if not any(folder in f"/{member.filename}" for folder in _NO_TEXT)
        )
    if size > limit:
        raise CoherenceError(
            f"it unpacks to {size // 10**6} MB and the limit is {limit // 10**6} MB; split it"
        )


@contextmanager
def opened(data: bytes, what: str) -> Iterator[zipfile.ZipFile]:
    """A word processor's file, with one message for whatever is wrong with its zip or its XML."""
    from lxml.etree import XMLSyntaxError

    if data.startswith(_COMPOUND_FILE):
        raise CoherenceError(
            "it has a password, or is an old .doc file; save it as .docx with no password"
        )
    try:
        check_unpacked_size(BytesIO(data), MAX_XML_BYTES)
        with zipfile.ZipFile(BytesIO(data)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, XMLSyntaxError) as error:
        raise CoherenceError(f"it is damaged, or is not {what}; save it again") from error


def local_name(element: Element) -> str:
    """Its tag without the namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
