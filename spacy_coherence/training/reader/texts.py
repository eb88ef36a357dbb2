"""Labelled texts to train the reader on, from records in the format that the manual gives."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...assessment.reader.outputs import KINDS
from ...assessment.reader.passage import Opening, Passage
from ...syntax.layout.shapes import is_closed

TOP_RATING = 100
_ITEM_MARK = re.compile(r"(?:^|\n)\s*(?:[-*+•]|\d{1,2}[.)])\s[\s*]*$")


class Line(NamedTuple):
    """A sentence with its labels.

    number: Its place in the labelled text, by which others refer to it; -1 if it was put in since.
    faulty: The share of labellings that fault it; None if that is not known.
    other: The number of the sentence that it repeats or contradicts.
    """

    text: str
    opening: Opening = Opening.NOTHING
    number: int = -1
    faulty: float | None = 0.0
    kind: str | None = None
    other: int | None = None


class Edit(NamedTuple):
    """A line to stand in place of a sentence, or after it."""

    sentence: int
    replaces: bool
    line: Line


@dataclass(frozen=True)
class Text:
    """Ratings are from 0 to 1, and None stands for a label that is not known.

    trust: What the ratings count for; less than 1 where they are guessed.
    outline: The numbers of the main claim and of the conclusion's opening, each None if absent.
    revised: The same sentences with their grammar corrected.
    """

    lines: Sequence[Line]
    coherence: float | None
    language: float | None = None
    trust: float = 1.0
    is_cut_off: bool | None = None
    outline: tuple[int | None, int | None] | None = None
    edits: Sequence[Edit] = ()
    revised: Sequence[str] = ()

    @property
    def passage(self) -> Passage:
        return Passage([line.text for line in self.lines], [line.opening for line in self.lines])

    @property
    def words(self) -> int:
        return sum(len(line.text.split()) for line in self.lines)

    def with_lines(self, lines: Sequence[Line], **changes: Any) -> "Text":
        return replace(self, lines=lines, edits=(), revised=(), **changes)


def passage_of(record: Mapping[str, Any]) -> Passage:
    """`sentences` holds strings beside `paragraphs`, or character offsets into `text`."""
    sentences = record["sentences"]
    if isinstance(sentences[0], str):
        openers, items = {0, *record.get("paragraphs", ())}, set(record.get("items", ()))
        openings = [
            Opening.ITEM if k in items else Opening(k in openers) for k in range(len(sentences))
        ]
        return Passage(sentences, openings)
    text, openings, previous = record["text"], [], 0
    for start, end in sentences:
        gap = text[previous:start]
        is_new = not openings or "\n" in gap
        openings.append(Opening.ITEM if _ITEM_MARK.search(gap) else Opening(is_new))
        previous = end
    return Passage([text[start:end] for start, end in sentences], openings)


def _faulted(line: Line, fault: Mapping[str, Any], share: float = 1.0) -> Line:
    if fault["kind"] not in KINDS:
        raise ValueError(f"{fault['kind']!r} is not one of {', '.join(KINDS)}")
    faulty = min(1.0, (line.faulty or 0.0) + share)
    return line._replace(faulty=faulty, kind=fault["kind"], other=fault.get("other"))


def _place(record: Mapping[str, Any], n: int) -> int:
    k = record["sentence"]
    if not isinstance(k, int) or not 0 <= k < n:
        raise ValueError(f"there is no sentence {k!r}; these count from 0 to {n - 1}")
    return k


def _edit(record: Mapping[str, Any], n: int) -> Edit:
    line = Line(record["text"])
    line = _faulted(line, record) if record.get("kind") else line
    return Edit(_place(record, n), record["how"] == "replace", line)


def _rating(labellings: Sequence[Mapping[str, Any]], key: str) -> float | None:
    given = [each[key] for each in labellings if each.get(key) is not None]
    if not all(0 <= rating <= TOP_RATING for rating in given):
        raise ValueError(f"{key} must be from 0 to {TOP_RATING}")
    return sum(given) / len(given) / TOP_RATING if given else None


def lines_of(passage: Passage, faulty: float | None) -> list[Line]:
    pairs = zip(passage.sentences, passage.openings, strict=True)
    return [Line(sentence, opening, k, faulty) for k, (sentence, opening) in enumerate(pairs)]


def rated_text(passage: Passage, coherence: float) -> Text:
    """A text of which nothing else is known."""
    return Text(lines_of(passage, None), coherence)


def text_of(record: Mapping[str, Any]) -> Text:
    """A `second` labelling is averaged with the first."""
    labellings = [each for each in (record.get("second"), record) if each]
    lines = lines_of(passage_of(record), 0.0 if "faults" in record else None)
    for labelling in labellings:
        for fault in labelling.get("faults", ()):
            k = _place(fault, len(lines))
            lines[k] = _faulted(lines[k], fault, 1 / len(labellings))
    revised = passage_of(record["revised"]).sentences if record.get("revised") else ()
    return Text(
        lines,
        _rating(labellings, "coherence"),
        _rating(labellings, "language"),
        is_cut_off=record.get("cut_off", False if is_closed(lines[-1].text) else None),
        outline=(record["main"], record.get("close")) if "main" in record else None,
        edits=[_edit(edit, len(lines)) for edit in record.get("edits", ())],
        revised=revised if len(revised) == len(lines) else (),
    )
