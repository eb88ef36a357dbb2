"""From the parts that a file holds to one text and its blocks."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...syntax.blocks import PROSE, Block, Kind
from ...syntax.layout import find_blocks, shapes
from ...syntax.layout.marks import SUPERSCRIPTS

_STYLE_KINDS = [
    (Kind.NOTE, r"caption|(?:toc|contents|bibliography)(?: \d+)?|(?:foot|end)note(?: text)?|date"),
    (Kind.NOTE, r"author|header|footer|signature|salutation|closing|figure|illustration"),
    (Kind.HEADING, r"(?:sub)?title|(?:toc |contents |bibliography )?heading(?: \d+)?"),
    (Kind.CODE, r"(?:source )?code|macro(?: text)?"),
]
_RAISED = str.maketrans("0123456789-–−", SUPERSCRIPTS + "⁻⁻⁻")
_NUMBERS = re.compile(r"\s*[-−]?\d[-–\d,\s]*")
NOTE_LETTERS = re.compile(r"[a-z]|[ivx]{2,5}")
_MAX_BLANK_LINES = 3
_MAX_STANDING_OUT_WORDS = 20
_MARKS = {Kind.HEADING: "# ", Kind.NOTE: f"{shapes.NOTE_MARK} "}


class Document(NamedTuple):
    """blocks: None for plain text, whose layout is worked out when it is scored."""

    text: str
    blocks: list[Block] | None


class Part(NamedTuple):
    """A paragraph, table or note of a file. A paragraph with no style is still guessed at.

    stands_out: All of it is bold, large or centred, as a heading made by hand is.
    inner: The paragraphs of a table or a box, which may only be a frame around the text.
    """

    kind: Kind
    text: str
    stands_out: bool = False
    inner: Sequence["Part"] = ()


def style_kind(name: str) -> Kind | None:
    """What a word processor's built-in style of this name holds."""
    return next((kind for kind, names in _STYLE_KINDS if re.fullmatch(names, name.lower())), None)


def raised(text: str, before: str) -> str:
    """Superscript as plain text, so that a note's mark is not taken for part of a word."""
    if _NUMBERS.fullmatch(text):
        return text.translate(_RAISED)
    return f"[{text}]" if NOTE_LETTERS.fullmatch(text) and shapes.is_closed(before) else text


def _one_line(parts: Sequence[Part]) -> str:
    return " ".join(word for part in parts for word in part.text.split())


def footnote(number: int, parts: Sequence[Part]) -> Part:
    return Part(Kind.NOTE, f"{raised(str(number), '')} {_one_line(parts)}")


def box(parts: Sequence[Part]) -> Part:
    """Text that floats beside the main text."""
    return Part(Kind.NOTE, _one_line(parts), inner=parts)


def table(rows: Sequence[Sequence[Sequence[Part]]]) -> list[Part]:
    """rows: The parts of each cell. A table of one column is only a frame."""
    inner = [part for row in rows for cell in row for part in cell]
    if all(len(row) <= 1 for row in rows):
        return inner
    lines = [f"| {' | '.join(map(_one_line, row))} |" for row in rows if row]
    return [Part(Kind.TABLE, "\n".join(lines), inner=inner)]


def _prose_length(parts: Sequence[Part]) -> int:
    return sum(
        _prose_length(part.inner) if part.inner else len(part.text)
        for part in parts
        if part.inner or part.kind in PROSE and shapes.reads_as_prose(part.text)
    )


def _unframed(parts: list[Part]) -> list[Part]:
    """Where tables and boxes hold most of the prose, as in a worksheet, their prose is the text."""
    while any(part.inner for part in parts):
        lengths = [_prose_length(part.inner) for part in parts]
        is_frame = [2 * own > len(part.text) for part, own in zip(parts, lengths, strict=True)]
        if not any(is_frame) or 2 * sum(lengths) <= _prose_length(parts):
            break
        parts = [
            each
            for part, opens in zip(parts, is_frame, strict=True)
            for each in (part.inner if opens else [part])
        ]
    return parts


def _looks_like_heading(part: Part) -> bool:
    is_short = 0 < len(part.text.split()) <= _MAX_STANDING_OUT_WORDS
    is_phrase = not shapes.has_inner_stop(part.text) and part.text.rstrip()[-1:] not in '.,;"”'
    return part.stands_out and is_short and is_phrase


def _settled(parts: Sequence[Part]) -> Iterator[Part]:
    """Headings made by hand are headings, and an essay typed in the wrong style is prose."""
    total = sum(len(part.text) for part in parts)
    standing_out = sum(len(part.text) for part in parts if part.stands_out)
    has_prose = any(part.kind in PROSE and part.text.strip() for part in parts)
    for part in parts:
        if part.kind is Kind.HEADING:
            is_body = not has_prose and shapes.is_closed(part.text)
            if is_body or not shapes.could_be_heading(part.text):
                part = Part(Kind.PARAGRAPH, part.text)
        elif part.kind in (Kind.NOTE, Kind.CODE):
            if not has_prose and shapes.reads_as_prose(part.text):
                part = Part(Kind.PARAGRAPH, part.text)
        elif part.kind is Kind.PARAGRAPH and 2 * standing_out < total and _looks_like_heading(part):
            part = Part(Kind.HEADING, part.text)
        yield part


def _written(part: Part) -> str:
    if part.kind is Kind.PARAGRAPH:
        return part.text.rstrip().lstrip("\n")
    if part.kind is Kind.ITEM:
        return f"• {part.text.strip()}"
    if part.kind is Kind.CODE:
        return f"```\n{part.text.strip(chr(10))}\n```"
    return part.text if part.kind is Kind.TABLE else _one_line([part])


def _joined(parts: Sequence[Part], marked: set[int]) -> tuple[str, dict[int, Block]]:
    """The text, and by their indices the blocks of the parts that are no prose."""
    pieces: list[str] = []
    stated, length, blank_lines = {}, 0, 1
    for k, part in enumerate(parts):
        if not part.text.strip():
            blank_lines = min(blank_lines + 1, _MAX_BLANK_LINES)
            continue
        opening = "\n" * (1 + blank_lines) if pieces else ""
        if k in marked:
            opening += _MARKS[part.kind]
        written = _written(part)
        start = length + len(opening)
        length, blank_lines = start + len(written), 1
        pieces += [opening, written]
        if part.kind not in PROSE:
            stated[k] = Block(part.kind, start, length)
    return "".join(pieces), stated


def _mistaken(text: str, stated: dict[int, Block]) -> set[int]:
    """The headings and notes that the text by itself would pass off as prose."""
    doubtful = {k: block for k, block in stated.items() if block.kind in _MARKS}
    if not doubtful:
        return set()
    prose = [block for block in find_blocks(text) if block.kind in PROSE]
    ends = [block.end for block in prose]
    return {
        k
        for k, block in doubtful.items()
        if (after := bisect_right(ends, block.start)) < len(prose)
        and prose[after].start < block.end
    }


def assemble(parts: list[Part]) -> Document:
    """The text has a mark wherever one is needed for it to read the same without its blocks."""
    parts = list(_settled(_unframed(parts)))
    text, stated = _joined(parts, set())
    if mistaken := _mistaken(text, stated):
        text, stated = _joined(parts, mistaken)
    return Document(text, find_blocks(text, list(stated.values())))
