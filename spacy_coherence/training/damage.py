"""Clean prose, damaged in the ways that real writing goes wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np

from ..assessment.connectives import opening_connective
from ..syntax.trees import Tree
from ..syntax.words import FUNCTION_WORDS

_RUN_ON_RATE = 0.045
_GARBLE_RATE = 0.13
# Roughly in proportion to their frequency, so that the word alone does not give the damage away.
_OPENERS = {
    "contrastive": ["But"] * 6 + ["However ,"] * 4 + ["Yet", "Instead ,", "On the other hand ,"],
    "causal": ["So", "So", "Thus ,", "Therefore ,", "As a result ,", "Consequently ,"],
    "exemplifying": ["For example ,"] * 3 + ["For instance ,", "In other words ,"],
    "additive": ["And"] * 3 + ["In addition ,", "Moreover ,", "Also ,", "Similarly ,"],
}
_OPENER_SHARES = (0.45, 0.25, 0.18, 0.12)
_CONFUSED = [
    group.split()
    for group in (
        "a an the this these some",
        "of in on at to for from by with about as",
        "is are was were be been being am",
        "has have had having is",
        "do does did is can will",
        "he she it they them their his her its we you",
        "and but or so because that if when",
        "that which who what how where",
    )
]


class Use(IntEnum):
    """How a word's use stands to its other uses in the text."""

    UNCOUNTED = 0
    ONLY = 1
    FIRST = 2
    LATER = 3


@dataclass
class Example:
    """A sentence with whatever is known about it. The marks are indices of words."""

    words: list[str]
    tree: Tree | None = None
    topic: np.ndarray | None = None
    missing_stops: list[int] = field(default_factory=list)
    garbled: list[int] = field(default_factory=list)
    wrong_connective: bool = False
    # For each word, one of `Use`; and the sentence's place in its text and in its paragraph.
    uses: Sequence[int] = ()
    position: int | None = None
    opens_paragraph: bool = False


def _pick(items: Sequence[str], rng: np.random.Generator) -> str:
    return items[int(rng.integers(len(items)))]


def _uncapitalise(words: list[str], common: set[str]) -> list[str]:
    first = words[0].lower()
    is_common = first != "i" and (first in common or first in FUNCTION_WORDS)
    return [first, *words[1:]] if is_common else words


def _inflect(word: str, rng: np.random.Generator) -> str:
    base = next((word[: -len(end)] for end in ("ing", "ed", "ly", "s") if word.endswith(end)), word)
    if base != word and rng.random() < 0.6:
        return base
    ending = _pick(["s", "ed", "ing"], rng)
    return (base if ending == "s" else base.removesuffix("e")) + ending


def _garble(words: list[str], others: Sequence[list[str]], rng: np.random.Generator) -> Example:
    """Drop, add, swap, misinflect or replace words, or run on into part of another sentence."""
    slots: list[list[str]] = [[word] for word in words]
    marked: set[int] = set()
    for k in rng.integers(1, len(words) - 2, 1 + rng.poisson(len(words) / 25)).tolist():
        word, other, kind = words[k], others[int(rng.integers(len(others)))], rng.random()
        group = next((group for group in _CONFUSED if word in group), None)
        if not word.isalpha():
            continue
        if kind < 0.1:
            tail = other[rng.integers(1, max(2, len(other) - 3)) :]
            slots[k:] = [tail[: len(words) - k + 8]] + [[] for _ in words[k + 1 :]]
            slots[k][-1:] = other[-1:]
            marked = {place for place in marked if place < k} | {k}
            break
        if kind < 0.2:
            slots[k], slots[k + 1] = slots[k + 1], slots[k]
        elif kind < 0.3:
            slots[k] = [_pick(_CONFUSED[rng.integers(len(_CONFUSED))], rng), word]
        elif kind < 0.42:
            start = rng.integers(len(other))
            slots[k] = other[start : start + rng.integers(1, 4)]
        elif kind < 0.5 or group and kind < 0.75:
            slots[k] = []
        elif group:
            slots[k] = [_pick(group, rng)]
        elif word.islower() and len(word) > 3:
            slots[k] = [_inflect(word, rng)]
        if slots[k] != [word]:
            marked.add(k)
    changed = [word for slot in slots for word in slot]
    places = {min(sum(map(len, slots[:k])), len(changed) - 1) for k in marked}
    return Example(changed, garbled=sorted(places))


def _run_on(first: Example, second: Example, common: set[str], rng: np.random.Generator) -> Example:
    kind = rng.random()
    head = first.words[:-1] + ([","] if kind < 0.35 else [])
    tail = _uncapitalise(second.words, common) if kind < 0.7 else second.words
    return Example(head + tail, missing_stops=[*first.missing_stops, len(head)])


def _misconnect(words: list[str], common: set[str], rng: np.random.Generator) -> Example | None:
    found = opening_connective(words)
    if words[0] in '"“' or rng.random() > (0.3 if found else 0.025):
        return None
    kind = list(_OPENERS)[rng.choice(len(_OPENERS), p=_OPENER_SHARES)]
    if found and (found[0] == kind or found[0] not in _OPENERS):
        return None
    rest = words[found[1] + (words[found[1]] == ",") :] if found else _uncapitalise(words, common)
    return Example(_pick(_OPENERS[kind], rng).split() + rest, wrong_connective=True)


def _in_place_of(old: Example, new: Example) -> Example:
    return replace(new, position=old.position, opens_paragraph=old.opens_paragraph)


def damage(passage: Sequence[Example], common: set[str], rng: np.random.Generator) -> list[Example]:
    """The passage with some sentences damaged; `common` holds the words that are not names."""
    damaged: list[Example] = []
    texts = [example.words for example in passage]
    for example in passage:
        last, chance = damaged[-1] if damaged else None, rng.random()
        if (
            last
            and chance < (0.3 if last.missing_stops else _RUN_ON_RATE)
            and last.words[-1] == "."
            and not last.garbled
            and 6 < len(last.words) + len(example.words) <= 70
        ):
            damaged[-1] = _in_place_of(last, _run_on(last, example, common, rng))
        elif chance > 1 - _GARBLE_RATE and len(example.words) > 5:
            damaged.append(_in_place_of(example, _garble(example.words, texts, rng)))
        elif last and (changed := _misconnect(example.words, common, rng)):
            damaged.append(_in_place_of(example, changed))
        else:
            damaged.append(example)
    return damaged
