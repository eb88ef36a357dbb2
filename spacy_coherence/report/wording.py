"""What scores, statuses and kinds of mark mean, in words for a student and for a teacher."""

from typing import NamedTuple

from ..assessment.bands import BANDS, band_of
from ..assessment.results import NOT_ENGLISH_PROSE, NOT_READ, TOO_SHORT
from .review import MOVE, TEACHER, WEAKEST_LINK, Review

ONLY_SUGGESTIONS = "The marks are a machine's suggestions, and some will be wrong."
NOT_A_GRADE = (
    f"These scores are not a grade, and do not judge ideas, facts or effort. {ONLY_SUGGESTIONS}"
)
STATUSES = {
    TOO_SHORT: "There is too little to score: coherence needs at least two sentences.",
    NOT_ENGLISH_PROSE: "This does not look like English prose, so it has no score.",
    NOT_READ: "The reader was switched off, so there is no score.",
}
MEASURES = {"score": "Coherence", "language": "Language", "relevance": "Relevance"}
OUTLINE_LABELS = {"claim": "Main idea", "point": "Point", "conclusion": "Conclusion"}
# A title, a name and a short list of sources leave more than this.
LOW_COVERAGE = 0.6


class KindWords(NamedTuple):
    """step: What a writer can do about this kind of fault. lesson: How to teach it to a class."""

    name: str
    step: str
    lesson: str = ""


KINDS = {
    "run_on": KindWords(
        "Run-on sentence",
        "Read your text aloud. Wherever one complete thought ends and the next begins, put a "
        "full stop.",
        "Show a run-on, and have the class find where each complete thought ends.",
    ),
    "topic_jump": KindWords(
        "Topic jump",
        "Before each new point, add a few words that tell your reader how it connects to the last.",
        "Give pairs of unlinked sentences, and have the class write the bridge between them.",
    ),
    "off_topic": KindWords(
        "Off topic",
        "Say in a few words what each paragraph is about, then cut or connect any sentence that "
        "is about something else.",
        "Hide a stray sentence in a good paragraph, and have the class find it and say why.",
    ),
    "non_sequitur": KindWords(
        "Does not follow",
        "After each reason or example, ask “how does this prove my point?” and write the answer "
        "down.",
        "Give a claim and three reasons, and have the class say which really support it.",
    ),
    "contradiction": KindWords(
        "Contradiction",
        "Write your position in one sentence, and check each paragraph against it. If you bring "
        "in the other side, say so.",
        "Practise signalling the other side: “Some people say…, but…”.",
    ),
    "repetition": KindWords(
        "Repetition",
        "Where you say something twice, keep the better sentence and use the room for a new "
        "detail or example.",
        "Have the class replace a repeated sentence with an example or a consequence.",
    ),
    "unclear_pronoun": KindWords(
        "Unclear pronoun",
        "Circle each he, she, it, they and this. If your reader could ask “who?” or “what?”, "
        "use the name instead.",
        "Have pairs draw an arrow from each pronoun to its noun in each other's texts.",
    ),
    "unintroduced_reference": KindWords(
        "Not yet introduced",
        "The first time that you mention a person or thing, tell your reader who or what it is.",
        "Have a partner underline all that a stranger to the story would not know.",
    ),
    "faulty_transition": KindWords(
        "Faulty transition",
        "Check that each linking word says what you mean: “however” for a contrast, “so” for a "
        "result, “also” for one more point.",
        "Blank out a paragraph's linking words, and have the class choose them and say why.",
    ),
    "misplaced_sentence": KindWords(
        "Misplaced sentence",
        "Keep the sentences about one point together, and finish that point before the next.",
        "Cut a paragraph into sentences, and have groups put it in order and name their clues.",
    ),
    "cut_off": KindWords(
        "Cut off",
        "Finish your last thought, then end with a sentence that returns to your main idea.",
        "Have the class plan the last sentence first, and keep five minutes to write it.",
    ),
    "off_prompt": KindWords(
        "Off the prompt",
        "Read the question again, and make the first sentence of each paragraph help to answer it.",
        "Have the class underline the prompt's key words and turn them into a first sentence.",
    ),
    WEAKEST_LINK: KindWords(
        "Weakest link",
        "Read each sentence with the one before it, and check that your reader can see how the "
        "two connect.",
    ),
    MOVE: KindWords(
        "Try a move",
        "Read your text with the marked sentence in its new place, and keep the order that is "
        "clearer.",
    ),
    TEACHER: KindWords("Teacher's note", "Work through your teacher's notes."),
}


class Verdict(NamedTuple):
    """level: The band's place, from 0 for the highest; None without a score."""

    name: str
    meaning: str
    level: int | None


def verdict(score: float | None, status: str) -> Verdict:
    if score is None:
        return Verdict("Not scored", STATUSES.get(status, status), None)
    band = band_of(score)
    return Verdict(band.name, band.explanation, BANDS.index(band))


def lack(review: Review) -> str:
    """Why a text that was read has no score, in a word or two."""
    if not review.text.strip():
        return "no text"
    return "too short" if review.status == TOO_SHORT else "not English prose"


def band_ranges() -> list[str]:
    """Each band's scores as they are shown, so that no score stands in two."""
    highest = [1.0, *(band.lowest - 0.01 for band in BANDS[:-1])]
    return [f"{band.lowest:.2f}–{top:.2f}" for band, top in zip(BANDS, highest, strict=True)]


def shown(score: float | None) -> str:
    return "–" if score is None else f"{score:.2f}"


def change(before: float | None, after: float | None) -> str:
    """The difference between two scores as they are shown, with its sign."""
    if before is None or after is None:
        return ""
    return f"{round(after, 2) - round(before, 2):+.2f}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def score_line(review: Review) -> str:
    """A text's scores in one sentence; empty if it has none."""
    if review.score is None:
        return ""
    name, _, level = verdict(review.score, review.status)
    parts = [f"Coherence {shown(review.score)} ({name.lower()}, {band_ranges()[level or 0]})"]
    for key in ("language", "relevance"):
        if (value := getattr(review, key)) is not None:
            parts.append(f"{key} {shown(value)}")
    return f"{', '.join(parts)}, each from 0 to 1."


def coverage_note(review: Review) -> str:
    """A warning if much of the text was not scored."""
    if not review.is_scored or review.coverage is None or review.coverage >= LOW_COVERAGE:
        return ""
    return (
        f"Only {review.coverage:.0%} of the words were scored: headings, tables, code, notes and "
        "sources are left out."
    )


def feedback_for(review: Review) -> str:
    return f"Feedback for {review.name}" if review.name else "Feedback"


def weakest_link_reason(sentence: int, connective: str = "") -> str:
    """connective: The linking words that the sentence opens with, if any."""
    if sentence == 0:
        return "Does this opening tell your reader what the text is about? If not, say so here."
    if connective:
        return (
            f'This may be where a reader has to work hardest. Is "{connective}" the right link to '
            "what comes before? If a step is missing, add it."
        )
    return (
        "This may be where a reader has to work hardest. How does it follow from what comes "
        "before? Add a few words that show the link."
    )


def move_reason(position: int, is_later: bool) -> str:
    place = "after" if is_later else "before"
    return f"Would this sentence read better {place} sentence {position + 1}? Try it there."
