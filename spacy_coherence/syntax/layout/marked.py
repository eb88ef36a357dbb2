"""The headings, tables and code that a text marks in Markdown, LaTeX or HTML."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from ..blocks import Block, Kind
from .marks import LINE_START, QUOTE_MARKS, TAG, is_html, without_literals
from .shapes import could_be_heading, is_closed, reads_as_prose

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARKDOWN_SIGNS = ("# ", "#\t", "```", "~~~", "--", "==", "|")
_MARKDOWN_LINE = re.compile(
    r"[\n\r][ \t>]*+(?:#{1,6}[ \t]|```|~~~|[-=|:][-=|: \t]{2,}+(?![^\n\r]))"
)
_LINE = re.compile(r"([^\n\r]*+)(?:\r\n|[\n\r]|\Z)")
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*+\r?\n[\w-]++:.*+\n(?:.*+\n){0,40}?---")
_DISPLAYED_FORMULA = re.compile(
    LINE_START + r"[ \t]*+(?:\$\$(?:[^$]){1,2000}+\$\$|\\\[(?:[^\\]|\\[^\[\]]){1,2000}+\\\]"
    r"|\\begin\{(equation|align|gather)\*?\}(?:(?!\\begin\{\1).){1,2000}?\\end\{\1\*?\})"
    r"[ \t.,]*+(?![^\n\r])",
    re.DOTALL,
)
# A footnote's further paragraphs are indented.
_FOOTNOTE = re.compile(LINE_START + r"\[\^[\w-]{1,30}\]:.*+(?:\n(?:[ \t\r]*+\n)*+ {4}.++)++")
_CODE_SIGN = re.compile(r"[={}<>$]|\w\(")
_PROSE_LANGUAGES = ("", "text", "txt", "plaintext", "markdown", "md")
# A fence around this share of a text wraps the text itself.
_WRAPS_ALL = 0.8
_MAX_FENCE_DEPTH = 3
_TAG_KINDS = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), Kind.HEADING),
    **dict.fromkeys(("pre", "script", "style", "head"), Kind.CODE),
    "table": Kind.TABLE,
    "figcaption": Kind.NOTE,
}


@cache
def _parser() -> "MarkdownIt":
    """Lists are found with those of plain text, and an indent is a paragraph's, not code's."""
    from markdown_it import MarkdownIt

    rules = ["fence", "heading", "lheading", "table"]
    return MarkdownIt("zero").enable(rules).disable(["inline", "text_join"])


def _is_sentence(line: str) -> bool:
    return reads_as_prose(line) or line.strip()[:1].isupper() and is_closed(line)


def _code_lines(lines: Sequence[str], language: str) -> int:
    """How many lines are code, of a fence that may be a divider or was never closed."""
    prose = next((k for k, line in enumerate(lines) if _is_sentence(line)), len(lines))
    if language not in _PROSE_LANGUAGES:
        return max(prose, 1)
    return prose if prose == len(lines) and any(map(_CODE_SIGN.search, lines)) else 1


def _markdown_blocks(lines: Sequence[re.Match[str]], depth: int = 0) -> Iterator[Block]:
    texts = [line[1].lstrip() for line in lines]
    source = "\n".join(texts)
    for token in _parser().parse(source):
        if not token.map:
            continue
        first, last = token.map
        start, end = lines[first].start(), lines[last - 1].end(1)
        if token.type == "heading_open" and token.markup.startswith("#"):
            words = texts[first].lstrip("#").lstrip()
            if could_be_heading(words):
                yield Block(Kind.HEADING, end - len(words), end)
        elif token.type == "heading_open":  # Underlined, unless the line is a divider after prose
            title = lines[last - 2]
            if last - first == 2 and could_be_heading(title[1]) and not is_closed(title[1]):
                yield Block(Kind.HEADING, start, title.end(1))
        elif token.type == "table_open":
            rows = next((k for k in range(first, last) if "|" not in texts[k]), last)
            yield Block(Kind.TABLE, start, lines[rows - 1].end(1))
        elif token.type == "fence":
            language = token.info.strip().lower()
            is_shut = last - first > 1 and texts[last - 1].strip().startswith(token.markup)
            may_be_prose = token.markup[0] == "~" or end - start > _WRAPS_ALL * len(source)
            is_sure = is_shut and not (may_be_prose and language in _PROSE_LANGUAGES)
            after = last if is_sure else first + _code_lines(texts[first:last], language)
            yield Block(Kind.CODE, start, lines[after - 1].end(1))
            if after < last - is_shut and depth < _MAX_FENCE_DEPTH:
                yield from _markdown_blocks(lines[after : last - is_shut], depth + 1)


def _tagged_blocks(text: str) -> Iterator[Block]:
    opened = None
    for tag in TAG.finditer(without_literals(text)[0]):
        name = tag["name"].lower()
        if name not in _TAG_KINDS:
            continue
        if not tag["closes"]:
            opened = opened or tag
        elif opened and name == opened["name"].lower():
            block = Block(_TAG_KINDS[name], opened.end(), tag.start())
            inside = TAG.sub("", text[block.start : block.end])
            wraps_all = block.end - block.start > _WRAPS_ALL * len(text) and reads_as_prose(inside)
            if could_be_heading(inside) if block.kind is Kind.HEADING else not wraps_all:
                yield block
            opened = None


def marked_blocks(text: str) -> Iterator[Block]:
    """In no order, and they may overlap."""
    if front := _FRONT_MATTER.match(text):
        yield Block(Kind.NOTE, 0, front.end())
    if any(sign in text for sign in _MARKDOWN_SIGNS) and _MARKDOWN_LINE.search("\n" + text):
        unquoted = QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text)
        yield from _markdown_blocks(list(_LINE.finditer(unquoted.replace("\ufeff", " "))))
    if "[^" in text:
        yield from (Block(Kind.NOTE, *found.span()) for found in _FOOTNOTE.finditer(text))
    if "$$" in text or "\\" in text:
        yield from (Block(Kind.CODE, *found.span()) for found in _DISPLAYED_FORMULA.finditer(text))
    if "</" in text and is_html(text):
        yield from _tagged_blocks(text)
