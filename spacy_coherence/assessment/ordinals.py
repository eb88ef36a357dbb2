"""Numbered points that come out of turn, which the reader overlooks."""

from collections.abc import Iterator

from .connectives import opening_connective
from .results import Issue
from .writing import Writing

_ORDINALS = {"first": 1, "firstly": 1, "second": 2, "secondly": 2, "third": 3, "thirdly": 3}
_CONFIDENCE = 0.8


def out_of_turn(writing: Writing) -> Iterator[Issue]:
    """A "Secondly" with no "Firstly" before it, and one after."""
    numbers = {
        k: _ORDINALS[words[0].lower()]
        for k, words in enumerate(writing.words)
        if words[0].lower() in _ORDINALS and opening_connective(words)
    }
    earliest = {number: k for k, number in reversed(numbers.items())}
    for k, number in numbers.items():
        if earliest.get(number - 1, k) > k:
            reason = (
                f"{writing.quote(k, 0, 1)} comes before the point that it should follow, so put "
                "the points in order."
            )
            yield writing.issue(k, "faulty_transition", reason, _CONFIDENCE, range(1))
