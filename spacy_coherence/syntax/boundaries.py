"""Where the sentences of a paragraph end, also where a space or a capital is missing."""

import re
from collections.abc import Iterator

from .words import (
    AUXILIARIES,
    FUNCTION_WORDS,
    LABELS,
    NUMBER_LABELS,
    PREPOSITIONS,
    word_set,
)

_EMOJI = "\u2600-\u27bf\ufe0f\U0001f300-\U0001faff"
_STOP = re.compile(
    r"(?P<stop>[.!?…。](?:[.!?…。]|\s{1,2}[.!?](?!\w))*+)"
    rf"(?P<closers>(?:[)\]}}”’»\"']|\s{{0,2}}(?:[”)»{_EMOJI}]|(?:’|'')(?!\w)))*+)\s*+"
)
_LOOSE_QUOTE = re.compile(r'"(?:\s++|\Z)')
# As in (Smith 55), (Lee, 2020) or (p. 4), which some writers put after the stop
_SOURCE = re.compile(r"\((?:[A-Z][^().!?]{0,40}(?:al\.)?,? |pp?\. ?)?\d[-–\w, .]{0,16}\)\.?\s*+")
_NEXT_WORD = re.compile(r"[\"“‘'(\[]{0,3}(\w{0,30})(\.?)")
_LAST_WORD = re.compile(r"[\w.°]*\Z")
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]|[a-z]\.(?:sc|ed|phil)")
_COUNTER = re.compile(r"(?:(\w+) )?(?:Q?\d{1,3}(?:\.\d{1,2})*|[IVX]{1,5}|[a-zA-Z])")
_ADDRESS = re.compile(r"@|://|www\.|\\|\w/\w+[./]")
_CODE_SIGN = re.compile(r"`(?<!\w`)\w|\((?<=\w\()\)")
_LOOK_AROUND = 40
_MAX_OPENING_PHRASE_WORDS = 4

_TITLES = word_set(
    "mr mrs ms mx dr prof sen lt col sgt capt cmdr adm maj messrs vs v cf e.g i.e eg ie viz approx "
    "pres supt incl esp"
)
_ABBREVIATIONS = word_set(
    "al inc corp co ltd bros jr sr dept est ft lb lbs oz sq ave blvd rd st mt gov govt gen rep rev "
    "hon univ assn jan feb apr jun jul aug sep sept oct nov dec calif fla mich minn conn colo ariz "
    "tenn okla tsp tbsp hr hrs ed eds misc avg"
)
# These end a sentence before any capital but that of a day or a time zone.
_FINAL_ABBREVIATIONS = word_set("etc ect a.m p.m")
_TIMES = word_set(
    "monday tuesday wednesday thursday friday saturday sunday eastern central pacific et est edt "
    "ct cst pt pst pdt gmt utc bst"
)
_OPENERS = FUNCTION_WORDS | word_set(
    "today yesterday later now still instead therefore thus meanwhile finally first next sometimes "
    "moreover furthermore additionally everyone nobody let please despite"
)
_CONTINUES_QUOTE = AUXILIARIES | PREPOSITIONS | word_set("and or which means because")
_FILE_ENDINGS = word_set(
    "com org net edu gov io ai co uk de fr ca au info dev app txt pdf doc docx xls xlsx html htm "
    "css js ts py sh cpp java csv json xml yml yaml toml md exe dll zip jpg jpeg png gif svg ini"
)
_SPEECH = (
    "said|says|asked|asks|cried|replied|replies|shouted|exclaimed|answered|whispered|yelled|called"
    "|screamed|muttered|murmured|demanded|added|sighed|snapped|wondered|thought|laughed|begged"
    "|gasped|roared|inquired|responded|continued|insisted|explained|told|pleaded|stammered"
)
_SPEAKER = r"(?:(?:[Tt]he|[Mm]y|[Hh]is|[Hh]er|Mrs?\.|Ms\.|Dr\.|[A-Z]\w+) )?\w+"
_SPEECH_TAG = re.compile(rf"(?:{_SPEAKER} )?(?:{_SPEECH})\b(?P<ends>(?: \w+ly)?\s?\.)?")
_SUBJECTS = word_set("He She They We")


