"""What a score means in words: the scale of the labelling guide."""

from typing import NamedTuple

SHOWN_PLACES = 2


class Band(NamedTuple):
    lowest: float
    name: str
    explanation: str


BANDS = (
    Band(0.9, "Clear throughout", "One line of thought, with little or nothing to mend."),
    Band(0.7, "Easy to follow", "The thread holds, with a small lapse here and there."),
    Band(0.5, "Followable with effort", "Several lapses, or points not tied together."),
    Band(0.25, "Hard to follow", "The thread breaks often."),
    Band(0.0, "No thread", "The sentences do not add up to a line of thought."),
)


def band_of(score: float) -> Band:
    """By the score as it is shown, so that two texts with the same figure share a band."""
    return next(band for band in BANDS if round(score, SHOWN_PLACES) >= band.lowest)
