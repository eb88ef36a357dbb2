"""What scores, statuses and kinds of issue mean, in words for a student."""

from ..assessment.results import NOT_ENGLISH_PROSE, TOO_SHORT

# The lowest score of each band; docs/scores.md gives the reference texts behind them.
BANDS = (
    (0.7, "Connected", "The sentences follow from each other about as well as in edited prose."),
    (0.45, "Mostly connected", "The thread can be followed, with some effort in places."),
    (0.2, "Loosely connected", "A reader will often have to guess how the sentences fit together."),
    (
        0.0,
        "Disconnected",
        "The thread is hard to follow, as in unrelated or unpunctuated sentences.",
    ),
)
STATUSES = {
    TOO_SHORT: "There is too little to score: coherence needs at least two sentences.",
    NOT_ENGLISH_PROSE: "This does not look like English prose, so it has no score.",
}
KINDS = {
    "topic_jump": "Topic jump",
    "misplaced_sentence": "Misplaced sentence",
    "unclear_pronoun": "Unclear pronoun",
    "unintroduced_reference": "Not yet introduced",
    "repetition": "Repetition",
    "off_topic": "Off topic",
    "faulty_transition": "Faulty transition",
    "run_on": "Run-on sentence",
}


def meaning(score: float | None, status: str) -> tuple[str, str]:
    """A short name for the score, and a sentence about it."""
    if score is None:
        return "Not scored", STATUSES.get(status, status)
    return next((name, sentence) for lowest, name, sentence in BANDS if score >= lowest)
