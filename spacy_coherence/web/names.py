"""What a file's name says of whose text it is, and of which draft."""

import re

from ..formats.authors import says_nothing

# What a later draft's file name adds to its writer's
_DRAFT_WORDS = re.compile(
    r"\b(?:(?:draft|version|revision|rev|v) ?\d*|first|second|third|final|revised|rough|copy)\b"
)
# Those of them that are never a part of someone's name
_DRAFT_LABEL = re.compile(
    r"(?<![^\W_])\(?(?:(?:(?:first|second|third|rough)[ _-])?(?:draft|version|revision)[ _-]?\d*"
    r"|(?:rev|v)[ _-]?\d+|final|revised)(?![^\W_])\)?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\b(?:draft|version|revision|rev|v) ?(\d{1,3})\b")
_NUMBER_WORDS = {"third": 3, "second": 2, "first": 1, "rough": 1, "draft": 1}
# A name that gives no number comes after a first draft and before a second.
_UNNUMBERED = 1.5
_WORDS_OF_A_NAME = range(2, 6)


def _spaced(name: str) -> str:
    return re.sub(r"\(\d+\)|[\W_]+", " ", name.casefold())


def _words(name: str) -> list[str]:
    return _DRAFT_WORDS.sub("", _spaced(name)).split()


def name_key(name: str) -> str:
    """The same for "Ana Ruiz" and "ana_ruiz draft 2"."""
    return "".join(_words(name))


def keys_within(name: str) -> list[str]:
    """Its own key, and those of the full names that it may hold, as "Ana Ruiz - My town" does."""
    words = _words(name)
    runs = [words[k : k + size] for size in _WORDS_OF_A_NAME for k in range(len(words) - size + 1)]
    return list(dict.fromkeys(map("".join, [words, *runs])))


def without_draft_label(name: str) -> str:
    """The name for a student's handouts, which must still hold at the next draft."""
    bare = _DRAFT_LABEL.sub("", name)
    if bare == name or says_nothing(bare):
        return name
    return " ".join(bare.split()).strip(" _-.,/")


def draft_order(name: str) -> tuple[bool, bool, float]:
    """Sorts "rough draft" before "v2", and both before "final"."""
    spaced = _spaced(name)
    words = spaced.split()
    numbers = [
        *map(int, _NUMBER.findall(spaced)),
        *(number for word, number in _NUMBER_WORDS.items() if word in words),
    ]
    return "final" in words, "revised" in words, max(numbers, default=_UNNUMBERED)
