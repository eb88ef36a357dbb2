"""A running record of finished texts, so that a stopped run goes on where it was."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, cast

from .. import storage
from ..errors import CoherenceError
from ..formats.outputs import beside, claimed, naming_output
from ..formats.sources import Source
from ..version import __version__
from .running import Setup, component
from .workers import It, Workers, run

log = logging.getLogger(__name__)


class Journal:
    """A file with a line that identifies the job, and then a line of JSON for each text."""

    def __init__(self, path: Path, job: str) -> None:
        """Keep what the file holds of this job, and nothing of any other."""
        self._path, self.done = path, 0
        heading = f"{job}\n".encode()
        with path.open("a+b") as file:
            file.seek(0)
            if file.readline() == heading:
                size = len(heading)
                for line in takewhile(_is_whole, file):
                    self.done += 1
                    size += len(line)
                file.truncate(size)
            else:
                file.truncate(0)
                file.write(heading)

    def add(self, entry: Any) -> None:
        with self._path.open("ab") as file:
            file.write(json.dumps(entry).encode() + b"\n")
        self.done += 1

    def __iter__(self) -> Iterator[Any]:
        with self._path.open("rb") as file:
            file.readline()
            yield from map(json.loads, file)


def _is_whole(line: bytes) -> bool:
    """A kill or a full disk cuts the last line short, and a power cut may leave zeros in it."""
    return line.endswith(b"\n") and b"\0" not in line


def _stamp(source: Source) -> object:
    """Changes when the file does."""
    try:
        if source.path:
            status = source.path.stat()
            return source.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        with source.open() as file:
            return source.name, hashlib.file_digest(cast(Any, file), "sha256").hexdigest()
    except (OSError, CoherenceError) as error:
        return source.name, str(error)


def job_name(sources: Sequence[Source], setup: Setup, *settings: object) -> str:
    """Changes whenever the inputs, the settings, the weights or the release do."""
    pipe = component(setup)
    versions = (__version__, pipe.assessor.version, pipe.rater and pipe.rater.version)
    described = [list(map(_stamp, sources)), replace(setup, threads=None), versions, settings]
    return storage.fingerprint(ascii(described).encode())


@contextmanager
def resumed(
    output: Path,
    job: str,
    work: Callable[[Setup, Sequence[It]], list[Any]],
    setup: Setup,
    items: Iterable[It],
    workers: Workers,
    total: int | None = None,
) -> Iterator[Journal]:
    """Do what is left of a job, and give every item's result, as JSON gives it back.

    The journal lies hidden beside the output until the caller has written that and left the
    block. No other run can take the same output meanwhile.
    """
    path = beside(output, "journal")
    with claimed(output):
        with naming_output(output):
            journal = Journal(path, job)
        if journal.done:
            log.info("Going on after %d texts", journal.done)
        left = total and total - journal.done
        try:
            for result in run(work, setup, islice(items, journal.done, None), workers, left):
                with naming_output(output):
                    journal.add(result)
            yield journal
        except BaseException:
            if journal.done:
                log.info("The work on %d texts is kept: the same command goes on", journal.done)
            else:
                path.unlink()
            raise
        path.unlink()
