"""The files inside a zip, as a learning platform exports a class's work."""

import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import IO

from ..errors import CoherenceError
from .folders import is_litter
from .readers import is_known
from .sources import Source, ending_of

MAX_FILES = 10_000
MAX_BYTES = 2_000_000_000
MAX_DEPTH = 2
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


@dataclass
class Allowance:
    """What a zip has unpacked to so far, with the zips inside it."""

    files: int = 0
    size: int = 0

    def spend(self, files: int, size: int) -> None:
        files, size = self.files + files, self.size + size
        if files > MAX_FILES:
            raise CoherenceError(f"it is over the limit of {MAX_FILES:,} files in a zip; unpack it")
        if size > MAX_BYTES:
            limit = f"{MAX_BYTES / 10**9:g} GB"
            raise CoherenceError(f"it unpacks to more than the limit of {limit}; unpack it")
        self.files, self.size = files, size


def _name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and Windows may write backslashes."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED:
        raise CoherenceError("it is locked with a password; unpack the zip first")
    try:
        return archive.open(member)
    except NotImplementedError:
        raise CoherenceError("it is packed in an unusual way; unpack the zip first") from None


def members(archive: zipfile.ZipFile, source: Source, allowance: Allowance) -> list[Source]:
    """The zip's files in name order. Nothing is written to disk, whatever their names say."""
    found, size = [], 0
    for member in sorted(archive.infolist(), key=lambda member: _name(member).split("/")):
        parts = [part for part in _name(member).split("/") if part not in ("", ".", "..")]
        if _name(member).endswith("/") or not parts or any(map(is_litter, parts)):
            continue
        name, opener = "/".join([source.name, *parts]), partial(_open, archive, member)
        found.append(Source(name, opener, ending_of(name), author=source.author))
        size += member.file_size if is_known(found[-1]) else 0
    allowance.spend(len(found), size)
    return found
