"""Running heads, page numbers, footnotes and boxes, which part the halves of a sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from ....syntax.blocks import Kind
from ....syntax.layout import shapes
from ....syntax.layout.marks import SUPERSCRIPTS
from ..document import Part, raised
from .columns import find_runs
from .lines import Line, Page
from .paragraphs import SMALLER, joined
from .pictures import Box

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?:page|p\.) ?)?(?:\d{1,4}|(?-i:[ivx]{1,5}))(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]*"
    r"(?:\| ?p ?a ?g ?e)?",
    re.IGNORECASE,
)
_FIGURES = re.compile(r"\d+")
_NOTE_MARK = re.compile(rf"[{SUPERSCRIPTS}]+|\d{{1,3}}[.)]? ?(?=[^\d.,])|[*†‡]")
_CITED = re.compile(rf"(?<=\S)[{SUPERSCRIPTS}]+")
# Shares of the page's height: where a running head may stand, and where no body text usually does
_EDGE, _MARGIN = 0.15, 0.085
_MAX_EDGE_LINES = 4
_MAX_HEAD_WORDS = 12
_MIN_REPEATED_SHARE = 0.3
# A line stands apart if its gap is this many times the usual one.
_APART = 1.3


def _leading(pages: Sequence[Page]) -> float:
    steps = [b.baseline - a.baseline for page in pages for a, b in pairwise(page.lines)]
    return median([step for step in steps if step > 0] or [0.0])


def _edges(page: Page) -> list[list[Line]]:
    """The page's lines from the top down, and from the bottom up."""
    lines = sorted(page.lines, key=lambda line: line.baseline)
    return [lines, lines[::-1]]


def _depth(line: Line, page: Page) -> float:
    return min(line.baseline, page.height - line.baseline) / page.height


def _key(line: Line) -> tuple[str, int]:
    return _FIGURES.sub("#", line.text), round(line.baseline / 10)


class _Margins:
    def __init__(self, pages: Sequence[Page], size: float) -> None:
        self._size, self._leading = size, _leading(pages)
        counts = Counter(
            key
            for page in pages
            for key in {_key(line) for edge in _edges(page) for line in edge[:_MAX_EDGE_LINES]}
        )
        least = max(2, _MIN_REPEATED_SHARE * len(pages))
        self._repeated = {key for key, count in counts.items() if count >= least}
        self._note_runs_on = False

    def _is_running(self, line: Line, inner: Line | None, page: Page, number: int) -> bool:
        """inner: The nearest line towards the middle of the page."""
        text, depth = line.text, _depth(line, page)
        is_apart = inner is None or abs(inner.baseline - line.baseline) > _APART * self._leading
        if _PAGE_NUMBER.fullmatch(text) and (depth < _EDGE or is_apart or str(number) in text):
            return True
        if depth > _EDGE:
            return False
        is_short = text.count(" ") < _MAX_HEAD_WORDS
        is_set_off = is_apart or line.size < SMALLER * self._size or line.left > page.width / 2
        if _key(line) in self._repeated and text[0] not in SUPERSCRIPTS:
            return is_set_off or depth < _MARGIN or is_short and not shapes.is_closed(text)
        words = text.split()
        if is_short and str(number) in (words[0], words[-1]) and not shapes.is_closed(text):
            return is_set_off or depth < _MARGIN and shapes.is_title_case(text)
        is_title = number == 1 and line.baseline < page.height / 2
        is_prose = shapes.is_closed(text) or not is_short or text[0].islower() and not is_apart
        return depth < _MARGIN and is_set_off and not is_title and not is_prose

    def without_running_lines(self, page: Page, number: int) -> list[Line]:
        running = set()
        for edge in _edges(page):
            for k, line in enumerate(edge[:_MAX_EDGE_LINES]):
                others = (each for each in edge[k:] if abs(each.baseline - line.baseline) > 1)
                if not self._is_running(line, next(others, None), page, number):
                    break
                running.add(id(line))
        return [line for line in page.lines if id(line) not in running]

    def _opens_notes(self, line: Line, above: Line, cited: set[str]) -> bool:
        """Notes are smaller than the main text, or else stand apart and are cited on the page."""
        is_small = line.size < SMALLER * min(above.size, self._size)
        mark = _NOTE_MARK.match(line.text)
        if not mark:
            return is_small and self._note_runs_on
        is_apart = line.baseline - above.baseline > _APART * self._leading
        is_cited = raised(mark[0].strip(), "") in cited
        return is_small or is_apart and is_cited and line.size <= self._size and not line.is_bold

    def footnotes(self, lines: Sequence[Line]) -> list[Line]:
        """The lines from a note's mark to the foot of its column."""
        cited = {mark for line in lines for mark in _CITED.findall(line.text)}
        notes: list[Line] = []
        taken: set[int] = set()
        ordered = sorted(lines, key=lambda line: line.baseline)
        for k, line in enumerate(ordered):
            if id(line) in taken or not (self._note_runs_on or _NOTE_MARK.match(line.text)):
                continue
            above = next((each for each in reversed(ordered[:k]) if _overlap(each, line)), None)
            if above is None or not self._opens_notes(line, above, cited):
                continue
            below = [each for each in ordered[k:] if _overlap(each, line)]
            if all(each.size * SMALLER <= line.size for each in below):
                notes += below
                taken.update(map(id, below))
        self._note_runs_on = bool(notes) and not shapes.is_closed(notes[-1].text)
        return notes


