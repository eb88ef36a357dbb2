"""Two drafts of one text: which issues were mended, which are left and which are new."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rapidfuzz import fuzz, process, utils
from rapidfuzz.distance import Levenshtein

from .review import TEACHER, Mark, Review
from .typeset import Stretch, marked_words, sentence_text, shortened
from .wording import MEASURES

# How alike, out of 100, two sentences are when one is the other revised.
_SAME_SENTENCE = 65
# How many of their words, out of 100, two drafts of one text have in the same order. Two
# students' essays on one prompt share far fewer.
_SAME_TEXT = 45
# The reader may name one fault of sense in several ways, but these are never another's name.
_APART = ("run_on", "repetition", "cut_off", TEACHER)


class Mended(NamedTuple):
    """now: The later draft's sentence that took the marked one's place, or None if it was cut.

    words: Its words, with those of its neighbours if the marked sentence was split.
    is_untouched: Whether that is the same sentence, so that only its surroundings can have changed.
    """

    mark: Mark
    now: int | None
    words: str | None
    is_untouched: bool


class Left(NamedTuple):
    before: Mark
    after: Mark


class Comparison(NamedTuple):
    before: Review
    after: Review
    mended: list[Mended]
    left: list[Left]
    new: list[Mark]


def _words(text: str) -> list[str]:
    return utils.default_process(text).split()


def is_redraft(earlier: str, later: str) -> bool:
    return fuzz.ratio(_words(earlier), _words(later)) >= _SAME_TEXT


def _likeness(first: str, second: str, **_: object) -> float:
    """High for a sentence that was reworded, and for a good part of one that was split."""
    first, second = utils.default_process(first), utils.default_process(second)
    shorter, longer = sorted((len(first), len(second)))
    whole = fuzz.ratio(first, second)
    if 4 * shorter < longer:
        return whole
    # A part counts for less, so that the whole sentence wins where there is one.
    return max(whole, 0.8 * fuzz.partial_ratio(first, second))


def _may_be_same(before: Mark, after: Mark, likeness: float) -> bool:
    """A sentence that was hardly touched is still at fault if its fault is named differently."""
    if before.kind == after.kind:
        return likeness >= _SAME_SENTENCE or before.kind == "cut_off"
    return likeness >= 95 and before.kind not in _APART and after.kind not in _APART


def same_marks(
    before: Review, earlier: Sequence[Mark], after: Review, later: Sequence[Mark]
) -> list[Left]:
    """Each earlier mark with the later one that it has become, the likest pairs taken first."""
    likeness = process.cdist(
        [marked_words(before, mark) for mark in earlier],
        [marked_words(after, mark) for mark in later],
        scorer=_likeness,
    )
    candidates = sorted(
        (old.kind != new.kind, -likeness[i, j], abs(i - j), i, j)
        for i, old in enumerate(earlier)
        for j, new in enumerate(later)
        if _may_be_same(old, new, likeness[i, j])
    )
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for *_, i, j in candidates:
        if i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return [Left(earlier[i], later[j]) for i, j in sorted(pairs.items())]


def sentence_texts(review: Review) -> list[str]:
    return [sentence_text(review, k) for k in range(len(review.sentences))]


def _successor(words: str, earlier: Sequence[str], later: Sequence[str]) -> int | None:
    """A sentence that the earlier draft also had elsewhere has not taken this one's place."""
    others = list(earlier)
    if words in others:
        others.remove(words)
    kept = set(others)
    fresh = {k: text for k, text in enumerate(later) if text not in kept}
    found = process.extractOne(words, fresh, scorer=_likeness, score_cutoff=_SAME_SENTENCE)
    return None if found is None else int(found[2])


def _with_other_parts(words: str, later: Sequence[str], now: int) -> str:
    """A sentence that was split is now a run of them, which grows for as long as it gets liker."""

    def likeness(run: tuple[int, int]) -> float:
        return fuzz.ratio(words, " ".join(later[run[0] : run[1]]), processor=utils.default_process)

    start, end = now, now + 1
    while True:
        best = max((start, end), (max(start - 1, 0), end), (start, end + 1), key=likeness)
        if best == (start, end):
            return " ".join(later[start:end])
        start, end = best


def compare(before: Review, after: Review) -> Comparison:
    """A teacher's own notes are left out, since only the teacher can tell if they were heeded."""
    earlier, later = before.issues, after.issues
    left = same_marks(before, earlier, after, later)
    old_keys, new_keys = {pair.before.key for pair in left}, {pair.after.key for pair in left}
    texts = sentence_texts(before), sentence_texts(after)
    mended = []
    for mark in earlier:
        if mark.key not in old_keys:
            words = marked_words(before, mark)
            now = _successor(words, *texts)
            new_words = None if now is None else _with_other_parts(words, texts[1], now)
            mended.append(Mended(mark, now, new_words, now is not None and texts[1][now] == words))
    mended.sort(key=lambda each: each.is_untouched)
    new = [mark for mark in later if mark.key not in new_keys]
    return Comparison(before, after, mended, left, new)


def edits(before: Review, after: Review) -> tuple[list[Stretch], list[Stretch]]:
    """The words that were taken out of the earlier draft, and those put into the later one."""
    old, new = (list(re.finditer(r"\S+", review.visible)) for review in (before, after))
    cut, added = [], []
    old_from = new_from = 0
    steps = Levenshtein.editops([word[0] for word in old], [word[0] for word in new])
    # The last of the blocks is an empty one at the end of both drafts.
    for same in steps.as_matching_blocks():
        if old_from < same.a:
            cut.append((old[old_from].start(), old[same.a - 1].end()))
        if new_from < same.b:
            added.append((new[new_from].start(), new[same.b - 1].end()))
        old_from, new_from = same.a + same.size, same.b + same.size
    return cut, added


def outcome(mended: Mended, longest: int) -> str:
    """What became of a sentence that is no longer marked."""
    if mended.words is None:
        return "It was cut or rewritten."
    if mended.is_untouched:
        return "The sentence has not changed, but is no longer marked. Check that it now fits."
    return f'Now: "{shortened(mended.words, longest)}"'


def _issue_data(review: Review, mark: Mark) -> dict[str, Any]:
    return {
        "sentence": None if mark.sentence is None else mark.sentence + 1,
        "start": mark.start,
        "end": mark.end,
        "text": review.text[mark.start : mark.end],
        "kind": mark.kind,
        "reason": mark.reason,
    }


def as_data(comparison: Comparison) -> dict[str, Any]:
    """Mended issues are placed in the earlier draft, and the others in the later one."""
    before, after = comparison.before, comparison.after
    old, new = ({key: getattr(review, key) for key in MEASURES} for review in (before, after))
    return {
        "before": {**old, "status": before.status},
        "after": {**new, "status": after.status},
        "change": {
            key: None if None in (old[key], new[key]) else new[key] - old[key] for key in old
        },
        "mended": [
            _issue_data(before, each.mark) | {"now": each.words} for each in comparison.mended
        ],
        "left": [_issue_data(after, pair.after) for pair in comparison.left],
        "new": [_issue_data(after, mark) for mark in comparison.new],
    }
