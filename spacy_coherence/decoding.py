"""Bytes to text."""

import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import islice
from typing import IO

from .errors import CoherenceError


def _read(data: bytes) -> tuple[str, str]:
    """The text and its encoding: Unicode with a byte-order mark, UTF-8, or else Windows-1252."""
    from bs4.dammit import UnicodeDammit

    if not data.lstrip(b"\xef\xbb\xbf\xff\xfe"):
        return "", "utf-8"
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if found.unicode_markup is None or found.unicode_markup.count("\0") > 1 + len(data) // 200:
        raise CoherenceError("it is not a text file; save it as UTF-8 text or as .docx")
    return found.unicode_markup, found.original_encoding or "utf-8"


def decode(data: bytes) -> str:
    return _read(data)[0]


def text_lines(opener: Callable[[], AbstractContextManager[IO[bytes]]]) -> Iterator[str]:
    """A file's lines with their endings, without holding a large file in memory."""
    with opener() as file:
        start = file.read(4096)
        # Only bytes outside ASCII tell encodings apart, and the first may come late.
        rest = (
            start
            + file.readline()
            + b"".join(islice((line for line in file if not line.isascii()), 500))
        )
    encoding = _read(start if 0 in start else rest)[1]
    with opener() as file, io.TextIOWrapper(file, encoding, errors="replace", newline="") as text:
        yield text.readline().removeprefix("\ufeff")
        yield from text
