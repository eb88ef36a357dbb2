"""What `filter` keeps and drops, and how that changes with each of its thresholds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from spacy_coherence.assessment.endings import open_ending
from spacy_coherence.assessment.results import Assessment
from spacy_coherence.assessment.screening import MIN_SCORE, MOST_RISKS, rejection_on_reading
from spacy_coherence.batch.filtering import on_sight
from spacy_coherence.batch.running import Setup, blank_pipeline, scored_docs
from spacy_coherence.formats.records import Record
from spacy_coherence.pipeline import state
from spacy_coherence.syntax.layout import find_blocks

from ..speed.bench import Table
from . import texts

_MIN_SCORES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
_RISKS = {
    "cut_off": (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
    "repetition": (0.05, 0.1, 0.15, 0.25, 0.4),
    "contradiction": (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5),
}
_MARK_CHANCES = (0.5, 0.6, 0.7, 0.8, 0.9)
_POOR_RATING = 50


class _Case(NamedTuple):
    """seen: The reason that a cheap check gave. assessment: Made only where none did."""

    text: str
    seen: str | None
    assessment: Assessment | None

    def reason(self, min_score: float = MIN_SCORE, **risks: float) -> str | None:
        if self.assessment is None:
            return self.seen
        rejection = rejection_on_reading(self.text, self.assessment, min_score, MOST_RISKS | risks)
        return rejection.reason if rejection else None


def _assessed(record: Record) -> Assessment:
    [doc] = scored_docs(Setup(), [record])
    if not isinstance(doc, Doc):
        raise doc
    return state.assessment_of(doc)


def _case(record: Record) -> _Case:
    seen = on_sight(blank_pipeline(), record)
    return _Case(record.text or "", seen and seen.reason, None if seen else _assessed(record))


def _dropped(cases: Sequence[_Case], **thresholds: float) -> str:
    return f"{np.mean([case.reason(**thresholds) is not None for case in cases]):.1%}"


def decisions(corpora: Path) -> Table:
    rng, good = np.random.default_rng(0), texts.answers(corpora, texts.GOOD_RATING)
    sets = {
        "Good answers": good,
        "Structured answers": texts.structured(),
        "Looped": list(texts.looped(good, rng)),
        "Reworded": texts.reworded(),
        "Cut short": list(texts.cut_short(good, rng)),
        "Contradicted": list(texts.contradictions(corpora)),
        "Poor answers": texts.answers(corpora, most=_POOR_RATING),
    }
    cases = {name: list(map(_case, records)) for name, records in sets.items()}
    yield ["Texts", "Number", "Dropped", "Without a model", "Reasons"]
    for name, own in cases.items():
        reasons = Counter(filter(None, (case.reason() for case in own)))
        on_sight_share = np.mean([case.seen is not None for case in own])
        listed = ", ".join(f"{reason} {count}" for reason, count in reasons.most_common())
        yield [name, str(len(own)), _dropped(own), f"{on_sight_share:.0%}", listed]
    for setting, values in {"min_score": _MIN_SCORES, **_RISKS}.items():
        yield []
        yield [f"Dropped, by {setting}", *cases]
        for value in values:
            yield [f"{value:g}", *(_dropped(own, **{setting: value}) for own in cases.values())]
    yield []
    yield ["Sound texts that are dropped", "Reason", "Ending"]
    for name in ("Good answers", "Structured answers"):
        for record, case in zip(sets[name], cases[name], strict=True):
            if reason := case.reason():
                yield [record.id, reason, repr(case.text[-50:])]
    yield []
    yield ["Chance that earns a cut_off mark", "Cuts that the words leave open, marked"]
    risks = [c.assessment.risks.get("cut_off", 0) for c in cases["Cut short"] if c.assessment]
    for chance in _MARK_CHANCES:
        yield [f"{chance:g}", f"{np.mean(np.array(risks) >= chance):.1%}"]


def essay_endings(corpora: Path) -> Table:
    """Only the essays with an open ending can be marked. Some of those really are cut off."""
    essays = texts.ellipse(corpora)
    found = [
        (essay.text, _assessed(replace(essay, prompt=None)))
        for essay in essays
        if essay.text and open_ending(essay.text, find_blocks(essay.text))
    ]
    marked = [text for text, own in found if any(i.kind == "cut_off" for i in own.issues)]
    risks = np.array([own.risks.get("cut_off", 0) for _, own in found])
    yield [f"Of {len(essays):,} ELLIPSE essays", "Share"]
    yield ["Open ending", f"{len(found) / len(essays):.1%}"]
    yield ["Marked cut_off", f"{len(marked) / len(essays):.1%}"]
    for chance in _MARK_CHANCES:
        yield [
            f"Marked from a chance of {chance:g}",
            f"{(risks >= chance).sum() / len(essays):.1%}",
        ]
    yield []
    yield ["Endings that are marked"]
    yield from ([repr(text.strip()[-70:])] for text in marked)
