"""A character, or a few, over and over."""

import re
from collections.abc import Iterator

import numpy as np

from .page import Loop, Page

_LONGEST_UNIT = 20
_LEAST_TIMES = 8
# The lengths from which a run is a loop: at the text's end, as emphasis, as a rule, and in data
_ENDING_LENGTH, _EMPHASIS_LENGTH, _RULE_LENGTH, _DATA_LENGTH = 40, 50, 200, 1000
_RULE_LINES = 12
# What rules, leaders, blanks and drawings are made of, and long numbers
_RULE = re.compile(r"[-=*_#~.…·•+|:^/\\<>–—\d\s\u2500-\u25ff★☆]+")


def _runs(codes: np.ndarray, period: int) -> Iterator[tuple[int, int]]:
    """The long stretches in which each character is the same as that one period before."""
    same = codes[period:] == codes[:-period]
    least = max(_ENDING_LENGTH, _LEAST_TIMES * period) - period
    if np.count_nonzero(same) >= least:
        edges = np.flatnonzero(np.diff(same, prepend=False, append=False)).reshape(-1, 2)
        for start, end in edges[edges[:, 1] - edges[:, 0] >= least].tolist():
            yield start, end + period


def _least_length(page: Page, unit: str, start: int, end: int) -> int:
    if page.is_data((start + end) // 2):
        return _DATA_LENGTH
    is_rule = _RULE.fullmatch(unit)
    if end >= page.end and (not is_rule or unit.strip() in (".", "…")):
        return _ENDING_LENGTH
    if not is_rule:
        return _EMPHASIS_LENGTH
    return _RULE_LINES * len(unit) if "\n" in unit else _RULE_LENGTH


def character_loops(page: Page) -> Iterator[Loop]:
    text = page.text
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    for period in range(1, _LONGEST_UNIT + 1):
        for start, end in _runs(codes, period):
            unit = text[start : start + period]
            is_multiple = (unit * 2).find(unit, 1) < period
            is_words = any(map(str.isalnum, unit)) and any(map(str.isspace, unit))
            if is_multiple or is_words or unit.isspace():
                continue
            if end - start >= _least_length(page, unit, start, end):
                yield Loop(start, start + period, end, (end - start) // period)
