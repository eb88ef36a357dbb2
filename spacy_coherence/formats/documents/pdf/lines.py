"""A PDF's lines of text, in the order in which they were written, with their places and sizes."""

import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from ....errors import CoherenceError
from ....syntax.layout.shapes import NOTE_MARK
from ....syntax.words import unligate
from ..document import NOTE_LETTERS, raised
from .pictures import Box, Pictures, judge_pictures, picture_bounds

MAX_PAGES = 2000
MAX_CHARACTERS = 5_000_000

# PDFium must not be entered from two threads at once.
_LOCK = threading.Lock()
# PDFium's stand-ins for a hyphen at the end of a line
_HYPHENS = str.maketrans("\x02\ufffe", "--")
# Figures are pieces of their own, since they may be a note's mark.
_PIECE = re.compile(r"\d+|[^\s\d\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|cmbx", re.IGNORECASE)
_MONOSPACED = re.compile(rb"mono|courier|consol|menlo|cmtt", re.IGNORECASE)
_FONT_NAME_BYTES = 128
_MAX_SLANT_DEGREES = 5
# Distances, in font sizes
_SAME_LINE, _RISE, _WORD_GAP, _CELL_GAP = 0.7, 0.15, 0.15, 1.8
# A gap between cells is this many times the line's narrowest.
_CELL_GAP_RATIO = 2.5
# A drop capital is at least this many times the size of its text.
_INITIAL_SIZE = 2.5
_MAX_RULE_POINTS = 3
# A longer rule is a page's border or a line between columns.
_MAX_RULE_SHARE = 0.75
# A scanned page may still have a number, a running head or a scanning app's name as text.
_MAX_STAMPED_LINES = 4
# A lower picture stands within a line, as an emoji or a bullet does.
_MIN_INSET_POINTS = 30


class _Piece(NamedTuple):
    text: str
    is_spaced: bool
    left: float
    right: float
    baseline: float
    size: float
    font: bytes


class Rule(NamedTuple):
    """An upright line drawn on the page."""

    x: float
    top: float
    bottom: float


@dataclass
class Line:
    """Places are in points from the page's top left corner.

    cells: Its text, cut at any gaps that are too wide for spaces, with where each part starts.
    first_width: That of its first word.
    """

    cells: list[tuple[float, str]]
    left: float
    right: float
    baseline: float
    size: float
    first_width: float
    is_bold: bool
    is_monospaced: bool

    @property
    def text(self) -> str:
        return " ".join(text for _, text in self.cells)


class Page(NamedTuple):
    """insets: The pictures and boxes that its text may flow round."""

    lines: list[Line]
    width: float
    height: float
    rules: list[Rule]
    insets: list[Box]
    pictures: Pictures


def body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


class _View:
    """A page, turned so that most of its text is upright."""

    def __init__(self, box: Sequence[float], degrees: int) -> None:
        self.degrees = degrees
        self._cos, self._sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        self._left = self._top = 0.0
        left, top, right, bottom = self.box(*box)
        self._left, self._top, self.width, self.height = left, top, right - left, bottom - top

    def point(self, x: float, y: float) -> tuple[float, float]:
        return x * self._cos + y * self._sin - self._left, x * self._sin - y * self._cos - self._top

    def box(self, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float, float, float]:
        (a, b), (c, d) = self.point(x0, y0), self.point(x1, y1)
        return min(a, c), min(b, d), max(a, c), max(b, d)


