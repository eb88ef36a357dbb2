"""From a PDF's lines to its paragraphs, headings, tables and code."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from ....syntax.blocks import Kind
from ....syntax.layout import HIDDEN, shapes
from ....syntax.layout.hyphens import mend_hyphens
from ....syntax.layout.lists import find_marker
from ..document import Part, table
from .columns import CENTRED_INDENT, Placed, place_lines
from .lines import Line, Page, body_size

# Text under this share of another's size is of a different size.
SMALLER = 0.93
_HEADING_SIZE = 1.12
# A gap this many times the usual one parts two paragraphs.
_GAP = 1.15
_NEARLY_FULL = 0.75
# Distances, in font sizes
_INDENT, _SLACK = 0.6, 0.8
_UNSPACED_BREAK = re.compile(r"\n(?<=\S[—–/]\n)")


def joined(lines: Sequence[Line]) -> str:
    text = mend_hyphens("\n".join(line.text for line in lines)).replace(HIDDEN, "")
    return _UNSPACED_BREAK.sub("", text).replace("\n", " ")


def _has_marker(line: Line) -> bool:
    return find_marker(line.text, 0, len(line.text)) is not None


def _is_full(above: Placed, below: Placed) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    line = above.line
    return line.right + below.line.first_width + _SLACK * line.size > above.right


def _is_centred(placed: Placed) -> bool:
    line = placed.line
    middle = (line.left + line.right) / 2
    offset = min(abs(middle - placed.middle), abs(middle - (placed.left + placed.right) / 2))
    return line.left - placed.left > CENTRED_INDENT * line.size and offset < line.size


def _steps(lines: Sequence[Placed]) -> list[float | None]:
    """How far each line is above the next, where they are in one column."""
    return [
        below.line.baseline - above.line.baseline if above.column == below.column else None
        for above, below in pairwise(lines)
    ]


def _runs_on(above: Placed, below: Placed) -> bool:
    """Whether the break between two lines is surely inside a sentence."""
    is_open = not shapes.is_closed(above.line.text)
    return is_open and below.line.text[0].islower() and _is_full(above, below)


def _usual_step(lines: Sequence[Placed]) -> float:
    """The commonest distance, in font sizes, between the lines of a paragraph."""
    counts = Counter(
        round(step / above.line.size, 1)
        for (above, below), step in zip(pairwise(lines), _steps(lines), strict=True)
        if step and _is_full(above, below) and not shapes.is_closed(above.line.text)
    )
    return max(counts, key=lambda step: (counts[step], -step), default=0.0)


def _shift(above: Placed, below: Placed) -> int:
    """1 if the second line is indented further than the first, -1 if less, and otherwise 0."""
    points = (below.line.left - below.left) - (above.line.left - above.left)
    return 0 if abs(points) < _INDENT * above.line.size else 1 if points > 0 else -1


def _parts_by_indent(first: Placed, above: Placed, below: Placed, after: Placed) -> bool:
    """A paragraph's first line may be indented, or hang out as an item's or a reference's does."""
    shift, is_closed = _shift(above, below), shapes.is_closed(above.line.text)
    if shift < 0:
        return above is not first and (is_closed or _has_marker(first.line))
    if shift > 0:
        return above is not first or is_closed and not _has_marker(first.line)
    # A paragraph of one full line, before another that is indented
    return above is first and _shift(below, after) < 0 and not _has_marker(after.line)


def _stops_short(first: Placed, above: Placed, below: Placed) -> bool:
    """A quotation may be set narrower than its column, so a sentence may run on from less."""
    is_flush = abs(above.line.left - above.left) < above.line.size
    if above.is_justified and is_flush and shapes.is_closed(above.line.text):
        return above.right - above.line.right > above.line.size
    if _is_full(above, below) or above.line.text[-1] == "-" and below.line.text[0].islower():
        return False
    is_long = above.line.right - above.left > _NEARLY_FULL * (above.right - above.left)
    is_inside = below.line.text[0].islower() and not first.line.text[0].islower()
    is_inside |= above is not first and not is_flush
    is_inside |= shapes.cannot_end(above.line.text) or above.line.text[-1] == ","
    return not (is_long and is_inside and not shapes.is_closed(above.line.text))


