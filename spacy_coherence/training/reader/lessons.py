"""One pass over the texts: which copies of each the reader sees, and beside which others."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from . import faults, noise
from .texts import Text

BATCH_WORDS = 1150
_SOUND, _FLUENT, _FLAWED = 0.72, 0.7, 0.65
_LONG_WORDS = 220
# The chance that a text which suits it gets each treatment
_CORRECTED_TWIN, _NOISED_TWIN, _NOISED, _LOWER_CASED = 0.15, 0.04, 0.07, 0.14
_DAMAGED_TWIN, _REORDERED_TWIN, _NEW_ENDING, _UNRELATED = 0.15, 0.12, 0.15, 0.02
_MUDDLED, _DERAILED = 0.06, 0.03
# Made-up faults flatter the reader, so the edited texts all come in this first share of a pass.
_MIXED_SHARE = 0.85
_DAMAGES: dict[faults.Damage, float] = {
    faults.shuffled: 0.4,
    faults.with_intruder: 0.3,
    faults.with_move: 0.18,
    faults.with_copy: 0.12,
}


class Lesson(NamedTuple):
    """A text with copies of it that must score the same, and copies that must score lower."""

    text: Text
    same: Sequence[Text] = ()
    worse: Sequence[Text] = ()

    @property
    def texts(self) -> list[Text]:
        return [self.text, *self.same, *self.worse]


def _restyled(text: Text, rng: np.random.Generator) -> Text:
    if (text.language or 0) < _FLUENT:
        return text
    chance = rng.random()
    if chance < _NOISED:
        return noise.noised(text, rng)
    return noise.lower_cased(text, rng) if chance < _NOISED + _LOWER_CASED else text


def _equals(text: Text, rng: np.random.Generator) -> list[Text]:
    if text.revised and rng.random() < _CORRECTED_TWIN:
        return [noise.corrected(text)]
    if (text.language or 0) >= _FLAWED and rng.random() < _NOISED_TWIN:
        return [noise.noised(text, rng)]
    return []


def _damaged(text: Text, other: Text, rng: np.random.Generator) -> list[Text]:
    if (text.coherence or 0) < _SOUND or len(text.lines) < 3:
        return []
    if text.outline and rng.random() < _REORDERED_TWIN:
        return [faults.paragraphs_reordered(text, other, rng)]
    if text.words > _LONG_WORDS or rng.random() > _DAMAGED_TWIN:
        return []
    damage = list(_DAMAGES)[rng.choice(len(_DAMAGES), p=list(_DAMAGES.values()))]
    return [damage(text, other, rng)]


def _lessons(text: Text, others: Sequence[Text], rng: np.random.Generator) -> Iterator[Lesson]:
    copies = [faults.edited(text, edits) for edits in faults.edit_sets(text, rng)]
    worse, same = _damaged(text, others[0], rng), _equals(text, rng)
    if copies and not worse and (copies[0].coherence or 0) < (text.coherence or 0):
        worse = [copies.pop(0)]
    if same:
        yield Lesson(text, same, worse)
    else:
        # One seed for all, so that the twins are alike in style
        seed = int(rng.integers(1 << 62))
        first, *rest = (_restyled(each, np.random.default_rng(seed)) for each in (text, *worse))
        yield Lesson(first, worse=rest)
    yield from (Lesson(_restyled(copy, rng)) for copy in copies)
    if (text.language or 1) < _FLAWED and rng.random() < _MUDDLED:
        yield Lesson(faults.muddled(text, rng))
    is_sound = (text.coherence or 0) >= _SOUND and (text.language or 0) >= _FLUENT
    if is_sound and text.words <= _LONG_WORDS and rng.random() < _DERAILED:
        yield Lesson(faults.derailed(text, others[0], rng))
    if rng.random() < _NEW_ENDING:
        yield Lesson(faults.with_new_ending(text, rng))
    if rng.random() < _UNRELATED:
        yield Lesson(faults.unrelated(text, others[: int(rng.integers(2, len(others)))], rng))


def in_order(found: Sequence[Lesson], rng: np.random.Generator) -> list[Lesson]:
    shares = [_MIXED_SHARE if lesson.text.trust < 1 else 1.0 for lesson in found]
    return [found[k] for k in np.argsort(rng.random(len(found)) * shares)]


def lessons(texts: Sequence[Text], rng: np.random.Generator) -> list[Lesson]:
    """Every text once and every edit once, with the other copies drawn by chance; shuffled."""
    found = [
        lesson
        for text in texts
        for lesson in _lessons(text, [texts[k] for k in rng.integers(len(texts), size=6)], rng)
    ]
    return in_order(found, rng)


def batches(planned: Sequence[Lesson], words: int = BATCH_WORDS) -> list[list[Lesson]]:
    grouped: list[list[Lesson]] = [[]]
    size = 0
    for lesson in planned:
        own = sum(text.words for text in lesson.texts)
        if grouped[-1] and size + own / 2 > words:
            grouped.append([])
            size = 0
        grouped[-1].append(lesson)
        size += own
    return grouped
