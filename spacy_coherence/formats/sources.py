"""A file to read, whether it is on disk, in memory, in a pipe or inside a zip."""

import io
import re
import shutil
import tempfile
import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any, NoReturn

from ..errors import CoherenceError
from .records import Record

MAX_WHOLE_FILE_BYTES = 500_000_000
_HEAD_BYTES = 200
# White space, byte-order marks and the empty halves of UTF-16
_BEFORE_TEXT = b" \t\r\n\xef\xbb\xbf\xff\xfe\0"
# "J. Smith essay" and "Essay 2.1" have a dot, but no ending.
_ENDING = re.compile(r"\.(?!\d+\Z)[\w-]+\Z")


def ending_of(name: str) -> str:
    found = _ENDING.search(name.rstrip())
    return found[0].lower() if found else ""


def _raise(error: Exception) -> NoReturn:
    raise error


class _Kept:
    """What came through a pipe, in a scratch file that lasts as long as this does."""

    def __init__(self, pipe: IO[bytes]) -> None:
        with tempfile.NamedTemporaryFile(delete=False) as file:
            self._path = Path(file.name)
            weakref.finalize(self, self._path.unlink, missing_ok=True)
            shutil.copyfileobj(pipe, file)

    def open(self) -> IO[bytes]:
        return self._path.open("rb")


@dataclass(frozen=True)
class Source:
    """A file's name as the user knows it, and a way to its bytes.

    open: Gives the bytes from the start, as often as it is called.
    ending: What tells the format: the name's own ending, unless the contents told another.
    path: The file on disk that holds the bytes, if there is one.
    label, author: What to call the text before people, and whose it is.
    """

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    ending: str
    path: Path | None = None
    label: str = ""
    author: str | None = None

    @classmethod
    def on_disk(cls, path: Path) -> "Source":
        return cls(str(path), lambda: path.open("rb"), ending_of(path.name), path)

    @classmethod
    def in_memory(cls, data: bytes, name: str) -> "Source":
        return cls(name, partial(io.BytesIO, data), ending_of(name))

    @classmethod
    def piped(cls, pipe: IO[bytes], name: str) -> "Source":
        return cls(name, _Kept(pipe).open, ending_of(name))

    @classmethod
    def failing(cls, name: str, error: Exception) -> "Source":
        """Stands for something that cannot be read, so that it has its row among the results."""
        return cls(name, partial(_raise, error), "")

    @property
    def file_name(self) -> str:
        return PurePath(self.name).name

    def check_size(self, limit: int = MAX_WHOLE_FILE_BYTES) -> None:
        with self.open() as file:
            if file.seek(limit) == limit and file.read(1):
                raise CoherenceError(f"it is over the limit of {limit // 10**6} MB; split it")

    def read(self, limit: int = MAX_WHOLE_FILE_BYTES) -> bytes:
        self.check_size(limit)
        with self.open() as file:
            return file.read()

    def is_markup(self) -> bool:
        """Whether it starts with a tag, in UTF-8 or UTF-16."""
        with self.open() as file:
            return file.read(_HEAD_BYTES).lstrip(_BEFORE_TEXT).startswith(b"<")

    def record(self, id: str | None = None, **contents: Any) -> Record:
        """A record from this file, which goes by the file's name unless it has an id."""
        id = id or self.name
        if self.author and not contents.get("author"):
            contents["author"] = self.author
            contents.setdefault("columns", {"author": self.author})
        contents["author"] = contents.get("author") or None
        short_id = (
            self.label + id.removeprefix(self.name)
            if self.label and id.startswith(self.name)
            else id
        )
        return Record(id, short_id=short_id, file=self.name, path=self.path, **contents)
