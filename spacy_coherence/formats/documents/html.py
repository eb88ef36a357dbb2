"""Web pages, without their menus and scripts."""

import re

from ...decoding import decode
from ...errors import CoherenceError
from ...syntax.blocks import Kind
from ...syntax.words import word_set
from .archives import Element, local_name
from .document import Part, box, raised, table
from .formulas import linear

_UNSEEN = word_set(
    "head script style template noscript nav button select svg canvas iframe object video audio "
    "dialog del rt comment"
)
_BLOCKS = word_set(
    "p div section article main body blockquote center ul ol dl dd form fieldset textarea details "
    "figure hr hgroup tr td th"
)
_KINDS = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary", "legend"), Kind.HEADING),
    **dict.fromkeys(("figcaption", "caption", "address"), Kind.NOTE),
    "li": Kind.ITEM,
}
# How word processors and Markdown converters name what HTML has no tag for
_NOTE_NAME = re.compile(
    r"(?<![\w-])(?:(?:sd|Mso|doc-)?(?:[fF]oot|[eE]nd)note(?:s|Text|\d+)?|(?:ftn|edn)\d+"
    r"|MsoCaption|MsoToc\d|toc|doc-bibliography)(?![\w-])"
)
_TITLE_NAME = re.compile(r"(?<![\w-])(?:Mso)?(?:[sS]ubt|[tT])itle(?![\w-])")
_PAGE_MARGINS = ("header", "footer")  # As LibreOffice names them
_INVISIBLE = re.compile(r"display:\s*none|visibility:\s*hidden")
_RAISED = re.compile(r"vertical-align:\s*super")
_CENTRED = re.compile(r"text-align:\s*center")
_BOLD = re.compile(r"font-weight:\s*(bold|[6-9]00|normal|400)")
_KEEPS_LINES = re.compile(r"white-space:\s*pre")
_CLASS_RULE = re.compile(r"(?<![^}\s;])\.([\w-]+)\s*\{([^{}]*)\}")
# As Canvas exports work that was handed in as a link
_REDIRECT = re.compile(r"0\s*;\s*url=", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n\f]+")


def _rows(element: Element) -> list[list[Element]]:
    """The cells of each of a table's own rows."""
    return [row.xpath("td | th") for row in element.xpath("tr | */tr[not(parent::table)]")]


class _Reader:
    """Gathers text until a block ends."""

    def __init__(self, classes: dict[str, str]) -> None:
        self._classes = classes
        self._parts: list[Part] = []
        self._pieces: list[str] = []
        self._kind, self._stands_out = Kind.PARAGRAPH, True

    def _add(self, text: str | None, stands_out: bool, keeps_lines: bool) -> None:
        if text:
            self._pieces.append(text if keeps_lines else _SPACE.sub(" ", text))
            self._stands_out &= stands_out or text.isspace()

    def _end_block(self) -> None:
        lines = "".join(self._pieces).split("\n")
        text = "\n".join(line.strip(" ") for line in lines)
        if text.strip():
            self._parts.append(Part(self._kind, text, self._stands_out))
            self._kind = Kind.PARAGRAPH if self._kind is Kind.ITEM else self._kind
        self._pieces, self._stands_out = [], True

    def _inner(self, element: Element) -> list[Part]:
        return _Reader(self._classes).read(element)

    def _whole(self, element: Element, name: str) -> list[Part] | None:
        """The parts of an element that is read by itself."""
        if name == "table":
            captions = [Part(Kind.NOTE, own.text_content()) for own in element.findall("caption")]
            return captions + table([list(map(self._inner, row)) for row in _rows(element)])
        if name in ("aside", "footer"):
            return [box(self._inner(element))]
        if name == "pre" and element.find("code") is not None:
            return [Part(Kind.CODE, element.text_content())]
        return None

    def _block_kind(self, element: Element, name: str) -> Kind | None:
        if name not in _BLOCKS and name not in _KINDS and name not in ("pre", "header"):
            return None
        names = " ".join(element.get(key, "") for key in ("class", "id", "role"))
        if self._kind is Kind.NOTE or name != "body" and _NOTE_NAME.search(names):
            return Kind.NOTE
        return Kind.HEADING if _TITLE_NAME.search(names) else _KINDS.get(name, self._kind)

    def _children(self, element: Element, stands_out: bool, keeps_lines: bool) -> None:
        self._add(element.text, stands_out, keeps_lines)
        for child in element:
            self._visit(child, stands_out, keeps_lines)
            self._add(child.tail, stands_out, keeps_lines)

    def _visit(self, element: Element, stands_out: bool, keeps_lines: bool) -> None:
        name = local_name(element)
        if not name or name in _UNSEEN or element.get("hidden") is not None:
            return
        if name == "div" and element.get("title") in _PAGE_MARGINS:
            return
        classes = [self._classes.get(own, "") for own in element.get("class", "").split()]
        style = ";".join([element.get("style", ""), *classes])
        if _INVISIBLE.search(element.get("style", "")):
            return
        if weight := _BOLD.search(style):
            stands_out = weight[1] not in ("normal", "400")
        else:
            stands_out |= name in ("b", "strong", "center") or element.get("align") == "center"
        stands_out |= _CENTRED.search(style) is not None
        keeps_lines |= name in ("pre", "textarea") or _KEEPS_LINES.search(style) is not None

        if name == "br":
            self._pieces.append("\n")
        elif name == "math":
            self._add(linear(element), stands_out, False)
        elif name == "sup" or _RAISED.search(style):
            before = self._pieces[-1] if self._pieces else ""
            self._add(raised(element.text_content(), before), stands_out, False)
        elif (whole := self._whole(element, name)) is not None:
            self._end_block()
            self._parts += whole
        elif kind := self._block_kind(element, name):
            self._end_block()
            outer, self._kind = self._kind, kind
            self._children(element, stands_out, keeps_lines)
            self._end_block()
            self._kind = Kind.PARAGRAPH if outer is Kind.ITEM else outer
        else:
            self._children(element, stands_out, keeps_lines)

    def read(self, element: Element) -> list[Part]:
        self._children(element, False, False)
        self._end_block()
        return self._parts


def _parsed(data: bytes) -> Element | None:
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    return etree.fromstring(decode(data).encode(errors="replace") or b" ", parser)


def html_tables(data: bytes) -> list[list[list[str]]]:
    """The text of each cell, in each row of each table that is not inside another."""

    def text(cell: Element) -> str:
        return "\n\n".join(part.text.strip() for part in _Reader({}).read(cell))

    page = _parsed(data)
    tables = [] if page is None else page.xpath("//table[not(ancestor::table)]")
    return [[list(map(text, row)) for row in _rows(each)] for each in tables]


def html_parts(data: bytes) -> list[Part]:
    if (page := _parsed(data)) is None:
        return []
    if any(map(_REDIRECT.match, page.xpath("//meta[not(ancestor::noscript)]/@content"))):
        raise CoherenceError("it only links to another page; save that page, and give it instead")
    rules = _CLASS_RULE.findall("".join(sheet.text or "" for sheet in page.iter("style")))
    mains = page.xpath("//main[not(@hidden)]")
    return _Reader(dict(rules)).read(mains[0] if len(mains) == 1 else page)
