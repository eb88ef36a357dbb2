"""A file to read, whether it is on disk, in memory or inside a zip."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from .records import Record


@dataclass(frozen=True)
class Source:
    """name: As the user would know it. open: Gives its bytes from the start, as often as needed."""

    name: str
    open: Callable[[], IO[bytes]]
    path: Path | None = None
    author: str | None = None

    @classmethod
    def on_disk(cls, path: Path, author: str | None = None) -> "Source":
        return cls(str(path), lambda: path.open("rb"), path, author)

    @classmethod
    def in_memory(cls, data: bytes, name: str) -> "Source":
        return cls(name, partial(io.BytesIO, data))

    @property
    def ending(self) -> str:
        return PurePath(self.name).suffix.lower()

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()

    def record(self, id: str | None = None, **contents: Any) -> Record:
        """A record from this file, which goes by the file's name unless it has an id."""
        contents["author"] = contents.get("author") or self.author
        return Record(id or self.name, file=self.name, path=self.path, **contents)
