"""Which characters of a text are prose, and where its paragraphs and list items start."""

import re
from typing import NamedTuple

from .words import AUXILIARIES, CONJUNCTIONS, DETERMINERS, FUNCTION_WORDS, PREPOSITIONS

_LINE_START = r"(?:\A|(?<=[\n\r]))[ \t]*"
_NOT_PROSE = re.compile(
    "|".join(
        [
            r"\A\s*---[ \t]*\r?\n(?:[\w-]+:.*\n)(?:.*\n){0,40}?---",  # Front matter
            _LINE_START + r"(?P<fence>```|~~~)[^`\n]*\n(?s:.*?)(?:(?P=fence)|\Z)",
            _LINE_START + r"(?i:(?:#+[ \t]*|\*\*)?(?:references|works[ ]cited|bibliography|sources)"
            r"[:*]*)[ \t]*\r?\n(?s:.*?)(?=\n#|\Z)",
            _LINE_START + r"#{1,6}[ \t][^\n\r]*",
            _LINE_START + r"\|[^\n\r]*\|",  # A table row
            _LINE_START + r"[^\s][^\n\r]{0,80}(?<![.!?\r])\r?\n(?:={3,}|-{3,})[ \t]*(?=[\r\n]|\Z)",
            _LINE_START + r"(?:[-=*_][ \t]*){3,}(?=[\r\n]|\Z)",
            _LINE_START + r"(?:\*\*|__)[^*_\n\r]{1,80}(?<![.!])(?:\*\*|__):?[ \t]*(?=[\r\n]|\Z)",
            _LINE_START + r"(?:>[ \t]?)+",
        ]
    )
)
_INLINE_MARKS = re.compile(
    r"!\[[^\[\]\n]{0,200}\]\([^()\s]{1,500}\)"
    r"|\[(?=[^\[\]\n]{1,200}\]\([^()\s]{1,500}\))|\]\([^()\s]{1,500}\)"
    r"|\*{2,3}|\*(?=\w)(?<!\w\*)|\*(?<=[\w.,!?]\*)(?!\w)|_(?<!\w_)_?(?=[^\W_])|_(?<=[^\s_]_)_?(?!\w)"
    r"|`(?<!``)(?=\w[^`\n]{0,80}(?<=\S)`)|`(?<=[\w)]`)(?![\w`])|~~|[\ufeff\u200b-\u200f\u00ad\x00]"
)
_LINE = re.compile(r"\S(?:[^\n\r\v\f\x85\u2028\u2029]*\S)?")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\x85\u2028]|([\f\u2029])")
_ITEM = re.compile(r"(?:[-*+–]\s+|[•◦▪·]\s*|-(?=[A-Z])|\(?\d{1,2}[.)]\s+|\(?[a-h]\)\s+)(?=\S)")
_CLOSED = re.compile(r"[.!?…。][\s\"'”’)\]]*$")
_DATELINE = re.compile(
    r"[A-Z][A-Z.'’]{2,}(?: [A-Z][A-Z.'’]+){0,3}"
    r"(?:,\s+(?:[A-Z][\w.]*|\d+)(?:\s+[A-Z\d][\w.]*){0,2}){0,3}"
    r"(?:\s+\([\w ]{2,20}\))?(?:\s*(?:—|--)|\s+[-–])(?:\s*$|\s*(?=[A-Z\"“]))"
)
_GREETING = re.compile(
    r"(?i:dear|hi|hello|greetings|good (?:morning|afternoon|evening)|to whom it may concern)\b"
    r"(?:\s+[\w.'’-]+){0,5}\s*[,:;]?$"
    r"|(?i:(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?"
    r"|(?:best|kind|warm) (?:regards|wishes)"
    r"|regards|respectfully|cordially)\b(?:[,.]?(?:\s+[A-Z][\w.'’-]*){0,3})$"
    r"|(?i:thanks|thank you|best|love|cheers),$"
)
_FIELD = re.compile(
    r"(?i:name|date|class|period|teacher|student|course"
    r"|title|subject|author|from|to|word count)\s*:"
)
_CANNOT_END = (DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES) - {"all", "up", "more"}
_MAX_HEADING_WORDS = 14
_MAX_WRAP_WIDTH = 130


