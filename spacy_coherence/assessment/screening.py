"""Whether a generated text is worth keeping, and if not, why."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..syntax.blocks import Block
from ..syntax.words import is_word
from .endings import Evidence, cut_off
from .language import is_only_data, may_be_english_prose
from .loops import loop_issue
from .relevance.judge import OFF_PROMPT
from .results import NOT_ENGLISH_PROSE, Assessment
from .surface import Surface

EMPTY, LOW_SCORE = "empty", "low_score"
# These were chosen on development data, by benchmarks.generated. A corpus can spare a
# doubtful text, so the risks count from well under the chance that earns a mark.
MIN_SCORE = 0.5
MOST_RISKS = {"cut_off": 0.02, "repetition": 0.25, "contradiction": 0.2}
# "42" is no prose, but it may be the whole answer to a question.
_BARE_ANSWER_WORDS = 3
_RISK_DETAILS = {
    "cut_off": "The text may stop in the middle of a sentence.",
    "repetition": "The text seems to make one point again and again.",
    "contradiction": "The text may contradict itself.",
}


class Rejection(NamedTuple):
    """reason: A kind of issue, a status, `empty` or `low_score`. detail: The same in words."""

    reason: str
    detail: str


_NOT_PROSE = Rejection(NOT_ENGLISH_PROSE, "The text is not English prose.")


def _is_bare_answer(text: str) -> bool:
    words = text.split(None, _BARE_ANSWER_WORDS)
    return len(words) <= _BARE_ANSWER_WORDS and text.isascii() and "\n" not in text.strip()


def rejection_on_sight(
    text: str, blocks: Sequence[Block], tokens: Sequence[str], has_prompt: bool
) -> Rejection | None:
    """The checks that need no model. tokens: Those of the sentences that would be scored."""
    surface = Surface.of(text, blocks)
    if surface.loops:
        return Rejection("repetition", loop_issue(text, surface.loops[0]).reason)
    if not is_word(text):
        return Rejection(EMPTY, "The text has no words.")
    if surface.leaks:
        return Rejection("cut_off", surface.leaks[0].reason)
    if not (has_prompt and _is_bare_answer(text)):
        is_data = is_only_data(blocks, tokens)
        if is_data or not may_be_english_prose(tokens or text.split()):
            return _NOT_PROSE
    if surface.ending and surface.ending.evidence in (Evidence.PLAIN, Evidence.COMMA):
        return Rejection("cut_off", cut_off(text, surface.ending, None).reason)
    return None


def rejection_on_reading(
    text: str,
    assessment: Assessment,
    min_score: float,
    most_risks: Mapping[str, float] = MOST_RISKS,
) -> Rejection | None:
    """For a text that has passed on sight."""
    if assessment.status == NOT_ENGLISH_PROSE and not _is_bare_answer(text):
        return _NOT_PROSE
    reasons = {issue.kind: issue.reason for issue in reversed(assessment.issues)}
    for kind, most in most_risks.items():
        if assessment.risks.get(kind, 0) >= most:
            return Rejection(kind, reasons.get(kind, _RISK_DETAILS[kind]))
    if OFF_PROMPT in reasons:
        return Rejection(OFF_PROMPT, reasons[OFF_PROMPT])
    if assessment.score is not None and assessment.score < min_score:
        return Rejection(LOW_SCORE, f"The text scores {assessment.score:.3f}, under {min_score:g}.")
    return None
