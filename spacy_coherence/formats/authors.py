"""Whose text a file is, as its name or its folder tells."""

import os.path
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from unicodedata import normalize

from .sources import Source

_PLATFORMS = (
    # Moodle: Ana Ruiz_5213_assignsubmission_file_, as a folder or before the file's own name
    re.compile(r"(?P<author>.+?)_\d+_assignsubmission_"),
    # Blackboard: Essay 1_aruiz_attempt_2025-03-04-10-00-11_essay.docx
    re.compile(r".+_(?P<author>[^_]+)_attempt_\d{4}(?:-\d\d){5}"),
    # Canvas: ruizana_LATE_5213_880412_essay.docx, or ruizana_5213_text.html
    re.compile(r"(?P<author>[^\sA-Z\d_]+)(?:_LATE|_late)?_\d{2,}_(?:\d{3,}_|(?:text|link)\.html)"),
)
# Google Classroom names each pupil's copy "Ana Ruiz - The task's title".
_COPY = re.compile(r"(?P<author>.+?) - (?P<title>.+)")
_SAYS_NOTHING = re.compile(
    r"(?:[\W\d_]|my|essay|submission|assignment|homework|document|doc|draft|final|untitled|text"
    r"|answer|response|paper|story|copy|v)*",
    re.IGNORECASE,
)
_WORDS_OF_A_NAME = range(2, 6)
_LONGEST_PLAIN_NAME = 40


def _is_like_a_name(text: str) -> bool:
    words = text.replace("_", " ").split()
    if len(words) not in _WORDS_OF_A_NAME or any(map(str.isdigit, text)):
        return False
    return (
        words[0][0].isupper() and words[-1][0].isupper() and not says_nothing(words[-1].rstrip("s"))
    )


def says_nothing(stem: str) -> bool:
    """Whether a name such as "final essay (2)" could be anyone's."""
    return len(stem) <= _LONGEST_PLAIN_NAME and bool(_SAYS_NOTHING.fullmatch(stem))


def _by_platform(path: PurePath) -> str | None:
    matches = (pattern.match(part) for part in reversed(path.parts) for pattern in _PLATFORMS)
    return next((match["author"] for match in matches if match), None)


def _without_ending(source: Source) -> PurePath:
    name = source.name.rstrip()
    return PurePath(name[: len(name) - len(source.ending)])


def with_authors(sources: Sequence[Source], keep_folders: bool = False) -> list[Source]:
    """The files with their authors where those are clear, and with labels that tell them apart.

    A label leaves out the folders that all the files share, unless `keep_folders` is set.
    """
    paths = [_without_ending(source) for source in sources]
    shared = 0 if keep_folders else len(os.path.commonprefix([p.parent.parts for p in paths]))
    nameless = Counter(path.parent for path in paths if says_nothing(path.name))
    copies = [_COPY.fullmatch(path.name) for path in paths]
    titles = Counter(copy["title"] for copy in copies if copy)
    # Folders with people's names and a file each are their owners', whatever the files are called.
    files = Counter(path.parent for path in paths)
    personal = {folder for folder in files if files[folder] == 1 and _is_like_a_name(folder.name)}
    is_folder_each = len(personal) > max(1, len(files) / 2)
    named = []
    for source, path, copy in zip(sources, paths, copies, strict=True):
        author = source.author or _by_platform(PurePath(source.name))
        if not author and copy and titles[copy["title"]] > 1 and _is_like_a_name(copy["author"]):
            author = copy["author"]
        is_alone = says_nothing(path.name) and nameless[path.parent] == 1
        is_one_of_many = len(nameless) > 1 and len(path.parts) > shared + 1
        if not author and is_alone and (is_one_of_many or _is_like_a_name(path.parent.name)):
            author = path.parent.name
        if not author and is_folder_each and path.parent in personal:
            author = path.parent.name
        label = normalize("NFC", "/".join(path.parts[shared:]))
        named.append(replace(source, label=label, author=author and normalize("NFC", author)))
    return named
