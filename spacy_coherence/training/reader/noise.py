"""Learners' errors and typing habits, which change a text's language and not its coherence."""

import re
from collections.abc import Sequence

import numpy as np

from ...assessment.reader.passage import Opening
from ...syntax.words import FUNCTION_WORDS
from .texts import Line, Text

_CONFUSED = {
    word: group.split()
    for group in (
        "a an the",
        "of in on at to for from with",
        "is are be was",
        "were was are",
        "has have",
        "do does did",
        "don't doesn't dont no not",
        "their there they",
        "your you you're",
        "it's its is",
        "than then that",
        "this these",
        "much many",
        "people peoples person",
        "because becuase becouse cause",
        "will would going",
        "can could",
    )
    for word in group.split()
    if word not in ("no", "person", "cause", "going")
}
_DROPPED = frozenset({"a", "an", "the", "to", "is", "are", "of", "it", "that", "be", "have"})
_ADDED = ("the", "to", "is", "a", "of", "that", "are", "for")
_ENDINGS = ("ing", "ed", "ly", "s")
_VOWELS = "aeiou"
_RATES = (0.03, 0.22)
# The language rating that errors in so many of the words would earn
_RATINGS = ((0.0, 0.04, 0.12, 0.32), (1.0, 0.72, 0.48, 0.25))
_MOST_JOINED_WORDS = 70


def _misspelt(word: str, rng: np.random.Generator) -> str:
    at = int(rng.integers(1, len(word) - 1))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    other = _VOWELS[rng.integers(len(_VOWELS))] if letter in _VOWELS else letter * 2
    return (head + tail, head + other + tail, head + tail[0] + letter + tail[1:])[rng.integers(3)]


def _misinflected(word: str, rng: np.random.Generator) -> str:
    for ending in _ENDINGS:
        if word.endswith(ending):
            return word.removesuffix(ending)
    return word + "s" if rng.random() < 0.7 else word.removesuffix("e") + "ing"


def _wrong(word: str, rng: np.random.Generator) -> str:
    lower, chance = word.lower(), rng.random()
    if chance < 0.08:
        return f"{_ADDED[rng.integers(len(_ADDED))]} {lower}"
    if lower in _DROPPED and chance < 0.6:
        return ""
    if group := _CONFUSED.get(lower):
        return group[rng.integers(len(group))]
    if "'" in word or word != lower:
        return lower.replace("'", "")
    if len(word) < 4 or lower in FUNCTION_WORDS:
        return word
    return _misinflected(word, rng) if chance < 0.65 else _misspelt(word, rng)


def _with_errors(sentence: str, rate: float, rng: np.random.Generator) -> str:
    def word(match: re.Match[str]) -> str:
        return _wrong(match[0], rng) if rng.random() < rate else match[0]

    def comma(match: re.Match[str]) -> str:
        return "" if rng.random() < 2.5 * rate else match[0]

    changed = re.sub(r",(?= )", comma, re.sub(r"[A-Za-z']+", word, sentence))
    return changed.strip() or sentence


def _run_together(lines: Sequence[Line], rate: float, rng: np.random.Generator) -> list[Line]:
    """A sentence made of two is as faulty as the worse of them."""
    joined = [lines[0]]
    for line in lines[1:]:
        last = joined[-1]
        can_join = line.opening == Opening.NOTHING and last.text.endswith(".")
        is_short = len(f"{last.text} {line.text}".split()) <= _MOST_JOINED_WORDS
        if not (can_join and is_short and rng.random() < rate):
            joined.append(line)
            continue
        link = (", ", ", ", " ", " and ")[rng.integers(4)]
        text = last.text[:-1] + link + line.text[0].lower() + line.text[1:]
        worse = max(last, line, key=lambda each: each.faulty or 0)
        joined[-1] = worse._replace(text=text, opening=last.opening, number=last.number)
    return joined


def noised(text: Text, rng: np.random.Generator) -> Text:
    rate = rng.uniform(*_RATES)
    lines = [line._replace(text=_with_errors(line.text, rate, rng)) for line in text.lines]
    if len(lines) > 4 and rng.random() < 0.3:
        lines = _run_together(lines, rng.uniform(0.1, 0.5), rng)
    language = text.language and text.language * float(np.interp(rate, *_RATINGS)) ** text.language
    return text.with_lines(lines, language=language)


def lower_cased(text: Text, rng: np.random.Generator) -> Text:
    """As many systems write: without capitals, or with one only at the start of a sentence."""
    recase = str.lower if rng.random() < 0.5 else str.capitalize
    lines = [line._replace(text=recase(line.text)) for line in text.lines]
    return text.with_lines(lines, language=None)


def corrected(text: Text) -> Text:
    pairs = zip(text.lines, text.revised, strict=True)
    return text.with_lines([line._replace(text=new) for line, new in pairs], language=None)
