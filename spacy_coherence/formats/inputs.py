"""Files, folders, bytes and standard input, as records."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import CoherenceError
from .folders import STDIN, list_files
from .readers import reader_for
from .records import MAX_CHARACTERS, Columns, Record
from .sources import Source
from .tables import ColumnError


def list_sources(paths: Sequence[Path]) -> list[Source]:
    """The files named, and those in the folders named, in order."""
    return [
        Source.in_memory(sys.stdin.buffer.read(), "stdin")
        if path == STDIN
        else Source.on_disk(path)
        for path in list_files(paths)
    ]


def _within_limit(record: Record) -> Record:
    if len(record.text or "") <= MAX_CHARACTERS:
        return record
    fault = f"{record.id}: it is over the limit of {MAX_CHARACTERS:,} characters; split it"
    return replace(record, text=None, blocks=None, error=fault)


def read_records(sources: Sequence[Source], columns: Columns) -> Iterator[Record]:
    """Every text in the files. What cannot be read becomes a record with an error."""
    for source in sources:
        try:
            yield from map(_within_limit, reader_for(source.ending)(source, columns))
        except ColumnError as error:
            if len(sources) == 1:
                raise
            yield source.record(error=str(error))
        except (CoherenceError, OSError) as error:
            yield source.record(error=f"{source.name}: {getattr(error, 'strerror', None) or error}")
        except Exception as error:  # Each format's library has its own errors for a damaged file.
            cause = f"it is damaged, locked, or not really a {source.ending} file ({error})"
            yield source.record(error=f"{source.name}: {cause}; save it again")


def read_paths(paths: Sequence[Path], columns: Columns) -> Iterator[Record]:
    return read_records(list_sources(paths), columns)
