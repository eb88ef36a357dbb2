"""The characters that are marks and not words: inline Markdown, HTML tags and citation marks."""

import html
import re

from ..words import NUMBER_LABELS, PREPOSITIONS

HIDDEN = "\0"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
LINE_START = r"(?<![^\n\r])"
QUOTE_MARKS = re.compile(LINE_START + r"[ \t]*+(?:>[ \t]?)++")

_LITERAL = re.compile(
    r"(?<![\w`])`(?P<code>[^`\n]{1,200}+)`(?!`)"
    r"|\\\((?P<formula>(?:[^\\\n]|\\[^()\n]){1,300}+)\\\)"
    r"|(?<![\w$])\$(?P<dollars>[^\s\d$][^$\n]{0,80}+)(?<=\S)\$(?![\w$])"
)
_TARGET = r"\((?:[^()\s]|\([^()\s]{0,100}+\)){1,1000}+(?: \"[^\"\n]{0,200}+\")?\)"
# Each is looked for only in a text that has its first string. The group "shown" stays.
_MARKS = [
    (sign, re.compile(pattern))
    for sign, pattern in [
        (">", QUOTE_MARKS.pattern),
        ("![", r"!\[[^\[\]\n]{0,200}+\]" + _TARGET),
        ("](", r"\[(?P<shown>[^\[\]]{1,300}+)\]" + _TARGET),
        ("<http", r"<(?P<shown>https?://[^\s<>]{1,1000}+)>"),
        ("<<", r"<<[-+*/=.,()\d ]{3,100}+>>"),  # A calculator's note in worked arithmetic
        ("\\", r"\\(?P<shown>[*_#.$%&!+-])"),
        ("**", r"(?<![^\W_]|\*)\*{2,3}(?!\*)|(?<!\*)\*{2,3}(?![^\W_]|\*)"),
        ("*", r"(?<![\w*])\*(?P<shown>[^\s*][^*]{0,500}+)(?<=\S)\*(?![\w*])"),
        ("_", r"(?<!\w)(__?)(?P<shown>[^\s_][^_]{0,500}+)(?<=\S)\1(?!\w)"),
        ("~~", r"~~(?P<shown>[^\s~][^~]{0,500}+)~~"),
        ("\f", LINE_START + r" *+(?:Page )?\d{1,4}(?: of \d{1,4})?(?=\s{0,9}\f)"),
    ]
]
_INVISIBLE = re.compile(r"[\ufeff\u200b-\u200f\u202a-\u202e\u2060\ufffc]|\u00ad(?![\r\n])")

_NUMBERS = r"[1-9]\d{0,2}(?:[,;–-] ?\d{1,3}){0,20}"
_CITATION = re.compile(
    rf"\[(?:{_NUMBERS}|\^[\w^-]{{1,30}}|(?:note|nb) \d{{1,3}}|citation needed)\](?:{_TARGET})?"
    r"|\[(?<=[.!?,\"”]\[)(?:[a-z]|[ivx]{2,5})\]"
    r"|【\d[^【】\n]{0,60}】"
)
# After fewer letters, or after a number, a raised figure is a power.
_RAISED_CITATION = re.compile(
    rf"(?:(?<=[^\W\d{SUPERSCRIPTS}]{{3}})|(?<=[.!?,;:\"”’\]])|(?<=[^\W\d]{{2}}\))|(?<=\d{{4}})"
    r"|(?<=\b(?:it|is|us|me|so|to|up|do|go|be|on)))"
    rf"[{SUPERSCRIPTS}]++(?:[,˒⁻–-] ?[{SUPERSCRIPTS}]++)*+|(?<=[.!?])[†‡]|(?<=[.!?] )"
    rf"[{SUPERSCRIPTS}]++(?!\w)"
)
# A note's number that lost its raising when the text was copied
_FLAT_CITATION = re.compile(
    r"[.!?](?<=[a-z][a-z)].)[\"”’]?(?P<mark>\d{1,2}(?:,\d{1,2}){0,9})(?=\s+[\"“]?[A-Z]|\s*+$)"
)
_LAST_WORD = re.compile(r"(?:(?<!\w)(\w+)\.?|([=\n\r])|\A)[ \t]*\Z")
_LOOK_BACK = 20
_LEADS_IN = PREPOSITIONS | {"see", "and", "reference", "source", "equation"}

