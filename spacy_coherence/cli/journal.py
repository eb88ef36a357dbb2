"""A running record of finished documents, so that a killed run goes on where it stopped."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class Journal:
    """A hidden file beside the output: a line that identifies the job, then a line a document."""

    def __init__(self, output: Path, job: str) -> None:
        self._path = output.with_name(f".{output.name}.journal")
        heading = f"{job}\n".encode()
        self.done = 0
        with self._path.open("a+b") as file:
            file.seek(0)
            size = len(heading) if file.readline() == heading else 0
            for line in file if size else ():
                if line.endswith(b"\n"):  # The last line may have been cut short.
                    self.done += 1
                    size += len(line)
            file.truncate(size)
            file.write(b"" if size else heading)

    def add(self, entry: Any) -> None:
        with self._path.open("a", encoding="ascii", newline="\n") as file:
            file.write(json.dumps(entry) + "\n")

    def __iter__(self) -> Iterator[Any]:
        with self._path.open("rb") as file:
            file.readline()
            yield from map(json.loads, file)

    def remove(self) -> None:
        self._path.unlink()