class _Characters:
    def __init__(self, text_page: Any) -> None:
        import pypdfium2.raw as pdfium

        self._pdfium, self._page = pdfium, text_page.raw
        self._matrix, self._box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(_FONT_NAME_BYTES)
        codes = (pdfium.FPDFText_GetUnicode(self._page, k) for k in range(text_page.count_chars()))
        self._text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        self._found = [
            found for match in _PIECE.finditer(self._text) for found in self._alike(*match.span())
        ]

    def _alike(self, start: int, end: int) -> Iterator[tuple[int, int, int, float]]:
        """A piece's start, end, angle and size. It is cut where a note's letter is joined to it."""
        setting = self._setting(start)
        if self._setting(end - 1) == setting:
            yield start, end, *setting
            return
        for setting, group in groupby(range(start, end), key=self._setting):
            places = list(group)
            yield places[0], places[-1] + 1, *setting

    def _setting(self, k: int) -> tuple[int, float]:
        """A character's angle and size."""
        matrix = self._matrix
        self._pdfium.FPDFText_GetMatrix(self._page, k, matrix)
        size = self._pdfium.FPDFText_GetFontSize(self._page, k) * math.hypot(matrix.c, matrix.d)
        return round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360, round(abs(size), 1)

    def usual_angle(self) -> int:
        angles = Counter(degrees for _, _, degrees, _ in self._found)
        return max(angles, key=angles.__getitem__, default=0)

    def pieces(self, view: _View) -> Iterator[_Piece]:
        """Text at another angle, such as a watermark or a stamp in the margin, is left out."""
        pdfium, page, box = self._pdfium, self._page, self._box
        for first, end, degrees, size in self._found:
            if abs((degrees - view.degrees + 180) % 360 - 180) > _MAX_SLANT_DEGREES:
                continue
            text, last = self._text[first:end], end - 1
            pdfium.FPDFText_GetCharOrigin(page, first, self._x, self._y)
            pdfium.FPDFText_GetLooseCharBox(page, last, box)
            pdfium.FPDFText_GetFontInfo(page, first, self._font, _FONT_NAME_BYTES, None)
            left, baseline = view.point(self._x.value, self._y.value)
            right = view.box(box.left, box.bottom, box.right, box.top)[2]
            is_spaced = self._text[first - 1] == " "
            if is_spaced and text.translate(_HYPHENS) == "-":
                is_spaced = not pdfium.FPDFText_IsGenerated(page, first - 1)
            yield _Piece(text, is_spaced, left, right, baseline, size or 1.0, self._font.value)


def _tidy(text: str) -> str:
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", errors="replace")
    return unligate(whole.translate(_HYPHENS))


def _line(pieces: Sequence[_Piece]) -> Line:
    sizes = Counter(piece.size for piece in pieces for _ in piece.text)
    size = max(sizes, key=lambda size: (sizes[size], size))
    baseline = max(piece.baseline for piece in pieces if piece.size == size)
    gaps = [0.0, *(after.left - before.right for before, after in pairwise(pieces))]
    spaces = [gap for gap in gaps if gap > _WORD_GAP * size]
    # The spaces of a justified line may be wide, but they are all alike.
    narrowest = min(spaces) if len(spaces) > 2 and max(spaces) < 2 * _CELL_GAP * size else 0
    cell_gap = max(_CELL_GAP * size, _CELL_GAP_RATIO * narrowest)

    cells: list[tuple[float, list[str]]] = []
    first_right, last = None, pieces[0]
    for piece, gap in zip(pieces, gaps, strict=True):
        is_raised = baseline - piece.baseline > _RISE * size
        text = raised(piece.text, last.text) if is_raised else piece.text
        if is_raised and not cells and NOTE_LETTERS.fullmatch(text):
            text = f"{NOTE_MARK} "
        # A hyphen that breaks a word may be drawn by itself, a little apart.
        breaks_word = piece is pieces[-1] and piece.text.translate(_HYPHENS) == "-"
        is_apart = gap > _WORD_GAP * size and not breaks_word
        is_spaced = piece is not last and (piece.is_spaced or is_apart)
        if is_spaced and first_right is None:
            first_right = last.right
        if not cells or gap > cell_gap:
            cells.append((piece.left, [text]))
        else:
            cells[-1][1].append(" " + text if is_spaced else text)
        last = piece
    fonts = {piece.font for piece in pieces if any(map(str.isalpha, piece.text))}
    return Line(
        [(left, _tidy("".join(texts))) for left, texts in cells],
        pieces[0].left,
        last.right,
        baseline,
        size,
        (first_right or last.right) - pieces[0].left,
        bool(fonts) and all(map(_BOLD.search, fonts)),
        bool(fonts) and all(map(_MONOSPACED.search, fonts)),
    )