def _parts(first: Placed, above: Placed, below: Placed, after: Placed) -> bool:
    """Whether a paragraph that began at `first` ends between two lines that are close together."""
    sizes = above.line.size, below.line.size
    if min(sizes) < SMALLER * max(sizes) or _stops_short(first, above, below):
        return True
    if _runs_on(above, below) and not _has_marker(below.line):
        return False
    if above.line.is_bold != below.line.is_bold or _is_centred(above) != _is_centred(below):
        return True
    if _has_marker(below.line):
        is_listed = _has_marker(first.line) or above.line.text[-1] == ":"
        if is_listed or shapes.is_closed(above.line.text):
            return True
    return _parts_by_indent(first, above, below, after)


def _paragraphs(lines: Sequence[Placed], usual: float) -> Iterator[Sequence[Placed]]:
    steps, first = _steps(lines), 0
    for k, step in enumerate(steps):
        # Part of a document may be spaced more widely than the rest.
        places = range(max(k - 1, 0), min(k + 2, len(steps)))
        near = [steps[j] or 0.0 for j in places if not usual or _runs_on(*lines[j : j + 2])]
        expected = max(usual * lines[k].line.size, min(near, default=0.0))
        is_apart = step is not None and step > _GAP * expected
        after = lines[min(k + 2, len(lines) - 1)]
        if is_apart or _parts(lines[first], lines[k], lines[k + 1], after):
            yield lines[first : k + 1]
            first = k + 1
    yield lines[first:]


def _part(paragraph: Sequence[Placed], size: float) -> Part:
    lines = [placed.line for placed in paragraph]
    stands_out = all(line.is_bold for line in lines) or all(map(_is_centred, paragraph))
    kind = Kind.HEADING if lines[0].size > _HEADING_SIZE * size else Kind.PARAGRAPH
    return Part(kind, joined(lines), stands_out)


def _table(lines: Sequence[Line]) -> list[Part]:
    """A cell's own lines come one after another, and the next cell of its row starts no lower."""
    rows: list[list[list[Line]]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        cells = [[replace(line, cells=[cell], left=cell[0])] for cell in line.cells]
        if above is None or line.right < above.cells[-1][0]:
            rows.append(cells)
        elif line.baseline <= above.baseline:
            rows[-1] += cells
        elif len(cells) > 1 and line.left < above.cells[-1][0]:
            rows.append(cells)
        else:
            rows[-1][-1] += cells[0]
            rows[-1] += cells[1:]
    return table([[[Part(Kind.PARAGRAPH, joined(cell))] for cell in row] for row in rows])


def _is_float(part: Part) -> bool:
    return part.kind is Kind.TABLE or shapes.is_note(part.text)


def _around_floats(parts: Sequence[Part]) -> list[Part]:
    """A table or a caption that interrupts a sentence goes after its paragraph."""
    placed: list[Part] = []
    floats: list[Part] = []
    for part in parts:
        if _is_float(part):
            floats.append(part)
        elif floats and placed and part.text[0].islower() and not shapes.is_closed(placed[-1].text):
            placed[-1] = placed[-1]._replace(text=f"{placed[-1].text} {part.text}")
            placed += floats
            floats = []
        else:
            placed += [*floats, part]
            floats = []
    return placed + floats


def find_parts(pages: Sequence[Page]) -> list[Part]:
    lines, size = place_lines(pages), body_size(pages)
    usual = _usual_step([placed for placed in lines if not placed.in_table])
    is_typewritten = 2 * sum(placed.line.is_monospaced for placed in lines) > len(lines)

    def kind(placed: Placed) -> Kind:
        if placed.in_table:
            return Kind.TABLE
        is_code = placed.line.is_monospaced and not is_typewritten
        return Kind.CODE if is_code else Kind.PARAGRAPH

    parts: list[Part] = []
    for own, group in groupby(lines, key=kind):
        run = list(group)
        if own is Kind.TABLE:
            parts += _table([placed.line for placed in run])
        elif own is Kind.CODE:
            parts.append(Part(Kind.CODE, "\n".join(placed.line.text for placed in run)))
        else:
            parts += [_part(paragraph, size) for paragraph in _paragraphs(run, usual)]
    return _around_floats(parts)
