"""Words that were broken at the end of a line."""

import json
import re
from functools import cache

from ... import storage
from ..words import stem, word_set
from .marks import HIDDEN

SOFT_HYPHEN = "\u00ad"
_BREAK = re.compile(
    rf"(?P<hyphen>[-‐{SOFT_HYPHEN}])(?<=[^\W_].)[ \t]*+[\n\r\f]\s*+(?=(?P<tail>[^\W_]++))"
)
_HEAD = re.compile(r"[^\W_]+\Z")
_LONGEST_HEAD = 30
# As in "pre- and post-war"
_SUSPENDS = word_set("and or to")
# Words of their own that far more often end another
_ENDINGS = word_set(
    "able ably age ages ally ance ant ants ate ates ent est ful hood ies ing ings ion ions ish ism "
    "ist ists ity less ling ment ness ors ous ship ted ten ter tic ties ting ton tor ward"
)
_PREFIXES = word_set("con com dis per pro sub mis inter trans over under out for")
_SHORTEST_WORD = 3


@cache
def _common_words() -> frozenset[str]:
    path = storage.BUNDLED / "neural" / "encoder" / "tokenizer.json"
    return frozenset(json.loads(path.read_bytes())["model"]["vocab"])


def _is_common(word: str) -> bool:
    words = _common_words()
    return word in words or stem(word) in words or stem(word) + "e" in words


def keeps_hyphen(head: str, tail: str) -> bool:
    """Whether two halves are a compound, as "well-known" is, and not one word, as "stu-dent" is."""
    if not (head + tail).isalpha() or tail[0].isupper() and not head.isupper():
        return True
    head, tail = head.lower(), tail.lower()
    if len(head) == 1:
        return True
    if head + tail in _common_words() or tail in _ENDINGS or head in _PREFIXES:
        return False
    are_long = min(len(head), len(tail)) >= _SHORTEST_WORD
    return are_long and _is_common(head) and _is_common(tail) and not _is_common(head + tail)


def _mend(match: re.Match[str]) -> str:
    start = match.start()
    head = _HEAD.search(match.string, max(start - _LONGEST_HEAD, 0), start)
    tail, is_soft = match["tail"], match["hyphen"] == SOFT_HYPHEN
    if not head or tail in _SUSPENDS and not is_soft:
        return match[0]
    kept = "" if is_soft or not keeps_hyphen(head[0], tail) else match["hyphen"]
    return kept.ljust(len(match[0]), HIDDEN)


def mend_hyphens(text: str) -> str:
    """Hide each line break inside a word, and its hyphen unless that belongs to the word."""
    return _BREAK.sub(_mend, text)