class Block(NamedTuple):
    """A paragraph or a list item, as character offsets."""

    start: int
    end: int
    is_item: bool


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    after_gap: bool


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _lines(text: str) -> list[_Line]:
    lines: list[_Line] = []
    previous = 0
    for match in _LINE.finditer(text):
        breaks = _LINE_BREAK.findall(text, previous, match.start())
        after_gap = not lines or len(breaks) > 1 or any(breaks)
        lines.append(_Line(match.start(), match.end(), " ".join(match[0].split()), after_gap))
        previous = match.end()
    return lines


def _wraps(line: _Line, following: _Line | None, width: int) -> bool:
    """Whether the next line goes on with this one's paragraph."""
    if following is None or following.after_gap:
        return False
    word = following.text.split(None, 1)[0]
    is_full = width <= _MAX_WRAP_WIDTH and len(line.text) + len(word) >= 0.75 * width
    if _CLOSED.search(line.text[-8:]):
        return is_full and len(line.text) > 40 or line.text.endswith(_TITLES) or word[0].islower()
    if word[0].islower() or line.text.endswith(","):
        return True
    if word.istitle() and word.lower() in FUNCTION_WORDS and word != "I":
        return is_full and not _is_title_case(line.text)
    if len(line.text) < 25 and _is_title_case(line.text) and _is_title_case(following.text):
        return False  # A name, a class and a date, one under another
    is_shouted = line.text.isupper() and not following.text.isupper()
    return not is_shouted and (is_full or line.text.rsplit(None, 1)[-1] in _CANNOT_END)


_TITLES = ("Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St.", "U.S.")


def _is_title_case(text: str) -> bool:
    return not any(w[0].islower() and w not in FUNCTION_WORDS for w in text.split())


def _is_heading(text: str, at_top: bool, is_last: bool, punctuated: bool) -> bool:
    """Whether a line that stands alone is a title, heading, name or date."""
    words = text.split()
    if len(words) > _MAX_HEADING_WORDS or not punctuated and not _is_title_case(text):
        return False
    if _CLOSED.search(text):
        asks = at_top and text[-1] in "?!" and len(words) > 2
        return asks and _is_title_case(text) and not re.search(r"[.!?] ", text)
    if _is_title_case(text):
        return text[-1] != ","
    if text[-1] in ",:;" or words[-1] in _CANNOT_END or re.search(r"\w{3}[.!?] ", text):
        return False
    return not is_last and (at_top or len(words) <= 7 and not text[0].islower())


def find_prose(text: str) -> tuple[str, list[Block]]:
    """The text with Markdown marks and code blanked out, offsets kept, and its blocks of prose."""
    visible = _INLINE_MARKS.sub(_blank, _NOT_PROSE.sub(_blank, text))
    lines = _lines(visible)
    # Where most words stand in short lines with no full stop, those lines are the prose.
    bare = [line for line in lines if len(line.text) < 100 and not _CLOSED.search(line.text)]
    items = sum(len(line.text) for line in bare if _ITEM.match(line.text))
    loose = sum(
        len(line.text)
        for line, following in zip(lines, [*lines[1:], None], strict=False)
        if len(line.text) < 100
        and not _CLOSED.search(line.text)
        and not _wraps(line, following, _MAX_WRAP_WIDTH // 2)
    )
    punctuated = loose - items < 0.5 * sum(len(line.text) for line in lines)

    blocks: list[Block] = []
    continues = False
    for k, line in enumerate(lines):
        following = lines[k + 1] if k + 1 < len(lines) else None
        width = max(len(near.text) for near in lines[max(k - 2, 0) : k + 4])
        wraps = _wraps(line, following, width)
        item = _ITEM.match(visible, line.start, line.end)
        if item and continues and not blocks[-1].is_item:
            before = lines[k - 1].text
            item = item if len(before) < 50 or before[-1] in ".:!?" else None
        if item:
            blocks.append(Block(item.end(), line.end, True))
        elif continues:
            blocks[-1] = blocks[-1]._replace(end=line.end)
        else:
            dateline = None if blocks else _DATELINE.match(visible, line.start, line.end)
            start = dateline.end() if dateline else line.start
            is_short = len(line.text) < 80
            is_label = (
                is_short and _GREETING.match(line.text) or not blocks and _FIELD.match(line.text)
            )
            is_alone = not wraps or bool(following and _ITEM.match(following.text))
            if (
                start >= line.end
                or is_label
                and is_short
                or is_alone
                and _is_heading(line.text, not blocks, not following, punctuated)
            ):
                continue
            blocks.append(Block(start, line.end, False))
        continues = wraps
    return visible, blocks
