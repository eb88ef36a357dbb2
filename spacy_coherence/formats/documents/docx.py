"""Word documents, as they read with their tracked changes accepted."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from zipfile import ZipFile

from ...syntax.blocks import Kind
from .archives import Element, local_name, opened
from .document import Part, box, footnote, raised, style_kind, table
from .formulas import linear

_MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT_MAIN = "http://purl.oclc.org/ooxml/wordprocessingml/main"
_W = f"{{{_MAIN}}}"
# Properties, deleted text, and the copy of a drawing that is kept for old programs
_UNSEEN = frozenset({"pPr", "sdtPr", "tblPr", "trPr", "tcPr", "del", "moveFrom", "Fallback", "rt"})
_GENERATED_LISTS = ("Table of Contents", "Bibliographies")
_BODY_LEVEL = "9"
_OFF = ("0", "false", "off", "none")


class _Format(NamedTuple):
    """What a style, or a paragraph's or a run's own properties, settle."""

    kind: Kind = Kind.PARAGRAPH
    is_centred: bool = False
    is_bold: bool = False
    is_hidden: bool = False
    is_raised: bool = False

    def under(self, properties: Element | None) -> "_Format":
        own = self
        for child in () if properties is None else properties:
            name, value = local_name(child), child.get(f"{_W}val")
            if name == "b":
                own = own._replace(is_bold=value not in _OFF)
            elif name == "vanish":
                own = own._replace(is_hidden=value not in _OFF)
            elif name == "vertAlign":
                own = own._replace(is_raised=value == "superscript")
            elif name == "jc":
                own = own._replace(is_centred=value == "center")
            elif name == "outlineLvl" and value != _BODY_LEVEL:
                own = own._replace(kind=Kind.HEADING)
            elif name == "numPr" and own.kind in (Kind.PARAGRAPH, Kind.ITEM):
                is_listed = _value(child, "numId") != "0"
                own = own._replace(kind=Kind.ITEM if is_listed else Kind.PARAGRAPH)
        return own


def _value(element: Element | None, name: str) -> str | None:
    child = None if element is None else element.find(f"{_W}{name}")
    return None if child is None else child.get(f"{_W}val")


def _within(element: Element, *names: str) -> Iterator[Element]:
    """The outermost elements of these names, through fields, links and content controls."""
    for child in element:
        name = local_name(child)
        if name in names:
            yield child
        elif name not in _UNSEEN and child.find(f"{_W}sdtPr/{_W}showingPlcHdr") is None:
            yield from _within(child, *names)


class _Reader:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._formats: dict[tuple[str | None, _Format], _Format] = {}
        self._cited: list[tuple[str, str]] = []
        self._initial = ""

    def _xml(self, name: str) -> Element:
        from docx.oxml import parse_xml

        return parse_xml(self._archive.read(name).replace(_STRICT_MAIN.encode(), _MAIN.encode()))

    @cached_property
    def _main(self) -> str:
        targets = {
            link.get("Type", "").rpartition("/")[2]: link.get("Target", "")
            for link in self._xml("_rels/.rels")
        }
        return str(targets["officeDocument"]).lstrip("/")

    def _listed(self, part: str, key: str) -> dict[str, Element]:
        name = posixpath.join(posixpath.dirname(self._main), f"{part}.xml")
        if name not in self._archive.namelist():
            return {}
        return {element.get(f"{_W}{key}", ""): element for element in self._xml(name)}

    @cached_property
    def _styles(self) -> dict[str, Element]:
        return self._listed("styles", "styleId")

    def _styled(self, name: str | None, base: _Format) -> _Format:
        if (name, base) not in self._formats:
            self._formats[name, base] = base  # Styles may be based on each other in a ring.
            if name and (style := self._styles.get(name)) is not None:
                own = self._styled(_value(style, "basedOn"), base)
                own = own.under(style.find(f"{_W}pPr")).under(style.find(f"{_W}rPr"))
                if style.get(f"{_W}type") == "paragraph":
                    own = own._replace(kind=style_kind(_value(style, "name") or "") or own.kind)
                self._formats[name, base] = own
        return self._formats[name, base]

    def _run_text(self, run: Element, own: _Format, before: str) -> str:
        text = str(run.text)
        if not text and run.find(f"{_W}br") is not None:
            text = "\n"  # A page or column break
        if own.is_raised:
            text = raised(text, before)
        for mark in run.iterchildren(f"{_W}footnoteReference", f"{_W}endnoteReference"):
            self._cited.append((local_name(mark).replace("Reference", "s"), mark.get(f"{_W}id")))
            text += raised(str(len(self._cited)), before)
        return text

    def _paragraph(self, paragraph: Element) -> Iterator[Part]:
        properties = paragraph.find(f"{_W}pPr")
        base = self._styled(_value(properties, "pStyle"), _Format()).under(properties)
        pieces, boxes, self._initial = [self._initial], [], ""
        is_bold, has_words, has_formula = True, False, False
        for run in _within(paragraph, "r", "oMath"):
            if run.tag != f"{_W}r":
                pieces.append(linear(run))
                has_formula = True
                continue
            marks = run.find(f"{_W}rPr")
            own = self._styled(_value(marks, "rStyle"), base).under(marks)
            if own.is_hidden:
                continue
            pieces.append(self._run_text(run, own, pieces[-1]))
            if pieces[-1].strip():
                is_bold, has_words = is_bold and own.is_bold, True
            boxes += [box(self.parts(inside)) for inside in _within(run, "txbxContent")]
        text = "".join(pieces)
        frame = None if properties is None else properties.find(f"{_W}framePr")
        if frame is not None and frame.get(f"{_W}dropCap") in ("drop", "margin"):
            self._initial = text
            return
        kind = Kind.CODE if has_formula and not has_words else base.kind
        yield Part(kind, text, stands_out=base.is_centred or is_bold)
        yield from boxes

    def parts(self, container: Element) -> list[Part]:
        parts: list[Part] = []
        for element in _within(container, "p", "tbl", "sdt"):
            name = local_name(element)
            if name == "p":
                parts += self._paragraph(element)
            elif name == "tbl":
                rows = _within(element, "tr")
                parts += table([[self.parts(cell) for cell in _within(row, "tc")] for row in rows])
            elif element.find(f"{_W}sdtPr/{_W}showingPlcHdr") is None:
                gallery = _value(element.find(f"{_W}sdtPr/{_W}docPartObj"), "docPartGallery")
                inner = self.parts(element)
                is_list = gallery in _GENERATED_LISTS
                parts += [Part(Kind.NOTE, part.text) for part in inner] if is_list else inner
        return parts

    def read(self) -> list[Part]:
        document = self._xml(self._main)
        if document.tag != f"{_W}document":
            raise KeyError(document.tag)
        parts = self.parts(document)
        cited = list(self._cited)
        notes = {part: self._listed(part, "id") for part in {part for part, _ in cited}}
        for number, (part, key) in enumerate(cited, 1):
            if (note := notes[part].pop(key, None)) is not None:
                parts.append(footnote(number, self.parts(note)))
        return parts


def docx_parts(data: bytes) -> list[Part]:
    with opened(data, "a Word file") as archive:
        return _Reader(archive).read()