_BLOCK_TAGS = (
    "p|div|h[1-6]|ul|ol|dl|dt|dd|blockquote|pre|table|thead|tbody|tr|section|article|header|footer"
    "|main|figure|figcaption|html|head|title|body|script|style|center"
)
_INLINE_TAGS = "a|b|i|u|s|em|strong|span|font|sub|sup|code|mark|small|cite|q|o:p"
TAG = re.compile(
    rf"<(?P<closes>/?)(?P<name>(?P<block>{_BLOCK_TAGS})|{_INLINE_TAGS}|li|t[dh]|br|hr|img)"
    r"(?:\s++[\w:-]++\s*=[^<>]{0,2000}+)?\s*+/?>",
    re.IGNORECASE,
)
_TAG_STANDS_FOR = {"br": "\n", "hr": "\n\n", "li": "\n• ", "td": " ", "th": " "}
_HTML_START = re.compile(
    r"\s*+<(?:!doctype|html|body|p|div|h[1-6]|[uo]l|table|article|section|span)[\s>]", re.IGNORECASE
)
_RAISED_TAG = re.compile(rf"(?<![\d\s])<sup>{_NUMBERS}</sup>(?<!\b\w<sup>\d</sup>)")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});")


def _hide(match: re.Match[str]) -> str:
    if "shown" not in match.re.groupindex:
        return HIDDEN * len(match[0])
    before = HIDDEN * (match.start("shown") - match.start())
    return (before + match["shown"]).ljust(len(match[0]), HIDDEN)


def _last_word(match: re.Match[str]) -> tuple[str | None, str]:
    """The word before a mark, and what parts them. It is empty at the start of a line."""
    start = match.start()
    last = _LAST_WORD.search(match.string, max(start - _LOOK_BACK, 0), start)
    return ((last[1] or "").lower(), last[0][len(last[1] or "") :]) if last else (None, "")


def _hide_citation(match: re.Match[str]) -> str:
    """A mark stays where it opens a note or is a word of its sentence, as in "see Fig. [2]"."""
    word, gap = _last_word(match)
    is_led_in = word in _LEADS_IN and gap == " " or word in NUMBER_LABELS and gap.endswith(" ")
    return match[0] if word == "" or is_led_in else _hide(match)


def _hide_flat_citation(match: re.Match[str]) -> str:
    if _last_word(match)[0] in NUMBER_LABELS:
        return match[0]
    return match[0].removesuffix(match["mark"]).ljust(len(match[0]), HIDDEN)


def _unescape(match: re.Match[str]) -> str:
    character = html.unescape(match[0])
    if len(character) > 1:
        return match[0]
    # A sentence's span should take in the whole of an entity that closes it.
    closes = match.string[match.start() - 1] in ".!?"
    return (str.rjust if closes else str.ljust)(character, len(match[0]), HIDDEN)


def is_html(text: str) -> bool:
    """Whether a text is laid out in HTML, as a learning platform's are, or only mentions tags."""
    return "</p>" in text or _HTML_START.match(text) is not None


def _hide_tags(text: str) -> str:
    """A tag that is never closed is being talked about, and stays."""
    closed = {tag["name"].lower() for tag in TAG.finditer(text) if tag["closes"]}
    if closed & {"ul", "ol"}:
        closed.add("li")
    if text.lstrip().startswith("<p>"):
        closed.add("p")
    hidden = closed | {"br", "hr", "img"} if is_html(text) else closed & {"div"} | {"br"}

    def replace(tag: re.Match[str]) -> str:
        name = tag["name"].lower()
        if name not in hidden:
            return tag[0]
        shown = "\n\n" if tag["block"] else "" if tag["closes"] else _TAG_STANDS_FOR.get(name, "")
        return shown.ljust(len(tag[0]), HIDDEN)

    return TAG.sub(replace, _RAISED_TAG.sub(_hide, text))


def without_literals(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text with letters in place of inline code and formulas, and where those are."""
    literals: list[tuple[int, int]] = []

    def cover(match: re.Match[str]) -> str:
        start, end = match.span(match.lastgroup or 0)
        literals.append((start, end))
        return (HIDDEN * (start - match.start()) + "x" * (end - start)).ljust(len(match[0]), HIDDEN)

    if "`" in text or "\\(" in text or "$" in text:
        text = _LITERAL.sub(cover, text)
    return text, literals


def hide_marks(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text at its own length with `HIDDEN` for its marks, and where its literals are."""
    visible, literals = without_literals(text)
    if "<" in visible:
        visible = _hide_tags(visible)
    if "&" in visible:
        visible = _ENTITY.sub(_unescape, visible)
    if "[" in visible or "【" in visible:
        visible = _CITATION.sub(_hide_citation, visible)
    for sign, pattern in _MARKS:
        if sign in visible:
            visible = pattern.sub(_hide, visible)
    if not visible.isascii():
        visible = _INVISIBLE.sub(HIDDEN, visible)
        if any(mark in visible for mark in SUPERSCRIPTS + "†‡"):
            visible = _RAISED_CITATION.sub(_hide, visible)
    visible = _FLAT_CITATION.sub(_hide_flat_citation, visible)

    pieces, done = [], 0
    for start, end in literals:
        if visible[start] != HIDDEN:
            pieces += [visible[done:start], text[start:end]]
            done = end
    return "".join([*pieces, visible[done:]]), literals
