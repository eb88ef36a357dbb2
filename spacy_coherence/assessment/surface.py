"""The faults that show on the raw text, inside its scored sentences or not."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..models.linear import sigmoid
from ..syntax.blocks import Block
from .endings import Ending, cut_off, open_ending
from .leaks import leaked_tokens
from .loops import Loop, Page, find_loops, loop_issue, sinking
from .reader.calibration import Verdict
from .reader.outputs import KINDS
from .results import Assessment, Issue
from .writing import Writing

_RESTATEMENTS = 3


class Surface(NamedTuple):
    """What is found without any model."""

    loops: Sequence[Loop]
    leaks: Sequence[Issue]
    ending: Ending | None

    @classmethod
    def of(cls, text: str, blocks: Sequence[Block]) -> "Surface":
        leaks = list(leaked_tokens(text, blocks))
        is_ended = leaks and leaks[-1].end == len(text.rstrip())
        return cls(find_loops(text, blocks), leaks, None if is_ended else open_ending(text, blocks))


def _sentence_at(writing: Writing, start: int, end: int) -> int | None:
    """The first scored sentence that has any of these characters."""
    k = bisect_right(writing.ends, start, key=lambda ends: ends[-1])
    return k if k < len(writing) and writing.starts[k][0] < end else None


def _placed(writing: Writing, issue: Issue) -> Issue:
    return issue._replace(sentence=_sentence_at(writing, issue.start, issue.end))


def _loop_issues(writing: Writing, loops: Sequence[Loop], marks: Sequence[Issue]) -> list[Issue]:
    """A loop of whole sentences has had each copy marked already."""
    copies = sorted(mark.end for mark in marks if mark.kind == "repetition")
    issues = []
    for loop in loops:
        marked = bisect_right(copies, loop.end + 1) - bisect_left(copies, loop.start + 1)
        if 2 * marked < loop.times:
            issue = _placed(writing, loop_issue(writing.raw, loop))
            source = _sentence_at(writing, loop.first, loop.start)
            issues.append(issue._replace(related=None if source == issue.sentence else source))
    return issues


def _ending_issue(writing: Writing, ending: Ending, verdict: Verdict | None) -> Issue:
    """It covers the unfinished sentence, if that was scored."""
    issue = cut_off(writing.raw, ending, verdict)
    last = len(writing) - 1
    if last < 0 or any(map(str.isalnum, writing.text[writing.ends[last][-1] :])):
        return issue
    is_apart = "\n" in writing.text[writing.ends[last][-1] : ending.end]
    return issue if is_apart else issue._replace(sentence=last, start=writing.starts[last][0])


def _contradiction(writing: Writing, verdict: Verdict, marks: Sequence[Issue]) -> float:
    """Items are often opposed on purpose, as pros and cons are, so only a marked one counts.

    One contradiction spoils an otherwise sound answer, so the rest of the text excuses nothing.
    """
    chances = sigmoid(verdict.own_odds) * verdict.kinds[:, KINDS.index("contradiction")]
    chances[np.array(writing.layout.items)] = 0
    for mark in marks:
        if mark.kind == "contradiction":
            chances[mark.sentence] = mark.confidence
    is_open = np.array([words[-1] not in ".!?" for words in writing.words])
    return float(chances[~(is_open & writing.layout.items)].max(initial=0))


def _restating(writing: Writing, verdict: Verdict) -> float:
    """A loop in ever new words shows as sentence after sentence that the reader doubts."""
    if len(writing) <= _RESTATEMENTS or Page(writing.raw, writing.blocks).is_verse:
        return 0.0
    chances = verdict.doubts * verdict.kinds[:, KINDS.index("repetition")]
    chances[np.array(writing.layout.items)] = 0
    return float(np.convolve(chances, np.ones(_RESTATEMENTS), "valid").max() / _RESTATEMENTS)


def with_surface(
    assessment: Assessment,
    writing: Writing,
    surface: Surface,
    verdict: Verdict | None,
    least_cut_off: float,
) -> Assessment:
    """verdict: The reader's, if it read the text. least_cut_off: The chance that earns a mark."""
    marks, risks = list(assessment.issues), {}
    if verdict and assessment.score is not None:
        risks["contradiction"] = _contradiction(writing, verdict, marks)
        risks["repetition"] = _restating(writing, verdict)
    found = _loop_issues(writing, surface.loops, marks)
    found += [_placed(writing, leak) for leak in surface.leaks]
    # A loop runs on until it is cut off, and the loop is the fault.
    ends_in_loop = surface.ending and any(loop.end > surface.ending.start for loop in surface.loops)
    if surface.ending and not ends_in_loop:
        cut = _ending_issue(writing, surface.ending, verdict)
        risks["cut_off"] = cut.confidence
        if cut.confidence >= least_cut_off:
            found.append(cut)
            marks = [mark for mark in marks if mark.sentence != cut.sentence or mark.split]
    score = assessment.score
    return replace(
        assessment,
        score=score and score * sinking(writing.raw, surface.loops),
        issues=[*marks, *found],
        weakest_link=None if found else assessment.weakest_link,
        risks=risks,
    )
