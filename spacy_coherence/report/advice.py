"""What a writer did well, in their own words, and what to do next."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..assessment.results import TOO_SHORT
from ..syntax.blocks import Kind
from .review import TEACHER, WEAKEST_LINK, Mark, Review
from .typeset import passage, sentence_text
from .wording import KINDS

# A sentence is praised for following well only if the reader is this sure that it does.
_SOUND = 0.75
_QUOTABLE_WORDS = range(6, 41)
_LONGEST_QUOTE = 190
_WEAK_LANGUAGE = 0.55
_SENTENCES_FOR_PARAGRAPHS = 12
_SHORTEST_USUAL_PARAGRAPH = 1.5
_THREAD_SENTENCES = 3


class Advice(NamedTuple):
    praise: str
    next_step: str


def _quoted(review: Review, index: int) -> str:
    return f"“{sentence_text(review, index, _LONGEST_QUOTE)}”"


def _soundest(review: Review) -> list[int]:
    """The sentences with no mark that are of a length to quote, the best first."""
    marked = {mark.sentence for mark in review.marks if mark.kind != TEACHER}
    quotable = [
        k
        for k in range(len(review.sentences))
        if k not in marked and len(sentence_text(review, k).split()) in _QUOTABLE_WORDS
    ]
    return sorted(quotable, key=lambda k: -(review.sentences[k].score or 0.0))


def _praises(review: Review) -> Iterator[str]:
    """From what says most about a text to what holds for any."""
    sentences, soundest = review.sentences, _soundest(review)
    sound = [k for k in soundest if (sentences[k].score or 0.0) >= _SOUND]
    labels = dict(review.outline)
    for k in sound:
        if labels.get(k) == "claim":
            yield f"You give your reader a main idea to hold on to: {_quoted(review, k)}"
    for k in sound:
        if k and sentences[k].connective:
            start = sentences[k].start
            words = passage(review, start, start + sentences[k].connective)
            yield f"With “{words}” you show how one idea leads to the next: {_quoted(review, k)}"
    for k in sound:
        if k:
            yield f"This sentence builds well on what comes before it: {_quoted(review, k)}"
    for chain in review.chains:
        count = len({mention.sentence for mention in chain.mentions})
        if count >= _THREAD_SENTENCES:
            yield f"You come back to “{chain.name}” in {count} sentences, which makes a thread."
    if sentences:
        best = soundest[0] if soundest else 0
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
    if not review.is_scored:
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


def _next_step(review: Review, shown: Sequence[Mark]) -> str:
    numbers = {mark.key: number for number, mark in enumerate(shown, 1)}
    ranked = [mark for mark in review.ranked_marks() if mark.key in numbers]
    if not ranked:
        return _step_without_marks(review)
    first = next((mark for mark in ranked if mark.kind != TEACHER), ranked[0])
    if first.kind == WEAKEST_LINK and (step := _step_of_paragraphs(review)):
        return f"{step} Then look at mark {numbers[first.key]}."
    return f"{KINDS[first.kind].step} Start with mark {numbers[first.key]}."


def advise(review: Review, shown: Sequence[Mark]) -> Advice:
    """shown: The marks that the writer will see, in the order of their numbers."""
    return Advice(
        review.praise or next(_praises(review), ""),
        review.next_step or _next_step(review, shown),
    )
