"""A text's lines, and which of them were wrapped from one paragraph."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ..blocks import Block, Kind
from ..words import FUNCTION_WORDS, is_word
from . import shapes
from .lists import find_marker
from .marks import HIDDEN

_LINE = re.compile(r"\S[^\n\r\v\f\x85\u2028\u2029]*")
_LINE_BREAK = re.compile(r"\r\r?\n|[\n\r\v\f\x85\u2028]|\u2029")
_SENTENCE_START = re.compile(r"[.!?]\s+([^\W\d_])")
_TITLES = ("Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St.", "U.S.", "e.g.", "i.e.")

# Lines are wrapped at a width between these, in characters.
_MIN_WIDTH, _MAX_WIDTH = 20, 140
# Below this, a line alone is no evidence of wrapping.
_TELLING_WIDTH = 40
# A line is full if its next word would take it to this share of the longest line near it.
_FULL = 0.75
_LINES_NEAR = 3
_MAX_SPACING = 3
# The share of its line breaks that fall inside a sentence, if a text is wrapped
_MIN_WRAPPED_SHARE = 0.25
_MIN_CAPITALS_SHARE = 0.8
_MAX_LABEL_WORDS = 7
_MAX_CELL_LENGTH = 60


@dataclass(slots=True)
class Line:
    """One line, or several that were wrapped.

    body: Where its words start, after any list marker.
    text: Those words, with single spaces and no marks.
    breaks: How many line breaks come before it.
    count: Its marker's number or letter.
    kind: What it is, where that is known.
    """

    start: int
    body: int
    end: int
    text: str
    breaks: int
    indent: int = 0
    count: str | None = None
    kind: Kind | None = None

    @property
    def is_item(self) -> bool:
        return self.body > self.start


def tidy(visible: str) -> str:
    text = visible.replace(HIDDEN, "").strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def _lines_between(visible: str, start: int, end: int) -> Iterator[Line]:
    previous = start
    for match in _LINE.finditer(visible, start, end):
        first, last = match.start(), match.start() + len(match[0].rstrip())
        marker = find_marker(visible, first, last)
        body = marker.end() if marker else first
        text = tidy(visible[body:last])
        if not text:
            continue
        gap = visible[previous:first]
        *above, indent = _LINE_BREAK.split(gap)
        breaks = len(above) + gap.count("\u2029")
        if "\f" in gap and text[0].islower():
            breaks = 1
        line = Line(first, body, last, text, breaks, len(indent.expandtabs(4)))
        line.count = marker["count"] if marker else None
        line.kind = shapes.plain_kind(text) if is_word(text) else Kind.CODE
        if text == "." or marker and line.kind is Kind.CODE and is_word(text):
            line.kind = None
        previous = last
        yield line


def _mark_tabbed_rows(visible: str, lines: Sequence[Line]) -> None:
    """Neighbouring lines of short cells between tabs are a table."""

    def is_row(line: Line) -> bool:
        cells = visible[line.body : line.end].split("\t")
        return len(cells) > 1 and max(map(len, cells)) <= _MAX_CELL_LENGTH

    for above, below in pairwise(lines):
        if is_row(above) and is_row(below):
            above.kind, below.kind = above.kind or Kind.TABLE, below.kind or Kind.TABLE


def find_lines(visible: str, known: Sequence[Block]) -> list[Line]:
    """The lines that hold more than marks. Each known block counts as one."""
    lines: list[Line] = []
    done = 0
    for kind, start, end in known:
        lines += _lines_between(visible, done, start)
        lines.append(Line(start, start, end, tidy(visible[start:end]), breaks=2, kind=kind))
        done = end
    lines += _lines_between(visible, done, len(visible))
    if "\t" in visible:
        _mark_tabbed_rows(visible, lines)
    return lines


class _Wrapping:
    """How a text breaks its lines, judged by the breaks that fall inside a sentence."""

    def __init__(self, visible: str, lines: Sequence[Line]) -> None:
        self._visible, self._lines = visible, lines
        self._widths = [0 if line.kind else line.end - line.start for line in lines]
        inside = [k for k in range(len(lines) - 1) if self._breaks_sentence(k)]
        # The line breaks after each wrapped line: two where a blank line follows every one
        self._spacing = 0
        for spacing in range(1, _MAX_SPACING + 1):
            sure = [k for k in inside if lines[k + 1].breaks == spacing]
            alike = sum(line.breaks == spacing and not line.is_item for line in lines[1:])
            if len(sure) >= max(min(spacing, 2), _MIN_WRAPPED_SHARE * alike):
                self._spacing = spacing
                widest = max(width for width in self._widths if width <= _MAX_WIDTH)
                self._least_reach = min(widest + 1, *map(self._reach, sure))
                self._marks_paragraphs = self._has_paragraph_marks(sure[0])
                break

    def _reach(self, k: int) -> int:
        """How long a line would be with the next word."""
        return self._widths[k] + 1 + len(self._lines[k + 1].text.partition(" ")[0])

    def _is_full(self, k: int) -> bool:
        width = max(self._widths[max(k - _LINES_NEAR + 1, 0) : k + _LINES_NEAR + 1])
        return _MIN_WIDTH <= width <= _MAX_WIDTH and self._reach(k) >= _FULL * width

    def _breaks_sentence(self, k: int) -> bool:
        line, following = self._lines[k : k + 2]
        if line.kind or following.kind or following.is_item or shapes.is_closed(line.text):
            return False
        if not following.text[0].islower():
            return self._is_full(k) and self._is_caseless and len(self._openings) > 1
        is_telling = self._widths[k] >= _TELLING_WIDTH or len(self._openings) > 1
        return self._is_full(k) and is_telling

    def _has_paragraph_marks(self, first: int) -> bool:
        """Whether a wider gap or an indent sets off paragraphs, after the first wrapped line."""
        return any(
            (line.breaks > self._spacing or line.indent > above.indent) and not line.is_item
            for above, line in pairwise(self._lines[first:])
            if self._reads_on(line) and shapes.is_closed(above.text)
        )

    @staticmethod
    def _reads_on(line: Line) -> bool:
        return not line.kind and not shapes.is_title_case(line.text)

    @cached_property
    def _is_caseless(self) -> bool:
        return shapes.is_caseless(self._visible)

    @cached_property
    def _openings(self) -> list[str]:
        """The first letter of each sentence that follows a stop, and of the text."""
        prose = [line.text for line in self._lines if not line.kind]
        return _SENTENCE_START.findall(" ".join([".", *prose]))

    @cached_property
    def _first_long(self) -> int:
        widths = enumerate(self._widths)
        return next((k for k, width in widths if width >= _TELLING_WIDTH), 0)

    @cached_property
    def _uses_capitals(self) -> bool:
        """Whether the writer opens sentences with capitals, so that a small letter opens none."""
        capitals = sum(map(str.isupper, self._openings))
        return capitals >= _MIN_CAPITALS_SHARE * max(len(self._openings), 1)

    def _goes_on_after_stop(self, k: int) -> bool:
        line, following = self._lines[k : k + 2]
        if line.text.endswith(_TITLES) and self._is_full(k):
            return True
        if following.breaks != self._spacing or not self._is_full(k):
            return False
        if following.indent > line.indent and not line.is_item:
            return False
        return self._marks_paragraphs or self._reach(k) >= self._least_reach

    def _goes_on_after_gap(self, k: int) -> bool:
        """A stray Enter inside a sentence, in a text that is not wrapped so."""
        line, following = self._lines[k : k + 2]
        is_short = line.text.count(" ") < _MAX_LABEL_WORDS
        if not following.text[0].islower() or line.is_item or line.text[-1] == ":":
            return False
        if shapes.cannot_end(line.text) or line.text[-1] == "," and not is_short:
            return True
        is_unfinished = not is_short or line.text.lower() in FUNCTION_WORDS
        return self._uses_capitals and is_unfinished

    def goes_on(self, k: int, first: Line) -> bool:
        """Whether the next line belongs to this one's paragraph, which began at `first`."""
        line, following = self._lines[k : k + 2]
        opens = line is first
        if line.kind or following.kind:
            return False
        if following.breaks > max(self._spacing, 1) and line.text[-1] in ".!?":
            return False
        if opens and (shapes.is_greeting(line.text) or shapes.is_sign_off(line.text)):
            return False
        if opens and k < self._first_long and shapes.is_address(line.text):
            return False
        is_wrapped = following.breaks == self._spacing and self._is_full(k)
        if following.is_item:  # A wrapped line may start with a number and a stop, or a dash.
            is_open = not shapes.is_closed(line.text) and line.text[-1] != ":"
            is_first = following.count in (None, "1", "a") and not shapes.cannot_end(line.text)
            return is_wrapped and is_open and not is_first and not first.is_item
        if opens and line.is_item and line.text[-1] == ":":
            return line.text.count(" ") < _MAX_LABEL_WORDS
        if shapes.is_closed(line.text):
            return self._goes_on_after_stop(k)
        if following.breaks > max(self._spacing, 1):
            return self._goes_on_after_gap(k)
        return self._goes_on_unstopped(k, opens, is_wrapped)

    def _goes_on_unstopped(self, k: int, opens: bool, is_wrapped: bool) -> bool:
        line, following = self._lines[k : k + 2]
        word = following.text.partition(" ")[0]
        if shapes.cannot_end(line.text) or line.text[-1] in ",-\u00ad":
            return True
        if shapes.has_equation(line.text) and shapes.has_equation(following.text):
            return False
        if is_wrapped and self._is_caseless:
            return True
        is_title = opens and shapes.is_title_case(line.text)
        if word[0].islower() or word == ".":
            # A title stands above a line of prose, not above one word of a broken sentence.
            heads_the_text = is_title and k == 0 and " " in following.text
            return is_wrapped or self._uses_capitals and not heads_the_text
        if is_title:
            return False
        if is_wrapped:
            opens_sentence = word.lower() in FUNCTION_WORDS and word != "I"
            return not opens_sentence or self._reach(k) >= self._least_reach and not opens
        # The only break inside a sentence may come before a name.
        is_name = word.lower() not in FUNCTION_WORDS and not shapes.is_field(following.text)
        is_long = self._widths[k] >= _TELLING_WIDTH and self._is_full(k)
        ends_below = shapes.is_closed(following.text) or shapes.has_inner_stop(following.text)
        return is_name and is_long and ends_below and line.text[-1] != ":"


def join_wrapped(visible: str, lines: Sequence[Line]) -> list[Line]:
    """The paragraphs, each as one line."""
    if len(lines) < 2:
        return list(lines)
    wrapping, paragraphs, first = _Wrapping(visible, lines), [], 0
    for k, line in enumerate(lines):
        if k + 1 < len(lines) and wrapping.goes_on(k, lines[first]):
            continue
        paragraphs.append(_joined(visible, lines[first], line))
        first = k + 1
    return paragraphs


def _joined(visible: str, first: Line, last: Line) -> Line:
    if first is last:
        return first
    return replace(first, end=last.end, text=tidy(visible[first.body : last.end]))
