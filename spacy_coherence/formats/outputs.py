"""Output files: checked before the work, held by one run, and whole or not there at all."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import CoherenceError
from .sources import Source
from .writers import WRITERS, Row, Rows, write_parquet

__all__ = [
    "FORMATS",
    "Row",
    "beside",
    "check_output",
    "claimed",
    "naming_output",
    "whole_file",
    "write_rows",
]

FORMATS = tuple(WRITERS)


def beside(output: Path, kind: str) -> Path:
    """A hidden file that belongs to an output, by whatever link that is named."""
    real = output.resolve()
    return real.with_name(f".{real.name}.{kind}")


def check_output(output: Path, inputs: Sequence[Source], formats: Sequence[str]) -> None:
    """Refuse, before any work is done, an output that cannot or must not be written."""
    if output.exists() and any(
        source.path and source.path.exists() and output.samefile(source.path) for source in inputs
    ):
        raise CoherenceError(
            f"{output} is one of the inputs; give the output another name, outside any "
            "folder being read"
        )
    if output.suffix.lower() not in formats or output.is_dir():
        raise CoherenceError(f"{output} must be a file that ends in {', '.join(formats)}")
    with naming_output(output):
        output.parent.mkdir(parents=True, exist_ok=True)
        if output.exists():
            output.open("ab").close()  # It may be read-only, or open in Excel.


@contextmanager
def naming_output(output: Path) -> Iterator[None]:
    """A failure to write, as on a full disk, names the output and not a scratch file."""
    try:
        yield
    except OSError as error:
        raise CoherenceError(f"cannot write {output}: {error.strerror or error}") from error


@contextmanager
def claimed(output: Path) -> Iterator[None]:
    """Keep other runs from the output. The system lets go of the lock when a run is killed."""
    from filelock import FileLock, Timeout

    path = beside(output, "lock")
    lock = FileLock(path, timeout=0)
    with naming_output(output):
        try:
            lock.acquire()
        except Timeout:
            raise CoherenceError(
                f"another run is writing {output}; wait for it, or give this one another output"
            ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows will not delete an open file.
            path.unlink()
        lock.release()


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A scratch file that takes the path's place, and its permissions, once it is complete."""
    scratch = beside(path, f"{secrets.token_hex(4)}.tmp")
    try:
        with naming_output(path):
            yield scratch
            if path.exists():
                shutil.copymode(path, scratch)
            scratch.replace(path.resolve())
    finally:
        scratch.unlink(missing_ok=True)


def write_rows(path: Path, names: Sequence[str], rows: Rows, keep_nested: bool = False) -> None:
    """Write a table in the format of the path's ending.

    keep_nested: Whether Parquet keeps lists and objects as they are, as JSON lines always do.
    """
    ending = path.suffix.lower()
    with whole_file(path) as scratch:
        if keep_nested and ending == ".parquet":
            write_parquet(scratch, names, rows, keep_nested)
        else:
            WRITERS[ending](scratch, names, rows)
