"""What a writer did well, in their own words, and what to do next."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..assessment.results import NOT_ENGLISH_PROSE, TOO_SHORT
from ..syntax.blocks import Kind
from .review import TEACHER, WEAKEST_LINK, Mark, Review, in_order
from .typeset import marked_words, passage, sentence_text
from .wording import KINDS

# A sentence is praised for following well only if the reader is this sure that it does.
_SOUND = 0.75
_FEWEST_WORDS, _MOST_WORDS = 6, 28
_LONGEST_QUOTE, _LONGEST_POINTER = 190, 28
_WEAK_LANGUAGE = 0.55
_SENTENCES_FOR_PARAGRAPHS = 12
_SHORTEST_USUAL_PARAGRAPH = 1.5


class Advice(NamedTuple):
    praise: str
    next_step: str


def _quoted(review: Review, index: int) -> str:
    return f"“{sentence_text(review, index, _LONGEST_QUOTE)}”"


def _marked(review: Review, marks: Sequence[Mark]) -> set[int]:
    return {k for mark in marks for k in review.sentences_within(mark.start, mark.end)}


def _candidates(review: Review) -> list[int]:
    """The sentences with no fault of sense, the best first. Long ones and run-ons come last."""
    faults = _marked(review, [mark for mark in review.marks if mark.kind != "run_on"])
    run_ons = _marked(review, [mark for mark in review.marks if mark.kind == "run_on"])
    words = [len(sentence_text(review, k).split()) for k in range(len(review.sentences))]
    return sorted(
        (k for k, count in enumerate(words) if k not in faults and count >= _FEWEST_WORDS),
        key=lambda k: (k in run_ons, words[k] > _MOST_WORDS, -(review.sentences[k].score or 0.0)),
    )


def _praises(review: Review) -> Iterator[str]:
    """From what says most about a text to what holds for any."""
    sentences, candidates = review.sentences, _candidates(review)
    marked = _marked(review, review.marks)
    sound = [k for k in candidates if (sentences[k].score or 0.0) >= _SOUND and k not in marked]
    labels = dict(review.outline)
    for k in sound:
        if labels.get(k) == "claim" and not sentence_text(review, k).endswith("?"):
            yield f"You give your reader a main idea to hold on to: {_quoted(review, k)}"
    for k in sound:
        if k and sentences[k].connective:
            start = sentences[k].start
            words = passage(review, start, start + sentences[k].connective)
            yield f"With “{words}” you show your reader where you are going: {_quoted(review, k)}"
    for k in sound:
        if k:
            yield f"This sentence builds well on what comes before it: {_quoted(review, k)}"
    if sentences:
        best = candidates[0] if candidates else 0
        yield f"You have an idea here that you can build on: {_quoted(review, best)}"
    elif opening := passage(review, 0, len(review.text), _LONGEST_QUOTE):
        yield f"You have made a start: “{opening}”"


def _step_of_paragraphs(review: Review) -> str | None:
    count = len(review.sentences)
    if count < _SENTENCES_FOR_PARAGRAPHS or any(b.kind == Kind.ITEM for b in review.blocks):
        return None
    paragraphs = len({sentence.paragraph for sentence in review.sentences})
    if paragraphs == 1:
        return "Break your text into paragraphs, with one point in each."
    if count < _SHORTEST_USUAL_PARAGRAPH * paragraphs:
        return "Gather the sentences that make one point into one paragraph, with that point first."
    return None


def _step_without_marks(review: Review) -> str:
    if review.status == TOO_SHORT:
        return "Write more: give your main idea, a reason for it, and an example."
    if review.status == NOT_ENGLISH_PROSE:
        return "Write your answer in English, in full sentences that build on each other."
    if step := _step_of_paragraphs(review):
        return step
    if review.language is not None and review.language < _WEAK_LANGUAGE:
        return (
            "Proofread one sentence at a time, for verbs, spelling and punctuation, so that "
            "nothing distracts your reader from your ideas."
        )
    return (
        "Choose the point that matters most to you, add one more detail or example to it, and "
        "say what that shows."
    )


def _place(review: Review, mark: Mark) -> str:
    """Not by the mark's number, which differs between a handout and the page of all marks."""
    opening = f"“{marked_words(review, mark, _LONGEST_POINTER)}”"
    return opening if mark.sentence is None else f"sentence {mark.sentence + 1} ({opening})"


def _next_step(review: Review, shown: Sequence[Mark]) -> str:
    keys = {mark.key for mark in shown}
    ranked = [mark for mark in review.ranked_marks() if mark.key in keys]
    if not ranked:
        return _step_without_marks(review)
    kind = next((mark.kind for mark in ranked if mark.kind != TEACHER), TEACHER)
    first = next(mark for mark in in_order(ranked) if mark.kind == kind)
    if first.kind == WEAKEST_LINK and (step := _step_of_paragraphs(review)):
        return f"{step} Then look at {_place(review, first)}."
    return f"{KINDS[first.kind].step} Start with {_place(review, first)}."


def advise(review: Review, shown: Sequence[Mark]) -> Advice:
    """shown: The marks that the writer will see."""
    return Advice(
        review.praise or next(_praises(review), ""),
        review.next_step or _next_step(review, shown),
    )
