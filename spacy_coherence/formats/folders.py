"""The files that paths and folders stand for."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from ..errors import CoherenceError
from .readers import ENDINGS as _KNOWN

log = logging.getLogger(__name__)

STDIN = Path("-")
_COMPANIONS = re.compile(r"\.(feats|perm-\d+|egrid-\d+)")


def _files_in(folder: Path) -> list[Path]:
    visible = [
        path
        for path in sorted(folder.rglob("*"))
        if not path.is_dir()
        and not any(
            part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts
        )
    ]
    files = [path for path in visible if path.suffix.lower() in _KNOWN]
    others = {path.suffix.lower() for path in visible}.difference(_KNOWN)
    if passed := sorted(suffix for suffix in others if not _COMPANIONS.fullmatch(suffix)):
        log.warning("%s: passing over files that end in %s", folder, ", ".join(passed[:10]))
    if not files:
        raise CoherenceError(
            f"{folder} holds no files to read; add .txt, .md, .docx, .pdf, .csv, .xlsx or "
            ".jsonl files"
        )
    return files


def list_files(paths: Sequence[Path]) -> list[Path]:
    """The files named, and those in the folders named, in order."""
    return [
        file
        for path in paths
        for file in (_files_in(path) if path != STDIN and path.is_dir() else [path])
    ]
