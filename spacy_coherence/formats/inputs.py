"""Files, folders, zips, bytes and standard input, as records."""

import sys
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import CoherenceError
from . import archives, documents
from .authors import with_authors
from .blackboard import without_receipts
from .folders import files_in, worth_reading
from .readers import ZIP, identified, records_in
from .records import Columns, Record, within_limit
from .sources import Source
from .tables import ColumnError

STDIN = Path("-")
_NOTHING_TO_READ = "holds no files to read; add .txt, .md, .docx, .pdf, .csv, .xlsx or .jsonl files"


def _named_file(path: Path) -> Source:
    """A pipe can be read only once, so its bytes are kept."""
    if path == STDIN:
        return Source.piped(sys.stdin.buffer, "stdin")
    if path.is_fifo():
        with path.open("rb") as pipe:
            return Source.piped(pipe, str(path))
    return Source.on_disk(path)


def list_sources(paths: Sequence[Path]) -> list[Source]:
    """The files named, and those in the folders named, in order."""
    sources = []
    for path in paths:
        if path != STDIN and path.is_dir():
            found = worth_reading(with_authors(files_in(path)), str(path))
            if not found:
                raise CoherenceError(f"{path} {_NOTHING_TO_READ}")
            sources += found
        else:
            sources.append(_named_file(path))
    return without_receipts(with_authors(sources))


def uploaded(data: bytes, name: str) -> list[Source]:
    """A file that is given as bytes. Any folders in its name are the sender's, and are kept."""
    return without_receipts(with_authors([Source.in_memory(data, name)], keep_folders=True))


def count_texts(sources: Sequence[Source]) -> int | None:
    """How many records there will be, if that is known before the files are read."""
    return len(sources) if all(source.ending in documents.ENDINGS for source in sources) else None


def _cause(error: Exception, source: Source) -> str:
    if isinstance(error, CoherenceError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    # Each format's library has its own errors for a damaged file.
    return f"it is damaged, locked, or not really a {source.ending} file ({error}); save it again"


def _zip_records(
    source: Source, columns: Columns, allowance: archives.Allowance, depth: int
) -> Iterator[Record]:
    if depth > archives.MAX_DEPTH:
        raise CoherenceError(f"it lies inside {archives.MAX_DEPTH} other zips; unpack it")
    with source.open() as file, zipfile.ZipFile(file) as archive:
        members = with_authors(archives.members(archive, source, allowance))
        if not (members := without_receipts(worth_reading(members, source.name))):
            raise CoherenceError(f"it {_NOTHING_TO_READ}")
        for member in members:
            yield from _records(
                member, columns, len(members) == 1 and depth == 1, allowance, depth + 1
            )


def _records(
    source: Source, columns: Columns, is_alone: bool, allowance: archives.Allowance, depth: int = 1
) -> Iterator[Record]:
    try:
        source = identified(source, columns)
        if source.ending == ZIP:
            yield from _zip_records(source, columns, allowance, depth)
        else:
            yield from map(within_limit, records_in(source, columns))
    except Exception as error:
        if is_alone and isinstance(error, ColumnError):
            raise ColumnError(f"{source.name}: {error}", error.columns) from None
        yield source.record(error=f"{source.name}: {_cause(error, source)}")


def read_records(
    sources: Sequence[Source], columns: Columns, prompt: str | None = None
) -> Iterator[Record]:
    """Every text in the files. What cannot be read becomes a record with an error.

    Only a lone table whose columns are unclear raises, since nothing is left to go on with.
    prompt: For the texts that do not bring their own.
    """
    for source in sources:
        for record in _records(source, columns, len(sources) == 1, archives.Allowance()):
            yield replace(record, prompt=prompt) if prompt and not record.prompt else record


def read_paths(paths: Sequence[Path], columns: Columns) -> Iterator[Record]:
    return read_records(list_sources(paths), columns)
