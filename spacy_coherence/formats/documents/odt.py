"""OpenDocument text, as it reads with its tracked changes accepted."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from zipfile import ZipFile

from ...errors import CoherenceError
from ...syntax.blocks import Kind
from .archives import Element, local_name, opened
from .document import Part, box, footnote, raised, style_kind, table
from .formulas import linear

_UNSEEN = frozenset({"tracked-changes", "annotation", "title", "desc", "number", "ruby-text"})
_GENERATED_LISTS = ("table-of-content", "bibliography", "illustration-index", "alphabetical-index")
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_MAX_STYLE_DEPTH = 20


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _collapsed(text: str | None) -> str:
    """A line break in the XML is only a space."""
    return (text or "").replace("\n", " ")


class _Reader:
    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._names = archive, set(archive.namelist())
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise CoherenceError("it has a password; save it without one")
        self._content = self._xml("content.xml")
        roots = [self._xml("styles.xml")] if "styles.xml" in self._names else []
        self._styles = {
            _attributes(style).get("name"): style
            for root in [*roots, self._content]
            for style in root.iter("{*}style")
        }
        self._formats: dict[str | None, tuple[Kind | None, dict[str, str]]] = {}
        self._notes: list[Part] = []

    def _xml(self, name: str) -> Element:
        from lxml import etree

        return etree.fromstring(self._archive.read(name), etree.XMLParser(resolve_entities=False))

    def _format(self, element: Element) -> tuple[Kind | None, dict[str, str]]:
        """What an element's style holds, and its properties, with those that it inherits."""
        key = name = _attributes(element).get("style-name")
        if key not in self._formats:
            kind = None
            properties: dict[str, str] = {}
            for _ in range(_MAX_STYLE_DEPTH):
                if name is None or name not in self._styles:
                    break
                kind = kind or style_kind(name.replace("_20_", " "))
                for group in self._styles[name]:
                    properties = _attributes(group) | properties
                name = _attributes(self._styles[name]).get("parent-style-name")
            self._formats[key] = kind, properties
        return self._formats[key]

    def _formula(self, element: Element) -> str:
        name = str(PurePosixPath(_attributes(element).get("href", ""), "content.xml"))
        inside = self._xml(name) if name in self._names else element
        return "".join(map(linear, inside.iter("{*}math")))

    def _runs(
        self, element: Element, is_bold: bool, boxes: list[Part]
    ) -> Iterator[tuple[str, bool]]:
        """The pieces of a paragraph's text, and whether each is bold."""
        properties = self._format(element)[1]
        if properties.get("display") == "none":
            return
        is_bold = properties.get("font-weight", "bold" if is_bold else "") == "bold"
        before = _collapsed(element.text)
        yield before, is_bold
        for child in element:
            name = local_name(child)
            if name in _SPACES:
                yield _SPACES[name], is_bold
            elif name == "note":
                number = len(self._notes) + 1
                self._notes.append(footnote(number, self.parts(child)))
                yield raised(str(number), before), is_bold
            elif name in ("text-box", "custom-shape"):
                boxes.append(box(self.parts(child)))
            elif name == "object":
                yield self._formula(child), is_bold
            elif name and name not in _UNSEEN and name != "image":
                position = self._format(child)[1].get("text-position", "0")
                is_raised = not position.startswith(("0", "-", "sub"))
                for text, bold in self._runs(child, is_bold, boxes):
                    before = raised(text, before) if is_raised else text
                    yield before, bold
            before = _collapsed(child.tail) or before
            yield _collapsed(child.tail), is_bold

    def _paragraph(self, paragraph: Element, kind: Kind) -> list[Part]:
        boxes: list[Part] = []
        runs = list(self._runs(paragraph, False, boxes))
        styled, properties = self._format(paragraph)
        is_bold = all(bold for text, bold in runs if text.strip())
        stands_out = is_bold or properties.get("text-align") == "center"
        kind = styled or (Kind.HEADING if local_name(paragraph) == "h" else kind)
        return [Part(kind, "".join(text for text, _ in runs), stands_out), *boxes]

    def _rows(self, element: Element) -> Iterator[list[list[Part]]]:
        for child in element:
            if local_name(child) == "table-row":
                yield [self.parts(cell) for cell in child.iterchildren("{*}table-cell")]
            else:
                yield from self._rows(child)

    def parts(self, container: Element, kind: Kind = Kind.PARAGRAPH) -> list[Part]:
        parts: list[Part] = []
        for element in container:
            name = local_name(element)
            if name in ("p", "h"):
                parts += self._paragraph(element, kind)
                kind = Kind.PARAGRAPH if kind is Kind.ITEM else kind
            elif name == "table":
                parts += table(list(self._rows(element)))
            elif name == "list-item":
                parts += self.parts(element, Kind.ITEM)
            elif name in _GENERATED_LISTS:
                parts += self.parts(element, Kind.NOTE)
            elif name in ("text-box", "custom-shape"):
                parts.append(box(self.parts(element)))
            elif name not in _UNSEEN:
                parts += self.parts(element, kind)
        return parts

    def read(self) -> list[Part]:
        body = self._content.find("{*}body/{*}text")
        if body is None:
            raise KeyError("text")
        return self.parts(body) + self._notes


def odt_parts(data: bytes) -> list[Part]:
    with opened(data, "an OpenDocument text") as archive:
        return _Reader(archive).read()
