"""The reader's verdict and the plain checks, put together for one text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..entities.discourse import ParsedSentence
from .bands import BANDS, band_of
from .copies import copies
from .denials import denials
from .loops import Page
from .marks import reader_marks
from .ordinals import out_of_turn
from .outline import outline
from .reader.calibration import Calibration, Verdict
from .repetition import find_repeats
from .results import Assessment
from .run_ons import find_stops, run_ons
from .writing import Writing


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
    marks = reader_marks(writing, sentences, verdict, calibration.thresholds)
    issues = [*copied.values(), *out_of_turn(writing)]
    marked = {issue.sentence for issue in issues}
    issues += [mark for mark in marks if mark.sentence not in marked and mark.kind != excused]
    # A run-on is a fault of punctuation, and so no cause of a low score.
    has_cause = bool(issues)
    issues += run_ons(writing, find_stops(sentences), thresholds["run_on"])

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
