"""The score, the marks and the outline against model-labelled essays and model-written texts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span

from scripts.weights.judged import natural_records, typed, typed_text, written_records
from spacy_coherence.assessment.bands import band_of
from spacy_coherence.assessment.marks import SURE
from spacy_coherence.pipeline import state
from spacy_coherence.training.reader import faults, texts

from .study import Figures, Record, Study, rho, share

_REVERSED_ESSAYS, _EDITS = 100, 200


class _Mark(NamedTuple):
    kind: str
    confidence: float
    labelled: set[str]


def _overlapped(record: Record, span: Span) -> int:
    """The labelled sentence that has most of a span's characters."""
    shared = [min(b, span.end_char) - max(a, span.start_char) for a, b in record["sentences"]]
    return int(np.argmax(shared))


def _marks(study: Study, record: Record) -> Iterator[_Mark]:
    labelled = record["faults"] + record.get("second", {}).get("faults", [])
    for span in study.doc(record["text"]).spans[state.ISSUES]:
        if span.label_ != "run_on":
            k = _overlapped(record, span)
            kinds = {fault["kind"] for fault in labelled if fault["sentence"] == k}
            yield _Mark(span.label_, span._.coherence_confidence, kinds)


def _precision(marks: Sequence[_Mark]) -> Figures:
    return {
        "marks": len(marks),
        "confirmed": share(bool(mark.labelled) for mark in marks),
        "right kind": share(mark.kind in mark.labelled for mark in marks),
    }


def _mark_figures(study: Study, records: Sequence[Record]) -> Figures:
    found = [mark for record in records for mark in _marks(study, record)]
    groups = defaultdict(list)
    for mark in found:
        groups[mark.kind].append(mark)
        groups["statements" if mark.confidence >= SURE else "questions"].append(mark)
    return {
        "essays": len(records),
        "an essay": len(found) / len(records),
        "mean confidence": share(mark.confidence for mark in found),
        **_precision(found),
        **{name: _precision(own) for name, own in sorted(groups.items())},
    }


def marks(study: Study) -> Figures:
    records = study.development("ellipse")
    claims = [
        [_overlapped(record, span) for span in outline if span.label_ == "claim"]
        == [record["main"]]
        for record in records
        if record["main"] is not None
        for outline in [study.doc(record["text"]).spans[state.OUTLINE]]
    ]
    scores = study.scores(record["text"] for record in records).tolist()
    return {
        "labelled twice": _mark_figures(study, [r for r in records if "second" in r]),
        "labelled once": _mark_figures(study, [r for r in records if "second" not in r]),
        "claim": share(claims),
        "score against the labels": rho(scores, [record["coherence"] for record in records]),
    }


def grammar(study: Study) -> Figures:
    """What correcting the language adds, and whether it counts for more than making sense."""
    proofread = [record for record in study.development("ellipse") if "proofread" in record]
    before, after = (study.scores(r[key] for r in proofread) for key in ("text", "proofread"))
    triples = study.development("triples")
    good, learner, incoherent = (
        study.scores(triple[key] for triple in triples) for key in ("good", "learner", "incoherent")
    )
    return {
        "proofreading adds": (after - before).mean(),
        "good over incoherent": int((good > incoherent).sum()),
        "learner over incoherent": int((learner > incoherent).sum()),
        "means": [good.mean(), learner.mean(), incoherent.mean()],
    }


def damage(study: Study) -> Figures:
    """Essays with their paragraphs reversed, and held-out texts with one faulty edit."""
    essays = [texts.text_of(record) for record in study.development("ellipse")]
    parted = [(text, faults.paragraphs_of(text.lines)) for text in essays]
    reversals = [
        (text, text.with_lines([line for part in reversed(parts) for line in part]))
        for text, parts in parted
        if len(parts) > 1
    ][:_REVERSED_ESSAYS]
    records = natural_records(study.corpora) + written_records(study.corpora)
    held_out = [texts.text_of(record) for record in records if record["split"] == "dev"]
    edits = [(text, edit) for text in held_out for edit in text.edits if edit.line.kind]
    chosen = np.random.default_rng(0).permutation(len(edits))[:_EDITS]
    edited = [(edits[k][0], faults.edited(edits[k][0], [edits[k][1]])) for k in chosen]
    figures = {}
    for name, pairs in (("paragraphs reversed", reversals), ("a faulty edit", edited)):
        before, after = (study.scores(typed(pair[k].passage) for pair in pairs) for k in (0, 1))
        figures[name] = {
            "texts": len(pairs),
            "lowered": share(after < before),
            "median change": np.median(after - before),
        }
    return figures


def bands(study: Study) -> Figures:
    """On the natural texts that the score was calibrated on."""
    records = [record for record in natural_records(study.corpora) if record["split"] == "dev"]
    scores = study.scores(map(typed_text, records))
    ratings = np.array([texts.text_of(record).coherence for record in records])
    is_scored = scores > 0
    scores, ratings = scores[is_scored], ratings[is_scored]
    return {
        "texts": len(scores),
        "spearman": rho(scores.tolist(), ratings.tolist()),
        "mean error": np.abs(scores - ratings).mean(),
        "same band": share(band_of(a) == band_of(b) for a, b in zip(scores, ratings, strict=True)),
    }
