"""A text that stops before its end: what its last words show, and what the reader adds."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..models.linear import logit, sigmoid
from ..syntax.blocks import PROSE, Block, Kind
from ..syntax.layout import shapes
from ..syntax.words import word_set
from .loops import Page
from .reader.calibration import Verdict
from .results import Issue


class Evidence(Enum):
    """What an ending shows without the reader.

    PLAIN: It cannot be an end. COMMA: It is a comma, which a pupil may have meant for a stop.
    UNUSUAL: It lacks the stop that its neighbours have. USUAL: They have none either.
    """

    PLAIN = auto()
    COMMA = auto()
    UNUSUAL = auto()
    USUAL = auto()


class Ending(NamedTuple):
    """The last line's last words. place: What the text stops in the middle of."""

    start: int
    end: int
    evidence: Evidence
    place: str = "a sentence"


_TAIL_CHARACTERS = 400
_QUOTED_WORDS = 5
_PLAIN_CONFIDENCE, _SLIP_CONFIDENCE = 0.95, 0.4
# A writer whose language is rated lower may well type a comma for a full stop.
_CAREFUL_LANGUAGE = 0.6
# Where stops are not the custom, the reader must be this much surer, in log odds.
_USUAL_DISCOUNT = 3.5

_FENCE = re.compile(r"`{3,}")
_STOP = re.compile(r"[.!?…。！？](?:[\s\"'”’»)\]*_`-]|\[[\d, -]{1,20}\]|\(\d{1,4}\)|[⁰¹²³⁴-⁹])*+$")
_INNER_STOP = re.compile(r"\w\w[)\]\"”* ]*+[.!?][\"”)*]*+\s(?<!\n\d\d\. )")
_LEADING_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|Mr|Mrs|vs)\.$")
_BARE_MARKER = re.compile(r"\s*(?:[-•*]|#{1,6}|\*\*|(?:#+ |\*\*)?(?P<number>\d{1,3})[.)]?[ *]*)")
_FLOURISH = re.compile(
    r"(?:[:;=]-?[)(DP]|\(:|<3|(?<!\S)#[^\W\d]\w+\"?|(?:https?://|www\.)\S+|\S@\S+\.\w+"
    r"|(?<=[.!?\"”]) ?[-–—] ?[A-Z][\w. ,]{1,40}|\[[A-Z][\w ']+\]|\n\*\*[^*\n]+\*\*)$"
)
_SIGN_OFF = re.compile(
    r"(?:\b(?:sinc\w{1,5}ly|regards|respectfully|faithfully|yours truly|best wishes|cheers)"
    r"|(?:^|[.!?\n] *)(?:love|thanks|thank you|best|from|by|warmly|with \w+)(?= ?[,;:\n]))"
    r"(?:\W+\w+){0,5}\W*$"
    r"|(?:^|[.!?,\n] *)(?:thanks?(?: you)?(?: (?:so|very) much)?(?: for (?:reading|your time))?"
    r"|good luck|enjoy|happy \w+|(?:I )?hope (?:this|that|it) helps|the end|(?:good)?bye)$",
    re.IGNORECASE,
)
_LONGEST_SIGN_OFF = 80
# A line that gives a result: "Total: 9 g", "The answer is 42", "[exit]"
_RESULT = re.compile(r"[^.!?:]{1,60}:\**(?: \S+){1,3}|[^!?]{0,60}(?:\bis|=) \S*\d\S*|\[.*\]")
_SHORT_LINE = 50
_DANGLING_MARK = re.compile(r"(?:[:(\[{“/&=+]|\s[\"*]+|\w-)$")
_NEEDS_MORE = word_set(
    "the a an and or but nor my your their our its because although whether whose than"
)
_OPENERS = word_set(
    "the this these those it its in however there they for as if when while but and with on at "
    "by we you additionally furthermore moreover overall finally therefore also another"
)


def _line_above(tail: str, line: str) -> str:
    return tail.removesuffix(line).rstrip().rpartition("\n")[2].strip()


def _plain_ending(text: str, tail: str, line: str, kind: Kind | None) -> str | None:
    """What the text stops in the middle of, if its layout leaves no doubt."""
    fences = list(_FENCE.finditer(text))
    if len(fences) % 2 and not text[: fences[-1].start()].rpartition("\n")[2].strip():
        was_forgotten = shapes.reads_as_prose(line) and _STOP.search(line)
        is_stray = line.strip() == "```" and not tail.rstrip("`\n ").endswith(":")
        if not was_forgotten and not is_stray:
            return "a block of code"
    above = _line_above(tail, line)
    if line.lstrip().startswith("|") and above.startswith("|") and above.endswith("|"):
        return "a table" if line.count("|") < above.count("|") else None
    if kind != Kind.CODE and above and (marker := _BARE_MARKER.fullmatch(line)):
        before = marker["number"] and rf"(?m)^[ \t#*]*{int(marker['number']) - 1}[.)]\s"
        is_first = line.strip() == "1." and above.endswith(":")
        return "a list" if not before or is_first or re.search(before, text) else None
    return None


