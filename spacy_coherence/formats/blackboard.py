"""The receipt that Blackboard puts beside each attempt: a name, and any text that was typed in."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..decoding import decode
from ..errors import CoherenceError
from .sources import Source

_ATTEMPT = re.compile(r".+_attempt_\d{4}(?:-\d\d){5}")
_NAME = re.compile(r"Name: (.+?)(?: \([^()]*\))?\s*$", re.MULTILINE)
_TYPED = re.compile(r"^Submission Field:(.*)^Comments:", re.MULTILINE | re.DOTALL)
_NOTHING_TYPED = "There is no student submission text data"
_MARKUP = re.compile(r"</(?:p|div)>|<br\b")
_LONGEST_RECEIPT = 20_000_000


def _attempt(source: Source) -> str | None:
    found = _ATTEMPT.match(source.name)
    return found[0] if found else None


def _receipt(source: Source) -> tuple[str, str] | None:
    """The student's name and what they typed, if the file is a receipt."""
    if source.name != f"{_attempt(source)}.txt":
        return None
    try:
        text = decode(source.read(_LONGEST_RECEIPT))
    except (CoherenceError, OSError):
        return None  # It gets its error when it is read as a text.
    name, typed = _NAME.match(text), _TYPED.search(text)
    if not name or not typed:
        return None
    return name[1], "" if _NOTHING_TYPED in typed[1] else typed[1].strip()


def without_receipts(sources: Sequence[Source]) -> list[Source]:
    """Each receipt names its attempt's files, and stays only as the text that was typed."""
    receipts = {source.name: found for source in sources if (found := _receipt(source))}
    with_files = {_attempt(source) for source in sources if source.name not in receipts}
    kept = []
    for source in sources:
        author, typed = receipts.get(f"{_attempt(source)}.txt", (source.author, ""))
        if source.name not in receipts:
            kept.append(replace(source, author=author))
        elif typed or _attempt(source) not in with_files:
            opener = Source.in_memory(typed.encode(), source.name).open
            ending = ".html" if _MARKUP.search(typed) else ".txt"
            kept.append(replace(source, open=opener, ending=ending, author=author))
    return kept
