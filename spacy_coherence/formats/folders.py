"""The files of a folder, and which of a folder's or a zip's files are read."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import CoherenceError
from .readers import is_known
from .sources import Source

log = logging.getLogger(__name__)

# What systems, editors and Spark leave behind.
_LITTER = re.compile(
    r"\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|Icon\r"
    r"|_SUCCESS|_(?:common_)?metadata|_(?:started|committed)_.*|_temporary|_delta_log",
    re.DOTALL,
)
# Read along with a grid file.
_COMPANIONS = re.compile(r"\.(feats|perm-\d+|egrid-\d+)")
_MOST_NAMED = 10


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Source]:
    """Links are followed, except one that leads back up."""
    try:
        real = folder.resolve()
        entries = [] if real in above else sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Source.failing(str(folder), error)
        return
    for entry in entries:
        path = Path(entry.path)
        if is_litter(entry.name):
            continue
        if os.path.isdir(path):
            yield from _walk(path, above | {real})
        elif os.path.exists(path) and not os.path.isfile(path):
            yield Source.failing(str(path), CoherenceError("it is a pipe or a device, not a file"))
        else:
            yield Source.on_disk(path)


def files_in(folder: Path) -> list[Source]:
    """Every file under a folder, in name order."""
    return list(_walk(folder, frozenset()))


def worth_reading(sources: Sequence[Source], place: str) -> list[Source]:
    """The files of known formats. The others are named, and none costs its author a row."""
    represented = {source.author for source in sources if is_known(source)}
    kept, passed = [], []
    for source in sources:
        if is_known(source):
            kept.append(source)
        elif source.author and source.author not in represented:
            fault = CoherenceError(f"{source.ending} files cannot be read; ask for .docx or .pdf")
            kept.append(replace(Source.failing(source.name, fault), author=source.author))
        elif not _COMPANIONS.fullmatch(source.ending):
            passed.append(source.name.removeprefix(place).lstrip("/\\"))
    if passed:
        more = f" and {len(passed) - _MOST_NAMED} more" if len(passed) > _MOST_NAMED else ""
        names = ", ".join(passed[:_MOST_NAMED]) + more
        log.warning("%s: passing over files of other kinds: %s", place, names)
    return kept