def _needs_more(line: str, kind: Kind | None) -> bool:
    """Whether the line's last words cannot end anything."""
    words = re.split(r"[.!?][\"”)]? ", line)[-1].split()
    if kind in PROSE and len(words) > 1 and words[-1] in _NEEDS_MORE:
        return True
    only_begins = len(words) == 1 and words[0].istitle() and words[0].lower() in _OPENERS
    return only_begins and kind != Kind.ITEM or bool(_LEADING_ABBREVIATION.search(line))


def _is_left_open(line: str) -> bool:
    has_open_bracket = line.rfind("(") > line.rfind(")") or line.rfind("[") > line.rfind("]")
    return has_open_bracket or line.count("**") % 2 == 1 or bool(_DANGLING_MARK.search(line))


def _items_have_stops(text: str, blocks: Sequence[Block]) -> bool:
    """Whether the item before the last ends with a stop. A list that has only begun counts too."""
    for kind, start, end in reversed(blocks[:-1]):
        ending = text[max(start, end - _TAIL_CHARACTERS) : end].rstrip("* ")
        if kind == Kind.ITEM and not ending.endswith(":"):
            return bool(_STOP.search(ending))
    return True


def _is_entry(tail: str, line: str) -> bool:
    """Whether a paragraph's last line is a result, a line of verse or of an unmarked list."""
    above = _line_above(tail, line)
    is_in_run = 0 < len(above) <= _SHORT_LINE and above[-1].isalnum() and f"{above}\n{line}" in tail
    return is_in_run and len(line) <= _SHORT_LINE or bool(_RESULT.fullmatch(line))


def _evidence(text: str, tail: str, line: str, blocks: Sequence[Block]) -> Evidence | None:
    kind = blocks[-1].kind
    if kind in (Kind.CODE, Kind.TABLE):
        return None
    if _needs_more(line, kind):
        return Evidence.PLAIN
    ending = tail[-_LONGEST_SIGN_OFF:]
    if _STOP.search(tail) or _FLOURISH.search(ending) or _SIGN_OFF.search(ending):
        return None
    if kind not in PROSE:
        # "In Australia" looks like a title, but a title would have something under it.
        opens_sentence = line.split()[0].lower() in _OPENERS - {"the", "by", "for", "with"}
        is_open = opens_sentence and len(blocks) > 1 or line.count("**") % 2
        return Evidence.PLAIN if is_open else None
    if _is_left_open(line):
        return Evidence.PLAIN
    if kind == Kind.ITEM:
        has_stops = _items_have_stops(text, blocks)
    else:
        is_prose = not _is_entry(tail, line) and not Page(text, blocks).is_verse
        has_stops = is_prose and bool(_INNER_STOP.search(text))
    if line[-1] in ",;":
        return Evidence.COMMA if has_stops or kind == Kind.PARAGRAPH else Evidence.USUAL
    if not line[-1].isalnum() and line[-1] not in "%\"'”’)]*`-–—":
        return None
    return Evidence.UNUSUAL if has_stops else Evidence.USUAL


def open_ending(text: str, blocks: Sequence[Block]) -> Ending | None:
    """None for a text that is closed by a stop, a sign-off, a heading or the like."""
    text = text.rstrip()
    if not blocks or not text:
        return None
    tail = text[-_TAIL_CHARACTERS:]
    line = tail.splitlines()[-1]
    start = len(text) - len(line) + [*re.finditer(r"\S+", line)][-_QUOTED_WORDS:][0].start()
    kind = blocks[-1].kind if blocks[-1].end > start else None
    if place := _plain_ending(text, tail, line, kind):
        return Ending(start, len(text), Evidence.PLAIN, place)
    evidence = _evidence(text, tail, line, blocks) if kind else None
    return Ending(start, len(text), evidence) if evidence else None


def needs_reader(ending: Ending | None) -> bool:
    return ending is not None and ending.evidence != Evidence.PLAIN


def _chance(evidence: Evidence, verdict: Verdict | None) -> float:
    if evidence == Evidence.PLAIN:
        return _PLAIN_CONFIDENCE
    if evidence == Evidence.COMMA:
        is_slip = verdict is not None and verdict.language < _CAREFUL_LANGUAGE
        return _SLIP_CONFIDENCE if is_slip else _PLAIN_CONFIDENCE
    if verdict is None:
        return 0.0
    return float(sigmoid(logit(verdict.cut_off) - _USUAL_DISCOUNT * (evidence == Evidence.USUAL)))


def cut_off(text: str, ending: Ending, verdict: Verdict | None) -> Issue:
    """The issue, however unlikely, and not yet placed among the sentences."""
    quoted = " ".join(text[ending.start : ending.end].split())
    reason = f'The text stops in the middle of {ending.place}, at "{quoted}", so finish it.'
    chance = _chance(ending.evidence, verdict)
    return Issue(None, ending.start, ending.end, "cut_off", reason, chance)