def _overlap(first: Line, second: Line) -> bool:
    """Whether two lines are in one column. A short one may end before an indented one starts."""
    slack = 3 * first.size
    starts_alike = abs(first.left - second.left) < slack
    return starts_alike or first.left < second.right and second.left < first.right


def _bounds(run: Sequence[Line]) -> Box:
    left, right = min(line.left for line in run), max(line.right for line in run)
    return Box(left, run[0].baseline - run[0].size, right, run[-1].baseline)


def _is_surrounded(box: Box, earlier: Sequence[Line]) -> bool:
    """Whether the text that was written before a box flows round it."""
    left, top, right, bottom = box
    across = [line.baseline for line in earlier if line.left < right and left < line.right]
    level = [line for line in earlier if top <= line.baseline <= bottom]
    is_beside = bool(level) and all(line.right < left or right < line.left for line in level)
    return is_beside and bool(across) and min(across) < top and bottom < max(across)


def _without_boxes(page: Page) -> tuple[Page, list[Part]]:
    """Word processors write a page's text boxes after its main text, wherever that stops."""
    boxes: list[Part] = []
    for run in reversed(find_runs(page.lines)):
        box, earlier = _bounds(run), page.lines[: -len(run)]
        if not _is_surrounded(box, earlier):
            break
        page = page._replace(lines=earlier, insets=[*page.insets, box])
        boxes.insert(0, Part(Kind.NOTE, joined(run)))
    return page, boxes


def _notes(lines: Sequence[Line]) -> Iterator[Part]:
    starts = [k for k, line in enumerate(lines) if k == 0 or _NOTE_MARK.match(line.text)]
    for start, end in pairwise([*starts, len(lines)]):
        yield Part(Kind.NOTE, joined(lines[start:end]))


def without_margins(pages: Sequence[Page], size: float) -> tuple[list[Page], list[Part]]:
    """The pages with only their main text, and all else. size: That of the main text."""
    margins, bodies = _Margins(pages, size), []
    notes: list[Line] = []
    boxes: list[Part] = []
    for number, page in enumerate(pages, 1):
        lines = margins.without_running_lines(page, number)
        own = margins.footnotes(lines)
        taken = set(map(id, own))
        lines = [line for line in lines if id(line) not in taken]
        body, own_boxes = _without_boxes(page._replace(lines=lines))
        bodies.append(body)
        notes += own
        boxes += own_boxes
    return bodies, [*boxes, *_notes(notes)]
