"""What each paragraph of unstyled text is. A guess leaves out one paragraph at a time."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ..blocks import PROSE, Block, Kind
from ..words import AUXILIARIES, DETERMINERS, FUNCTION_WORDS, PRONOUNS, is_word, word_set
from . import shapes
from .lines import Line, find_lines, join_wrapped, tidy
from .lists import split_items

_DATELINE = re.compile(
    r"[A-Z][A-Z.'’]{2,30}(?: [A-Z][A-Z.'’]{1,30}){0,3}"
    r"(?:,\s+(?:[A-Z][\w.]*|\d+)(?:\s+[A-Z\d][\w.]*){0,2}){0,3}"
    r"(?:\s+\([\w ]{2,20}\))?(?:\s*(?:—|--)|\s+[-–])(?:\s*$|\s*(?=[A-Z\"“]))"
)
_NUMBERED_TITLE = re.compile(
    r"(?i:chapter|part|section|book|act|scene|lesson|unit|appendix) "
    r"(?:\d{1,3}|[IVXL]{1,6}|[A-Z]|One|Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten)(?:[.:]|$)"
)
_BOLD = re.compile(r"(\*\*|__|<b>|<strong>)(?P<words>[^*_<\n]{1,200}+)(?:\1|</b>|</strong>)[:.]?")
_SECTIONS = word_set("abstract introduction background method results discussion conclusion")
_HASHES = re.compile(r"#{1,6}[ \t]")
_CITED = re.compile(r"\[\d{1,3}\]")

# The most words that a line may have and be taken for a heading
_TITLE_WORDS, _SUBHEADING_WORDS, _LEAD_IN_WORDS = 14, 7, 4
_MIN_STOPPED_TITLE_WORDS = 3
_SHORT_LINE = 100


def _words(line: Line) -> int:
    return line.text.count(" ") + 1


def _is_bare(line: Line | None) -> bool:
    """Whether a line is short and has no stop."""
    if line is None or line.kind or len(line.text) >= _SHORT_LINE:
        return False
    return not shapes.is_closed(line.text) and line.text[-1] != ":"


def _are_siblings(first: Line, second: Line) -> bool:
    """Whether two lines are items of one list."""
    is_alike = first.indent == second.indent and bool(first.count) == bool(second.count)
    return first.is_item and second.is_item and is_alike


def _is_label(words: str) -> bool:
    """Whether a bold lead-in names its paragraph, as "Low cost." does and "Cut the cost." not."""
    lowered = words.lower().rstrip(".").split()
    if shapes.is_title_case(words):
        return len(lowered) <= _SUBHEADING_WORDS
    is_clause = not (DETERMINERS | PRONOUNS | AUXILIARIES).isdisjoint(lowered[1:])
    return len(lowered) <= _LEAD_IN_WORDS and not is_clause and lowered[0] not in PRONOUNS


class _Guesser:
    def __init__(self, text: str, visible: str, paragraphs: Sequence[Line]) -> None:
        self._text, self._visible, self._paragraphs = text, visible, paragraphs
        self._at_top = True
        # The list or the close of a letter that the paragraphs so far have led into
        self._in_references = self._in_contents = self._in_signature = False

    @cached_property
    def _is_caseless(self) -> bool:
        return shapes.is_caseless(self._visible)

    @cached_property
    def _is_punctuated(self) -> bool:
        """Where most words stand in short lines with no full stop, those lines are the prose."""
        lines = [line for line in self._paragraphs if not line.kind and not line.is_item]
        loose = sum(len(line.text) for line in lines if _is_bare(line) and not self._is_title(line))
        return 2 * loose < sum(len(line.text) for line in self._paragraphs)

    @cached_property
    def _first_cited(self) -> dict[str, int]:
        return {mark[0]: mark.start() for mark in reversed(list(_CITED.finditer(self._text)))}

    def _is_title(self, line: Line) -> bool:
        return shapes.is_title_case(line.text) and not self._is_caseless

    def _bold_start(self, line: Line) -> int:
        """An item's marker may be bold with its words."""
        return line.start if self._text.startswith("**", line.start) else line.body

    def _is_bold(self, line: Line) -> bool:
        return _BOLD.fullmatch(self._text, self._bold_start(line), line.end) is not None

    def _is_note(self, line: Line) -> bool:
        text = line.text
        if self._in_references and shapes.could_be_reference(text):
            return True
        if self._in_contents and _is_bare(line):
            return True
        if self._in_signature and _words(line) <= _LEAD_IN_WORDS:
            return True
        if cited := _CITED.match(text):
            return self._first_cited.get(cited[0], line.body) < line.body
        if line.is_item:
            return False
        is_label = (
            shapes.is_greeting(text) and len(self._paragraphs) > 1 or shapes.is_sign_off(text)
        )
        is_opening = self._at_top and (shapes.is_field(text) or shapes.is_address(text))
        return is_label or is_opening or shapes.is_note(text)

    def _is_heading_item(self, line: Line, above: Line | None, below: Line | None) -> bool:
        """Whether an item only names what stands under it, as "1. Introduction" does."""
        if below is None or _words(line) > _TITLE_WORDS:
            return False
        if below.is_item and below.indent <= line.indent and (below.count or not line.count):
            return False
        follows_item = above is not None and _are_siblings(above, line)
        if self._is_bold(line) and not (follows_item and _is_bare(above)):
            return not shapes.is_closed(line.text) or _is_label(line.text)
        if follows_item or line.count is None:
            return False
        opens_prose = _is_bare(line) and not below.is_item and not below.kind
        return self._is_title(line) or opens_prose and _words(line) <= _SUBHEADING_WORDS

    def _is_stopped_heading(self, line: Line) -> bool:
        text = line.text
        if self._is_bold(line) and (text[-1] == "?" or _is_label(text)):
            return True
        is_title = self._is_title(line) and text[0] not in "\"“'‘"
        if _NUMBERED_TITLE.match(text):
            return is_title or _words(line) <= _SUBHEADING_WORDS and text.count(". ") < 2
        if not is_title or text[:-1].lower() in _SECTIONS:
            return is_title
        is_one_phrase = not shapes.has_inner_stop(text) and not text.isupper() or text[-1] == "?"
        return (
            is_one_phrase
            and _words(line) >= _MIN_STOPPED_TITLE_WORDS
            and (self._at_top or "," not in text)
        )

    def _is_heading(self, line: Line, above: Line | None, below: Line | None) -> bool:
        text = line.text
        if not shapes.could_be_heading(text) or shapes.has_equation(text):
            return False
        if line.is_item:
            return self._is_heading_item(line, above, below)
        if shapes.is_closed(text):
            return below is not None and self._is_stopped_heading(line)
        if below is None and ": " in text:  # As in "Answer: 42"
            return False
        if self._is_bold(line) and below:
            return True
        if self._is_title(line):
            return text[-1] != "," and (self._at_top or _words(line) <= _TITLE_WORDS)
        if below is None or text[-1] in ",:;" or shapes.cannot_end(text):
            return False
        if shapes.has_inner_stop(text) or not self._is_punctuated:
            return False
        if self._at_top:
            return _words(line) <= _TITLE_WORDS
        # A line in a run of short ones is verse, or a list without markers.
        is_in_run = _is_bare(below) and not below.is_item and not self._is_title(below)
        if above and not above.kind and not above.is_item:
            is_in_run |= above.text[-1] in ",:" or _is_bare(above) and not self._is_title(above)
        return not is_in_run and _words(line) <= _SUBHEADING_WORDS and not text[0].islower()

    def _kind(self, line: Line, above: Line | None, below: Line | None) -> Kind:
        if line.kind:
            return line.kind
        if not line.is_item and (
            shapes.heads_references(line.text) or shapes.heads_contents(line.text)
        ):
            return Kind.HEADING
        if self._is_note(line):
            return Kind.NOTE
        if self._is_heading(line, above, below):
            return Kind.HEADING if below else Kind.NOTE
        return Kind.ITEM if line.is_item else Kind.PARAGRAPH

    def _opening(self, line: Line) -> Block | None:
        """A dateline or a run-in heading, which shares its line with prose."""
        if self._at_top and (dateline := _DATELINE.match(self._visible, line.body, line.end)):
            return Block(Kind.NOTE, line.body, dateline.end())
        bold = _BOLD.match(self._text, self._bold_start(line), line.end)
        if not bold:
            return None
        words = tidy(self._visible[line.body : bold.end()])
        following = tidy(self._visible[bold.end() : line.end]).partition(" ")[0]
        if not words or not following[:1].isupper():
            return None
        opens_sentence = words[-1].isalnum() and following.lower() in FUNCTION_WORDS - {"i"}
        is_short = words.count(" ") < _SUBHEADING_WORDS
        if words[-1] == "." and _is_label(words) or opens_sentence and is_short:
            return Block(Kind.HEADING, line.body, bold.end())
        return None

    def _prose_blocks(self, line: Line, kind: Kind) -> Iterator[Block]:
        start = line.body
        if hashes := _HASHES.match(self._text, start):
            start = hashes.end()
        elif opening := self._opening(line):
            yield opening
            start = opening.end
        if start < line.end:
            self._at_top = self._in_references = self._in_contents = self._in_signature = False
            yield from split_items(self._visible, Block(kind, start, line.end), line.count)

    def blocks(self) -> Iterator[Block]:
        lines = self._paragraphs
        for above, line, below in zip([None, *lines], lines, [*lines[1:], None], strict=False):
            if not is_word(line.text):
                continue
            kind = self._kind(line, above, below)
            if kind in PROSE:
                yield from self._prose_blocks(line, kind)
                continue
            yield Block(kind, line.start, line.end)
            self._in_references |= shapes.heads_references(line.text)
            self._in_contents |= shapes.heads_contents(line.text)
            self._in_signature |= shapes.is_sign_off(line.text)


def guess_blocks(text: str, visible: str, known: Sequence[Block]) -> list[Block]:
    """The known blocks, which are in order and apart, with guesses for the text between them."""
    paragraphs = join_wrapped(visible, find_lines(visible, known))
    return list(_Guesser(text, visible, paragraphs).blocks())