def _starts_line(piece: _Piece, last: _Piece) -> bool:
    size = max(piece.size, last.size)
    return abs(piece.baseline - last.baseline) > _SAME_LINE * size or piece.right < last.left


def _lift_initials(rows: Sequence[list[_Piece]]) -> None:
    """A drop capital may be written with the last line beside it, though it opens the first."""
    for k, row in enumerate(rows):
        first = row[0]
        if len(row) < 2 or len(first.text) > 1 or first.size < _INITIAL_SIZE * row[1].size:
            continue
        top = k
        while top and 0 < first.baseline - rows[top - 1][0].baseline < _SAME_LINE * first.size:
            top -= 1
        rows[top].insert(0, row.pop(0))


def _lines(pieces: Iterator[_Piece]) -> list[Line]:
    rows: list[list[_Piece]] = []
    for piece in pieces:
        if not rows or _starts_line(piece, rows[-1][-1]):
            rows.append([])
        rows[-1].append(piece)
    _lift_initials(rows)
    return list(map(_line, rows))


def _rules(page: Any, view: _View) -> Iterator[Rule]:
    import pypdfium2.raw as pdfium

    fills, strokes = ctypes.c_int(), ctypes.c_int()
    for path in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_PATH], max_depth=1):
        left, top, right, bottom = view.box(*path.get_bounds())
        if not 2 * _MAX_RULE_POINTS < bottom - top < _MAX_RULE_SHARE * view.height:
            continue
        pdfium.FPDFPath_GetDrawMode(path.raw, fills, strokes)
        if strokes.value or right - left <= _MAX_RULE_POINTS:
            yield from (Rule(left, top, bottom), Rule(right, top, bottom))


def _is_inset(box: Box, lines: Sequence[Line]) -> bool:
    """Whether text may flow round a picture. It runs over a background or a watermark."""
    level = (line for line in lines if box.top + line.size < line.baseline < box.bottom)
    is_clear = all(line.right <= box.left or box.right <= line.left for line in level)
    return is_clear and box.bottom - box.top > _MIN_INSET_POINTS


def _page(page: Any, may_turn: bool = True) -> Page:
    with closing(page.get_textpage()) as text_page:
        if text_page.count_chars() > MAX_CHARACTERS:
            raise _too_long()
        characters = _Characters(text_page)
        degrees = characters.usual_angle()
        if may_turn and degrees % 90 == 0 and degrees != page.get_rotation():
            page.set_rotation(degrees)  # PDFium orders the text as the page is shown.
            return _page(page, may_turn=False)
        view = _View(page.get_bbox(), degrees)
        lines = _lines(characters.pieces(view))
    boxes = [Box(*view.box(*bounds)) for bounds in picture_bounds(page)]
    pictures = judge_pictures(page, boxes) if len(lines) <= _MAX_STAMPED_LINES else Pictures.NONE
    insets = [box for box in boxes if _is_inset(box, lines)]
    return Page(lines, view.width, view.height, list(_rules(page, view)), insets, pictures)


def _too_long() -> CoherenceError:
    return CoherenceError(f"it has over {MAX_CHARACTERS:,} characters; split it")


def _pages(document: Any) -> Iterator[Page]:
    if len(document) > MAX_PAGES:
        raise CoherenceError(f"it has {len(document)} pages and the limit is {MAX_PAGES}; split it")
    count = 0
    for number in range(len(document)):
        with closing(document[number]) as own:
            page = _page(own)
        count += sum(len(line.text) for line in page.lines)
        if count > MAX_CHARACTERS:
            raise _too_long()
        yield page


def read_pages(data: bytes) -> list[Page]:
    import pypdfium2

    try:
        with _LOCK, closing(pypdfium2.PdfDocument(data)) as document:
            return list(_pages(document))
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise CoherenceError("it needs a password to open; save it without one") from None
        raise CoherenceError("it is damaged, or is not a PDF file; save it again") from None
