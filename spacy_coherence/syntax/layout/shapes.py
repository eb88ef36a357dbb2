"""What a line looks like by itself: a title, a greeting, a reference, code or prose."""

import re

from ..blocks import Kind
from ..words import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    word_set,
)
from .marks import SUPERSCRIPTS

NOTE_MARK = "†"
MAX_HEADING_WORDS = 30
_MIN_PROSE_WORDS = 6
_MIN_FUNCTION_SHARE = 0.2
_MIN_PLAIN_SHARE = 0.75
_MAX_TITLE_LENGTH = 200
_SAMPLE_LENGTH, _MIN_CASELESS_SHARE, _TITLE_CAPITALS = 1000, 0.85, 20
_MAX_NAME_WORDS = 4
_MAX_LABEL_LENGTH = 80
_MAX_NOTE_LENGTH = 600
# In a reference most words are names, titles and numbers.
_MIN_LOWERCASE_SHARE = 0.55

_CANNOT_END = (DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES) - word_set(
    "all up more out off down much most do did too yet though before around"
)
_MINOR_WORDS = PREPOSITIONS | word_set("a an the and or but nor vs vs. v. de van von")
_OPENING_WORDS = word_set("first firstly well yes no today nowadays however")
_STOPS, _CLOSERS = tuple(".!?…。"), " \t\r\n\"'”’»)]"
_INNER_STOP = re.compile(r"[^\W\d]{3}(?<!Mrs)(?<!Prof)[.!?][\"”]? ")
_PLAIN_WORD = re.compile(r"[(\"“'‘*]*[^\W\d_]+(?:['’-][^\W\d_]+)*[.,;:!?)\"”'’*]*")

_NAME = r"(?:\s+(?:(?:Mrs?|Ms|Dr|Prof|[A-Z])\.|[\w'’/-]+))"
_GREETING = re.compile(
    rf"(?:dear{_NAME}{{1,5}}\s*[,:;.!]?|to whom it may concern[,:;.]?"
    rf"|(?:hi|hello|hey|greetings|good (?:morning|afternoon|evening))\b,?{_NAME}{{0,3}}\s*[,:;]?"
    rf"|to(?! (?:be|begin|start|add|sum|summari[sz]e|conclude|end|me)\b){_NAME}{{1,3}}\s*[,:])$",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?i:(?:yours? )?(?:sincere?ly|faithfully)(?: yours)?|yours(?: truly)?"
    r"|(?:best|kind|warm) (?:regards|wishes)|regards|respectfully|cordially)"
    r"\b[,.:]?(?:\s+[A-Z][\w.'’-]*){0,3}$"
    r"|(?i:thanks|thank you|best|love|cheers),$"
)
_FIELD = re.compile(
    r"(?:name|date|class|period|teacher|student|course|instructor|professor|grade|assignment"
    r"|title|topic|subject|author|from|to|re|keywords)(?: name| id| number)?\s*:",
    re.IGNORECASE,
)
_NOTE = re.compile(
    rf"[{SUPERSCRIPTS}]++ ?[^\W\d]|[{SUPERSCRIPTS}{NOTE_MARK}‡]++ "
    r"|\[\^[\w^-]++\]|\[[^\[\]]{1,60}\]: "
    r"|(?:Figure|Fig\.|Table|Image|Chart|Photo) \d{1,3}(?:\.\d{1,2})?(?:[.:]| [-–—])(?: |$)"
    r"|(?:https?://|www\.)\S++$"
    r"|(?i:word count\s*:|\(?\d{2,5} words\)?\.?$|page \d{1,4}(?: of \d{1,4})?$)"
)
_CONTENTS_ENTRY = re.compile(r"(?:(?:\. ?){4}|…{2}) ?\d{1,4}$")
_CODE = re.compile(
    r"(?:def|class) \w+(?:\(.*\))?(?: ->.+)?:$|import [\w.]+(?: as \w+)?;?$|from [\w.]+ import \w"
    r"|#include\b|#!/|\$ [a-z]+ |(?:if|for|while) ?\(.*\) ?\{$|[\w.]+\(.*\);?$"
    r"|(?:(?:var|let|const) )?[a-z_][\w.]* [+-]?= (?:[\w.]+\(|[\[{\"'])|return \S+$"
    r"|<[/?]?\w[^<>]*>(?:[^<>]*</[\w:-]+>)?$"
)
_CODE_ENDING = re.compile(r"(?:\) ?|= ?|else )\{$|\w\(.*\);$|=.*;$")
_RELATION = re.compile(r"[=≈≤≥]")
_LONG_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{3,}|\b(?:is|so|So|if|If|we|We)\b")

