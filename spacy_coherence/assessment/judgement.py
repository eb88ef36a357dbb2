"""The reader's verdict and the plain checks, put together for one text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..entities.discourse import ParsedSentence
from .bands import BANDS, band_of
from .copies import copies
from .denials import denials
from .loops import Page
from .marks import mark, reader_marks
from .ordinals import out_of_turn
from .outline import outline
from .reader.calibration import Calibration, Verdict
from .references import unintroduced_references
from .repetition import find_repeats
from .results import Assessment, Issue
from .run_ons import run_ons
from .writing import Writing

_UNINTRODUCED = "unintroduced_reference"
# The confidence of a mark that rests on the rule for such references alone
_RULE = 0.5


def _with_references(
    marks: Sequence[Issue], writing: Writing, sentences: Sequence[ParsedSentence]
) -> list[Issue]:
    """The reader tends to blame the sentence after, where the thing is at last introduced."""
    found = dict(unintroduced_references(sentences))
    late = {k + 1 for k in found}
    return [
        *(mark(writing, k, _UNINTRODUCED, _RULE, words=words) for k, words in found.items()),
        *(own for own in marks if own.kind != _UNINTRODUCED or own.sentence not in late),
    ]


def judged(
    assessment: Assessment,
    writing: Writing,
    sentences: Sequence[ParsedSentence],
    verdict: Verdict,
    calibration: Calibration,
    thresholds: Mapping[str, float],
) -> Assessment:
    """The assessment of a text's order models, with all that rests on the reader added."""
    # A song repeats its refrain on purpose.
    excused = "repetition" if Page(writing.raw, writing.blocks).is_verse else None
    plain = [*copies(writing, find_repeats(sentences)), *denials(writing)]
    copied = {issue.sentence: issue for issue in plain if issue.kind != excused}
    doubts = np.array(
        [copied[k].confidence if k in copied else own for k, own in enumerate(verdict.doubts)]
    )
    marks = list(reader_marks(writing, sentences, verdict, calibration.thresholds))
    # A sentence gets one mark: the first of these.
    chosen = dict(copied)
    for issue in (*out_of_turn(writing), *_with_references(marks, writing, sentences)):
        if issue.kind != excused:
            chosen.setdefault(issue.sentence, issue)
    issues = list(chosen.values())
    # A run-on is a fault of punctuation, and so no cause of a low score.
    has_cause = bool(issues)
    issues += run_ons(writing, sentences, thresholds["run_on"])

    score = verdict.coherence * (1 - len(copied) / len(writing))
    needs_cause = not has_cause and band_of(score) != BANDS[0]
    return replace(
        assessment,
        score=score,
        language=verdict.language,
        sentence_scores=(1 - doubts).tolist(),
        issues=issues,
        outline=outline(writing, verdict),
        weakest_link=int(doubts.argmax()) if needs_cause else None,
    )
