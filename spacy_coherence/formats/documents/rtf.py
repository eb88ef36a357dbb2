"""Rich text. striprtf decodes it, and is made to pass on the control words that give structure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from ...errors import CoherenceError
from ...syntax.blocks import Kind
from .document import Part, box, footnote, raised, style_kind, table

_OPEN, _CLOSE = "\ue000", "\ue001"
_CONTROL = re.compile(
    # striprtf drops notes and shapes, by these words and by the star before them.
    r"(?:\\\*\s*)?\\(?P<aside>footnote|shp(?:grp|inst|txt)?)(?![a-z]) ?"
    r"|\\(?:(?P<word>pard?|line|page|sect|s|outlinelevel|intbl|cell|row|qc|ql|qj|ls|listtext|pntext"
    r"|plain|b|super|nosupersub|v|deleted)(?![a-z])(?P<number>-?\d{0,9}) ?|(?P<newline>\r\n?|\n)|.)"
    r"|[{}]"
)
_PASSED_ON = re.compile(rf"{_OPEN}([a-z]+)(-?\d*){_CLOSE}")
_STYLE = re.compile(r"\{\\s(\d+)\\[^{}]{0,2000}? ([^\\{};]{1,60});\}")
# Pictures, which striprtf would step through one character at a time, and the word that makes it
# rewrite a link together with whatever follows on the line
_SKIPPED = re.compile(r"(?<![\w\\])(?:[\da-f]{64,}+\s*+){4,}+|HYPERLINK(?= )")
_SWITCHES = {"b": "is_bold", "super": "is_raised", "v": "is_hidden", "deleted": "is_hidden"}
_LAST_HEADING_LEVEL = 8


@dataclass(frozen=True)
class _Format:
    """What the control words have set, until their group ends."""

    kind: Kind = Kind.PARAGRAPH
    in_table: bool = False
    is_centred: bool = False
    is_bold: bool = False
    is_raised: bool = False
    is_hidden: bool = False


def _pass_on(control: re.Match[str]) -> str:
    """A group's braces are passed on from outside it, since striprtf may drop all that it holds."""
    if control[0] == "{":
        return f"{_OPEN}push{_CLOSE}{{"
    if control[0] == "}":
        return f"}}{_OPEN}pop{_CLOSE}"
    word = "par" if control["newline"] else control["word"] or control["aside"]
    if not word:
        return control[0]
    ignore = r"\*" if word in ("listtext", "pntext") else ""
    return f"{_OPEN}{word}{control['number'] or ''}{_CLOSE}{ignore}"


