"""Sentence after sentence that only rearranges the words of the last few."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...syntax.blocks import Kind
from ...syntax.words import content_stems
from .page import Loop, Page

_STATEMENT = re.compile(r"(?!\d+[.)]\s)[^\W_](?:[^.!?\n]|[.!?](?![\s\"”]))*+[.!?]?")
_WORD = re.compile(r"([^\W_]+)(?:['’]s\b)?")
_FORMULA = re.compile(r"[=<>+×÷]")
_REACH = 12
# A restatement shares this much of its content words with one sentence before it.
_SHARED = 0.6
_SWAPPED_WORDS = 2
_LEAST_RESTATEMENTS = 3
_LEAST_WORDS = 15
# How often, on average, a loop uses each of its content words
_LEAST_USES = 2.4


class _Statement(NamedTuple):
    """is_fixed: Whether it can only be repeated word for word, like an item or a formula."""

    start: int
    end: int
    words: list[str]
    stems: frozenset[str]
    is_fixed: bool


def _statements(page: Page) -> Iterator[_Statement]:
    for match in _STATEMENT.finditer(page.text):
        if not page.is_data(match.start()):
            words = _WORD.findall(match[0].lower())
            is_sentence = page.kind_at(match.start()) == Kind.PARAGRAPH and match[0][-1] in ".!?"
            is_fixed = not is_sentence or bool(_FORMULA.search(match[0]))
            yield _Statement(*match.span(), words, frozenset(content_stems(words)), is_fixed)


def _is_parallel(own: Sequence[str], other: Sequence[str]) -> bool:
    """The same frame with other words in a slot or two, as in a drill or a list of cases."""
    return len(own) == len(other) and 0 < sum(map(str.__ne__, own, other)) <= _SWAPPED_WORDS


def _source(own: _Statement, earlier: Sequence[_Statement]) -> _Statement | None:
    """The earlier statement that this one says again."""
    sharing = [other for other in earlier if not own.stems.isdisjoint(other.stems)]
    if same := [other for other in sharing if other.words == own.words]:
        return same[-1]
    if own.is_fixed or len(own.stems) < 2:
        return None
    close = [other for other in sharing if len(own.stems & other.stems) >= _SHARED * len(own.stems)]
    if not close or any(_is_parallel(own.words, other.words) for other in close):
        return None
    new = own.stems.difference(*(other.stems for other in sharing))
    is_news = len(new) > 1 or not all(map(str.isalpha, new))
    # A new word in the old frame is the next case, and not the same one again.
    fills_slot = new and any(
        other.words[:2] == own.words[:2] and other.stems - own.stems for other in close
    )
    return None if is_news or fills_slot else close[0]


def _runs(said: Sequence[_Statement], sources: Sequence[_Statement | None]) -> Iterator[range]:
    """Runs of restatements. A new item ends one, but not one new sentence after two old ones."""
    marks = "".join(
        "r" if source else "|" if own.is_fixed else "n"
        for own, source in zip(said, sources, strict=True)
    )
    return (range(*run.span()) for run in re.finditer(r"r(?:r|(?<=rr)nr)*+", marks))


def paraphrase_loops(page: Page) -> Iterator[Loop]:
    said = list(_statements(page))
    sources = [_source(own, said[max(0, k - _REACH) : k]) for k, own in enumerate(said)]
    for run in _runs(said, sources):
        source = sources[run[0]]
        if source is None or len(run) < _LEAST_RESTATEMENTS:
            continue
        members = [source, *said[run.start : run.stop]]
        distinct = frozenset().union(*(member.stems for member in members))
        uses = sum(len(member.stems) for member in members) / len(distinct)
        is_long = sum(len(member.words) for member in members[1:]) >= _LEAST_WORDS
        if is_long and uses >= _LEAST_USES * (2 if page.is_verse else 1):
            yield Loop(source.start, members[1].start, members[-1].end, len(members), False)
