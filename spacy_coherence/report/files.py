"""A file for each student, under a name that never passes to another.

A name depends on its own text's student alone, never on that student's place in a list. Each file
also holds a digest of its owner, so that a later run cannot write over a namesake's.
"""

import hashlib
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from . import html, word
from .review import Review

_LONGEST_STEM = 60
_DIGEST_CHARACTERS = 8
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_OWNER = re.compile(rb'<(?:meta name="owner" content="|dc:identifier>)([0-9a-f]+)')
_HEAD_BYTES = 2000


def owner_digest(identity: str) -> str:
    return hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:_DIGEST_CHARACTERS]


def file_stem(name: str) -> str:
    """A name in its own letters, with nothing that a file system would act on."""
    letters = [
        character if unicodedata.category(character)[0] in "LMN" or character == "_" else " "
        for character in unicodedata.normalize("NFC", name)
    ]
    stem = "-".join("".join(letters).split())[:_LONGEST_STEM] or "text"
    return f"{stem}-text" if _WINDOWS_DEVICES.fullmatch(stem) else stem


def file_stems(
    names: Sequence[str],
    owners: Sequence[str],
    is_taken: Callable[[str, str], bool] = lambda stem, owner: False,
) -> list[str]:
    """Namesakes all get their owner's digest after the name, so that none inherits the bare one.

    is_taken: Whether a stem already belongs to another than this owner.
    """
    stems = [file_stem(name) for name in names]
    uses = Counter(stem.casefold() for stem in stems)
    return [
        f"{stem}-{owner}" if uses[stem.casefold()] > 1 or is_taken(stem, owner) else stem
        for stem, owner in zip(stems, owners, strict=True)
    ]


def _head(path: Path) -> bytes:
    if zipfile.is_zipfile(path):
        properties = zipfile.Path(path, "docProps/core.xml")
        return properties.read_bytes() if properties.exists() else b""
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def owner_of(path: Path) -> str | None:
    """The digest in a handout or a Word file; None for any file that does not hold one."""
    found = _OWNER.search(_head(path))
    return found[1].decode() if found else None


def was_edited(path: Path) -> bool:
    """Whether it is a Word file that a person has saved since it was written."""
    if not zipfile.is_zipfile(path):
        return False
    parts = [zipfile.Path(path, name) for name in word.SEALED_PARTS]
    seal = word.seal(part.read_bytes() for part in parts if part.exists())
    return seal.encode() not in _head(path)


def student_file(
    review: Review, ending: str, owner: str, most_marks: int | None, with_scores: bool
) -> bytes:
    """A handout, or with the ending .docx a Word file, which holds all the marks."""
    if ending == ".docx":
        return word.word_file([review], owner, with_scores)
    return html.handouts([review], most_marks, owner, with_scores).encode(errors="replace")