_REFERENCES_HEADING = re.compile(
    r"(?:\d{1,2}\.? )?(?:(?:list of |selected )?(?:references?|sources?)(?: list| cited| used)?"
    r"|works? (?:cited|consulted)|(?:annotated )?bibliography|citations|(?:foot|end)notes"
    r"|further reading)[:.]?",
    re.IGNORECASE,
)
_CONTENTS_HEADING = re.compile(r"(?:table of )?contents:?", re.IGNORECASE)
_SURNAME = r"[A-Z][\w'’-]+(?: [A-Z][\w'’-]+)?"
_DATED_REFERENCE = re.compile(
    rf"{_SURNAME}, [A-Z]\.[^()]{{0,200}}\((?:\d{{4}}|n\.d\.)[^()]*\)[.,](?! [a-z])"
)
_REFERENCE_SIGN = re.compile(
    rf"^{_SURNAME}, (?:[A-Z]\.|[A-Z]\w+(?: [A-Z]\w*)?(?:\.|, (?:and [A-Z]|et al|ed)))"
    r"|^\[\d+\]|\((?:\d{4}[a-z]?|n\.d\.)(?:, [\w ]+)?\)\.|\bdoi[:.]|\bpp\. ?\d"
    r"|(?:https?://|www\.)\S+$|\b(?:Retrieved|Accessed|Available at|Ibid)\b|[,;:] \d{4}\.$"
)


def is_closed(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith(_STOPS)


def has_inner_stop(line: str) -> bool:
    return _INNER_STOP.search(line) is not None


def cannot_end(line: str) -> bool:
    """Whether a line stops at a word that needs another after it."""
    return line[line.rfind(" ") + 1 :] in _CANNOT_END


def is_title_case(line: str) -> bool:
    if len(line) > _MAX_TITLE_LENGTH:
        return False
    words = [word.lstrip('"“(') or word for word in line.split(None, MAX_HEADING_WORDS)]
    if len(words) > MAX_HEADING_WORDS or words[0][0].islower() or words[-1][0].islower():
        return False
    return not any(word[0].islower() and word not in _MINOR_WORDS for word in words)


def is_caseless(text: str) -> bool:
    """Whether a writer starts nearly every word with a capital, so that capitals tell nothing."""
    start = max(len(text) - _SAMPLE_LENGTH, 0) // 2
    sample = text[start : start + _SAMPLE_LENGTH]
    words = sample.split()
    capitals = sum(word[0].isupper() for word in words)
    return sample.isupper() or capitals > max(_MIN_CASELESS_SHARE * len(words), _TITLE_CAPITALS)


def could_be_heading(text: str) -> bool:
    """A whole paragraph is prose, even if it was typed in a heading's style."""
    return len(text.split(None, MAX_HEADING_WORDS)) <= MAX_HEADING_WORDS


def reads_as_prose(line: str) -> bool:
    words = line.split()
    if len(words) < _MIN_PROSE_WORDS or not _PLAIN_WORD.match(words[0]):
        return False
    plain = sum(_PLAIN_WORD.fullmatch(word) is not None for word in words)
    function = sum(word.lower() in FUNCTION_WORDS for word in words)
    return plain >= _MIN_PLAIN_SHARE * len(words) and function >= _MIN_FUNCTION_SHARE * len(words)


def is_greeting(line: str) -> bool:
    if len(line) > _MAX_LABEL_LENGTH or not _GREETING.match(line):
        return False
    return line.lower().startswith("to whom") or AUXILIARIES.isdisjoint(line.lower().split())


def is_address(line: str) -> bool:
    """A name and a comma, which at the top of a letter is a greeting."""
    is_name = line.count(" ") < _MAX_NAME_WORDS and is_title_case(line)
    return line[-1] == "," and is_name and line[:-1].lower() not in _OPENING_WORDS


def is_sign_off(line: str) -> bool:
    return len(line) <= _MAX_LABEL_LENGTH and _SIGN_OFF.match(line) is not None


def is_field(line: str) -> bool:
    """As in "Name: Ann Lee", with no sentences after it."""
    if len(line) > _MAX_LABEL_LENGTH or not _FIELD.match(line):
        return False
    return not (has_inner_stop(line) and is_closed(line))


def is_note(text: str) -> bool:
    """Whether a paragraph opens as a footnote, a caption or a dated reference does."""
    if len(text) > _MAX_NOTE_LENGTH:
        return text[0] in SUPERSCRIPTS + NOTE_MARK or text.startswith("[^")
    return bool(_NOTE.match(text) or _DATED_REFERENCE.match(text))


def has_equation(line: str) -> bool:
    return _RELATION.search(line) is not None


def plain_kind(line: str) -> Kind | None:
    """The kind of a line that is no prose wherever it stands."""
    if line[0] == "|" == line[-1]:
        return Kind.TABLE
    if len(line) > _MAX_NOTE_LENGTH or line[-1] == "." and "=" not in line:
        return None
    if line[-1].isdigit() and _CONTENTS_ENTRY.search(line):
        return Kind.NOTE
    if _CODE.match(line) or line[-1] in ";{" and _CODE_ENDING.search(line):
        return None if reads_as_prose(line) else Kind.CODE
    return Kind.CODE if has_equation(line) and not _LONG_WORD.search(line) else None


def heads_references(line: str) -> bool:
    return _REFERENCES_HEADING.fullmatch(line) is not None


def heads_contents(line: str) -> bool:
    return _CONTENTS_HEADING.fullmatch(line) is not None


def could_be_reference(text: str) -> bool:
    """Whether a paragraph under a heading such as "Sources" is an entry, and not prose."""
    if len(text) > _MAX_NOTE_LENGTH:
        return False
    words = text.split()
    lowercase = sum(word[0].islower() and word.rstrip(",.").isalpha() for word in words)
    return lowercase < _MIN_LOWERCASE_SHARE * len(words) or _REFERENCE_SIGN.search(text) is not None
