"""Sentences that lack a full stop, by the parser's encoder."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..entities.discourse import ParsedSentence
from ..models.linear import sigmoid
from ..syntax.encoding import MISSING_STOP
from ..syntax.words import FUNCTION_WORDS, is_word
from .results import Issue
from .writing import Writing

RUN_ON_WORDS = 60
_STOP_BEFORE_CAPITAL = 0.6
_LEAST_WORDS = 9
_HINT_CHANCE, _HINT_WORDS = 0.3, 3
# The confidence for a sentence that is merely too long
_TOO_LONG = 0.7


class Stops(NamedTuple):
    """For each sentence.

    expected: How many full stops it lacks, on average.
    chance: That one is missing before the word `place`, which is the likeliest.
    """

    expected: np.ndarray
    chance: np.ndarray
    place: np.ndarray


def _stray_capitals(sentences: Sequence[ParsedSentence]) -> np.ndarray:
    """For each word, whether it is like "The" in "we left The rain had stopped"."""
    words = [word for sentence in sentences for word in ("", *sentence.words)]
    return np.array(
        [
            word.istitle()
            and len(word) > 1
            and word not in ("May", "Will")
            and before.islower()
            and after.islower()
            and word.lower() in FUNCTION_WORDS
            for before, word, after in zip(words, words[1:], [*words[2:], ""], strict=False)
            if word
        ]
    )


def find_stops(sentences: Sequence[ParsedSentence]) -> Stops:
    """sentences: With their encodings."""
    odds = np.concatenate([s.encoding.marks[:, MISSING_STOP] for s in sentences if s.encoding])
    starts = np.cumsum([0, *(len(sentence.words) for sentence in sentences)])
    unprompted = sigmoid(odds.astype(float))
    chances = 1 - (1 - unprompted) * (1 - _STOP_BEFORE_CAPITAL * _stray_capitals(sentences))
    return Stops(
        np.add.reduceat(chances, starts[:-1]),
        np.maximum.reduceat(chances, starts[:-1]),
        np.array([part.argmax() for part in np.split(chances, starts[1:-1])]),
    )


def _joints(sentence: ParsedSentence) -> Iterator[int]:
    """Where a clause with a subject of its own is hung on by an "and", or by a comma alone."""
    for node in sentence.tree.nodes():
        has_subject = node.label == "S" and any(child.label == "NP" for child in node.children)
        if not (has_subject and node.start):
            continue
        if sentence.tags[node.start - 1] == "CC":
            yield node.start - 1
        elif sentence.words[node.start - 1] in (",", ";"):
            yield node.start


def _middle_joint(sentence: ParsedSentence) -> int | None:
    """The word nearest to the middle of a long sentence with which a new one could begin."""
    n = len(sentence.words)
    joints = [k for k in _joints(sentence) if min(k, n - k) >= _LEAST_WORDS]
    return min(joints, key=lambda k: abs(2 * k - n), default=None)


def run_ons(
    writing: Writing, sentences: Sequence[ParsedSentence], threshold: float
) -> Iterator[Issue]:
    stops = find_stops(sentences)
    for k, words in enumerate(writing.words):
        count, chance = sum(map(is_word, words)), stops.chance[k]
        is_series = words.count(";") > 1
        is_too_long = count > RUN_ON_WORDS * (2 if is_series else 1)
        if not is_too_long and (chance <= threshold or count < _LEAST_WORDS):
            continue
        place = int(stops.place[k]) if chance > _HINT_CHANCE else _middle_joint(sentences[k])
        if place is None:
            hint = f"each with one idea, beginning with {writing.quote(k)}"
        else:
            hint = f"perhaps before {writing.quote(k, place, place + _HINT_WORDS)}"
        if is_too_long:
            typed = len(writing.sentence(k).split())
            reason = (
                f"This sentence runs on for {typed} words, so split it into shorter ones, {hint}."
            )
        else:
            reason = f"Two sentences seem to run together here, so add a full stop, {hint}."
        issue = writing.issue(k, "run_on", reason, max(chance, _TOO_LONG * is_too_long))
        yield issue if place is None else issue._replace(split=writing.starts[k][place])