class _Splitter:
    def __init__(self, text: str, is_about_code: bool) -> None:
        self._text, self._is_about_code = text, is_about_code

    def _words_before(self, start: int, end: int) -> list[str]:
        return self._text[max(start, end - _LOOK_AROUND) : end].split()

    def _has_speech_tag(self, stop: str, after: int) -> bool:
        ahead = " ".join(self._text[after : after + 2 * _LOOK_AROUND].split())
        tag = _SPEECH_TAG.match(ahead)
        if tag is None:
            return False
        is_clear = stop != "." and ahead.partition(" ")[0] not in _SUBJECTS
        return is_clear or ahead[0].islower() or tag["ends"] is not None

    def _may_end_unspaced(self, at: int, after: int, last: str, following: re.Match[str]) -> bool:
        """Whether a stop with no space after it is a writer's slip, and not part of a name."""
        text, word = self._text, following[1]
        if not word[:1].isalpha() or word.lower() in _FILE_ENDINGS:
            return False
        if len(word) == 1 and (word not in "IiAa" or following[2]):
            return False
        run = text[max(at - _LOOK_AROUND, 0) : at].rpartition(" ")[2]
        run += text[at : after + _LOOK_AROUND].partition(" ")[0]
        if _ADDRESS.search(run) or text.startswith("(", following.end(1)):
            return False
        if word[0].isupper() and word.lower() in _OPENERS:
            return True
        is_word = len(last) > 1 and last[-1].isalpha() or not last and at > 0
        return is_word and not self._is_about_code

    def _letter_ends(self, before: list[str], letter: str, following: re.Match[str]) -> bool:
        """After one letter, which is an initial unless it is "I" or names something."""
        word = following[1]
        previous = before[-2] if len(before) > 1 else ""
        if len(word) == 1 and (following[2] or word.islower() and word not in "ia"):
            return False
        if previous.lower() in LABELS or previous in ("a", "an"):
            return True
        if letter.islower():
            return word[:1].isupper() or not (len(previous) == 2 and previous[1] == ".")
        is_pronoun = letter == "I" and previous.islower()
        return is_pronoun or word[:1].isupper() and word.lower() in _OPENERS

    def _full_stop_ends(self, start: int, at: int, last: str, following: re.Match[str]) -> bool:
        word, short = following[1], last.lower()
        if short in _TITLES or short in NUMBER_LABELS and word[:1].isdigit():
            return False
        if at - start < _LOOK_AROUND:
            counter = _COUNTER.fullmatch(self._text[start:at].strip())
            if counter and (counter[1] is None or counter[1].lower() in LABELS):
                return False
        if len(last) == 1 and last.isalpha():
            return self._letter_ends(self._words_before(start, at), last, following)
        is_final = short in _FINAL_ABBREVIATIONS
        if not (is_final or short in _ABBREVIATIONS or "." in short and _DOTTED.fullmatch(short)):
            return True
        before = self._words_before(start, at)
        is_short = at - start < _LOOK_AROUND and len(before) <= _MAX_OPENING_PHRASE_WORDS
        if not word[:1].isupper() or is_short and before[0].lower() in PREPOSITIONS:
            return False
        return word.lower() not in _TIMES if is_final else word.lower() in _OPENERS

    def _goes_on_after_closer(self, start: int, stop: re.Match[str], word: str, after: int) -> bool:
        """After a stop inside quotation marks or brackets."""
        closer = stop["closers"].strip()[-1]
        if closer in ")]":
            is_whole = self._text[start : start + 2].lstrip().startswith(("(", "["))
            return self._text[stop.start() - 1] in "([" or word[:1].islower() and not is_whole
        if closer not in "\"'”’»":
            return False
        if word[:1].islower() and (stop["stop"] != "." or word in _CONTINUES_QUOTE):
            return True
        return self._has_speech_tag(stop["stop"], after)

    def _ends(self, start: int, stop: re.Match[str], after: int) -> bool:
        """Whether the sentence that began at `start` ends at a stop, so that one opens `after`."""
        text, at, marks = self._text, stop.start(), stop["stop"]
        following = _NEXT_WORD.match(text, after)
        if following is None or text[after] in ",;:":
            return False
        word = following[1]
        tail = text[max(at - _LOOK_AROUND, start) : at].rpartition(" ")[2]
        found = None if tail.isalpha() else _LAST_WORD.search(tail)
        last = found[0] if found else tail
        is_spaced = text[after - 1].isspace() or marks == "。"
        if not is_spaced and not self._may_end_unspaced(at, after, last, following):
            return False
        if stop["closers"] and self._goes_on_after_closer(start, stop, word, after):
            return False
        if marks == ".":
            return self._full_stop_ends(start, at, last, following)
        if "!" not in marks and "?" not in marks and marks != "。":  # An ellipsis
            return word[:1].isupper() and (word != "I" or marks.count(".") > 3)
        # As in "works at Yahoo! in the city"
        is_name = marks == "!" and last.istitle() and at - len(last) > start
        return not (is_name and word in PREPOSITIONS | AUXILIARIES)

    def starts(self, start: int, end: int) -> Iterator[int]:
        text, quotes, counted, done = self._text, 0, start, start
        for stop in _STOP.finditer(text, start, end):
            if stop.start() < done:
                continue
            after = stop.end()
            quotes += text.count('"', counted, stop.start())
            counted = stop.start()
            is_quoting = quotes % 2 == 1
            if is_quoting and not stop["closers"] and (quote := _LOOSE_QUOTE.match(text, after)):
                after = quote.end()
            elif not is_quoting and stop["closers"] == '"' and text[after - 1] == '"':
                after -= after < end and text[after].isalpha()
            if after < end and text[after] == "(" and (source := _SOURCE.match(text, after, end)):
                after = source.end()
            done = after
            if after < end and self._ends(start, stop, after):
                yield after
                start = after


def mentions_code(text: str) -> bool:
    """In such a text, "os.path" is more likely a name than a missing space."""
    return ("`" in text or "(" in text) and _CODE_SIGN.search(text) is not None


def sentence_starts(text: str, start: int, end: int, is_about_code: bool) -> Iterator[int]:
    """Where each sentence but the first starts, in the paragraph from `start` to `end`."""
    return _Splitter(text, is_about_code).starts(start, end)