@dataclass
class _Reader:
    """steps: Each control word with the text before it and its number. notes: The whole file's."""

    styles: dict[str, Kind | None]
    steps: Iterator[tuple[str, str, str]]
    notes: list[Part]
    formats: list[_Format] = field(default_factory=lambda: [_Format()])
    parts: list[Part] = field(default_factory=list)
    # The paragraph, the cell, the row and the table that are being read
    pieces: list[tuple[str, _Format]] = field(default_factory=list)
    has_marker: bool = False
    boxes: list[Part] = field(default_factory=list)
    cell: list[Part] = field(default_factory=list)
    row: list[list[Part]] = field(default_factory=list)
    rows: list[list[list[Part]]] = field(default_factory=list)

    def add(self, text: str) -> None:
        own = self.formats[-1]
        if text and not own.is_hidden:
            before = self.pieces[-1][0] if self.pieces else ""
            self.pieces.append((raised(text, before) if own.is_raised else text, own))

    def end_paragraph(self, ends_cell: bool = False) -> None:
        shown = [own for text, own in self.pieces if text.strip()]
        own = shown[-1] if shown else self.formats[-1]
        kind = Kind.ITEM if self.has_marker and own.kind is Kind.PARAGRAPH else own.kind
        stands_out = own.is_centred or all(each.is_bold for each in shown)
        part = Part(kind, "".join(text for text, _ in self.pieces), stands_out)
        if ends_cell or own.in_table:
            self.cell += [part, *self.boxes]
        else:
            self.end_table()
            self.parts += [part, *self.boxes]
        self.pieces, self.has_marker, self.boxes = [], False, []

    def read_aside(self, word: str) -> None:
        """A note or a text box, which lasts until its group ends."""
        parts = _Reader(self.styles, self.steps, self.notes).read()
        is_hidden = self.formats[-1].is_hidden
        self.obey("pop", "")
        if is_hidden:
            return
        if word == "footnote":
            self.notes.append(footnote(len(self.notes) + 1, parts))
            self.add(raised(str(len(self.notes)), ""))
        else:
            self.boxes.append(box(parts))

    def end_table(self) -> None:
        self.parts += table([*self.rows, self.row] if self.row else self.rows) + self.cell
        self.rows, self.row, self.cell = [], [], []

    def _changed(self, own: _Format, word: str, number: str) -> _Format:
        if word in _SWITCHES:
            return replace(own, **{_SWITCHES[word]: number != "0"})  # type: ignore[arg-type]
        if word in ("plain", "nosupersub"):
            is_plain = word == "plain"
            own = replace(own, is_bold=False, is_hidden=False) if is_plain else own
            return replace(own, is_raised=False)
        if word == "pard":
            return replace(own, kind=Kind.PARAGRAPH, in_table=False, is_centred=False)
        if word == "s":
            return replace(own, kind=self.styles.get(number) or own.kind)
        if word == "outlinelevel" and int(number.lstrip("-") or 0) <= _LAST_HEADING_LEVEL:
            return replace(own, kind=Kind.HEADING)
        if word == "ls" and own.kind is Kind.PARAGRAPH and number != "0":
            return replace(own, kind=Kind.ITEM)
        if word in ("qc", "ql", "qj"):
            return replace(own, is_centred=word == "qc")
        return replace(own, in_table=True) if word == "intbl" else own

    def obey(self, word: str, number: str) -> None:
        if word == "push":
            self.formats.append(self.formats[-1])
        elif word == "pop":
            if len(self.formats) > 1:
                self.formats.pop()
        elif word in ("footnote", "shptxt"):
            self.read_aside(word)
        elif word in ("par", "sect"):
            self.end_paragraph()
        elif word in ("line", "page"):
            self.add("\n")
        elif word in ("listtext", "pntext"):
            self.has_marker = True
        elif word == "cell":
            self.end_paragraph(ends_cell=True)
            self.row.append(self.cell)
            self.cell = []
        elif word == "row":
            self.rows.append(self.row)
            self.row = []
        else:
            self.formats[-1] = self._changed(self.formats[-1], word, number)

    def read(self) -> list[Part]:
        """The parts up to the end of the group in which the reading began."""
        for before, word, number in self.steps:
            self.add(before)
            if word == "pop" and len(self.formats) == 1:
                break
            self.obey(word, number)
        self.end_paragraph()
        self.end_table()
        return self.parts


def rtf_parts(data: bytes) -> list[Part]:
    from striprtf.striprtf import remove_pict_groups, rtf_to_text

    source = data.decode("cp1252", errors="replace").lstrip("ï»¿ \r\n")
    if not source.startswith("{\\rtf"):
        raise CoherenceError("it is not rich text; give it its own ending, or save it as .docx")
    source = _SKIPPED.sub("", remove_pict_groups(source))
    text = rtf_to_text(_CONTROL.sub(_pass_on, source), errors="replace")
    # A character outside the basic plane is written as two.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", errors="replace")

    styles = {number: style_kind(name) for number, name in _STYLE.findall(source)}
    pieces = _PASSED_ON.split(text)
    steps = zip_longest(pieces[::3], pieces[1::3], pieces[2::3], fillvalue="")
    reader = _Reader(styles, steps, notes=[])
    return reader.read() + reader.notes
