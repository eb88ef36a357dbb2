"""A word, a line or a paragraph, several times in a row."""

import re
from collections.abc import Iterator, Sequence

from .page import Loop, Page

# The number of an item or a step is passed over: a loop goes on counting.
_LABEL = r"[A-Z][a-z]+ \d{1,4}[.:)]"
_WORD = re.compile(rf"^[ \t#*>-]*+(?:{_LABEL}|\d{{1,4}}[.)])(?=[\s*])|([^\W_]+)", re.MULTILINE)
_LABELLED = re.compile(_LABEL)
_NUMBERED = re.compile(r"\n[ \t]*+\d+[.)]")
_CLOSING_MARKS = 2
_KEY_WORDS = 3
# Fewer times than this are emphasis. For each length, in words, of what is repeated:
_LEAST_TIMES = {1: 10, 2: 6, 3: 5, 4: 4}
_SENTENCE_TIMES, _LAST_TIMES = 3, 5
# A passage of so many words is a loop when it comes twice.
_PASSAGE_WORDS = 30
_DATA_TIMES = 12
_DATA_WORDS = 150


def _periodic(words: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Stretches that repeat what stands just before them: the start, the end and the period.

    Each is begun by a few words that were met before, and followed for as long as it holds.
    """
    last: dict[tuple[str, ...], int] = {}
    start = period = 0
    for at in range(_KEY_WORDS - 1, len(words)):
        key = tuple(words[at - _KEY_WORDS + 1 : at + 1])
        if period and words[at] != words[at - period]:
            yield start, at, period
            period = 0
        if not period and key in last:
            start, period = at - _KEY_WORDS + 1, at - last[key]
        last[key] = at
    if period:
        yield start, len(words), period


def _least_times(page: Page, unit: Sequence[str], start: int, end: int) -> int:
    # A model that is stuck goes on until it is stopped.
    runs_out = end >= page.end - _CLOSING_MARKS and not _NUMBERED.search(page.text, start, end)
    has_letters = not all(map(str.isdigit, unit))
    if not has_letters or page.is_data((start + end) // 2):
        is_line = has_letters and len(unit) > 1
        return _DATA_TIMES if is_line or runs_out else max(_DATA_TIMES, _DATA_WORDS // len(unit))
    times = 2 if len(unit) >= _PASSAGE_WORDS else _LEAST_TIMES.get(len(unit), _SENTENCE_TIMES)
    times = min(times, _LAST_TIMES) if runs_out else times
    # A refrain is sung more than once, and a plan may be the same for some days running.
    return 2 * times if page.is_verse or _LABELLED.search(page.text, start, end) else times


def word_loops(page: Page) -> Iterator[Loop]:
    found = [match for match in _WORD.finditer(page.text) if match[1]]
    words = [match[1].lower() for match in found]
    for start, end, period in _periodic(words):
        times = (end - start) // period + 1
        if times == 1:
            continue
        first = start - period
        offsets = found[first].start(), found[start].start(), found[end - 1].end()
        if times >= _least_times(page, words[first:start], *offsets[1:]):
            yield Loop(*offsets, times)
