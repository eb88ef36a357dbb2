"""A sentence that is an earlier one with "not" put in or taken out."""

from collections.abc import Iterator, Sequence

from ..syntax.words import is_word, stem, word_set
from .marks import mark
from .results import Issue
from .writing import Writing

_NEGATIONS = word_set("not n't n’t never")
_DO = word_set("do does did")
# What is left of "can't" and "won't"
_WHOLE = {"ca": "can", "wo": "will"}
# Someone else's words, or a question
_NOT_ASSERTED = frozenset('"“”?')
_LEAST_WORDS = 4
_REACH = 12
_CONFIDENCE = 0.9


def _statement(words: Sequence[str]) -> tuple[tuple[str, ...], bool]:
    """What a sentence says, and whether it denies that."""
    lowered = [_WHOLE.get(word, word) for word in map(str.lower, words) if is_word(word)]
    said = tuple(stem(word) for word in lowered if word not in _NEGATIONS and word not in _DO)
    return said, not _NEGATIONS.isdisjoint(lowered)


def denials(writing: Writing) -> Iterator[Issue]:
    """The items of a list may be alternatives, so they are passed over."""
    last: dict[tuple[tuple[str, ...], bool], int] = {}
    for k, words in enumerate(writing.words):
        said, is_denied = _statement(words)
        is_asserted = not writing.layout.items[k] and _NOT_ASSERTED.isdisjoint(words)
        if is_asserted and len(said) >= _LEAST_WORDS:
            other = last.get((said, not is_denied))
            if other is not None and k - other <= _REACH:
                yield mark(writing, k, "contradiction", _CONFIDENCE, other)
            last[said, is_denied] = k
