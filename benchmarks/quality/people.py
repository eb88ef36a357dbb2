"""Agreement with people's ratings."""

import csv

import numpy as np
from sklearn.metrics import roc_auc_score

from scripts import rated_sets
from scripts.rated_sets import Rated
from spacy_coherence.assessment.rater import cross_validate, read_essay
from spacy_coherence.pipeline import state
from spacy_coherence.tasks.agreement import agreement, with_median

from .. import data
from ..peers import peer_scores
from .study import Figures, Study, rho

_RESAMPLES = 300
_LEVELS = ((1, 2), (2.5, 3), (3.5, 4), (4.5, 5))


def _generated(study: Study) -> dict[str, list[Rated]]:
    stories = {
        name: [Rated(r["text"], r["rating"], r["group"]) for r in study.development(file)]
        for name, file in (("hanna", "hanna"), ("openmeva", "openmeva_roc"))
    }
    return {
        "summeval": rated_sets.summeval(study.corpora),
        "cohesentia": rated_sets.cohesentia(study.corpora),
        **stories,
    }


def _agreement(name: str, rows: list[Rated], columns: dict, resamples: int) -> Figures:
    """SummEval's figures are also given as the means within its articles."""
    groups = [row.group for row in rows] if name == "summeval" else None
    lengths = [len(row.text.split()) for row in rows]
    found = agreement(columns, [row.rating for row in rows], lengths, groups, resamples)["scores"]
    return {
        f"{column}, {part}": {key: value for key, value in figures.items() if "spearman" in key}
        for column, parts in found.items()
        for part, figures in parts.items()
        if part in ("overall", "within_groups")
    }


def _our_agreement(study: Study, name: str, rows: list[Rated]) -> Figures:
    scores = [doc._.coherence_score for doc in study.docs(row.text for row in rows)]
    return _agreement(name, rows, {"score": scores}, _RESAMPLES)


def generated(study: Study) -> Figures:
    return {name: _our_agreement(study, name, rows) for name, rows in _generated(study).items()}


def peers(study: Study) -> Figures:
    return {
        name: _agreement(name, rows, peer_scores([row.text for row in rows], study.work), 1)
        for name, rows in (_generated(study) | {"ellipse": study.ellipse}).items()
    }


def marked_sentences(study: Study) -> Figures:
    """AUROC among CoheSentia's sentences at one position, split as its annotators saw them."""
    rows = []
    for story in rated_sets.cohesentia(study.corpora):
        words = [
            [token.text for token in study.nlp.make_doc(sentence) if not token.is_space] or ["."]
            for sentence in story.sentences
        ]
        doc = study.nlp(data.doc_of(study.nlp, words))
        spans = doc.spans[state.SENTENCES]
        if len(spans) == len(words):
            scores = with_median([span._.coherence_score for span in spans])
            rows += [(k, mark, -scores[k], len(words[k])) for k, mark in enumerate(story.marks)]
    table = np.array(rows)
    by_position = [table[table[:, 0] == k] for k in np.unique(table[:, 0])]
    parts = [part for part in by_position if np.ptp(part[:, 1])]
    pairs = [part[:, 1].sum() * (1 - part[:, 1]).sum() for part in parts]
    return {
        name: np.average([roc_auc_score(p[:, 1], p[:, column]) for p in parts], weights=pairs)
        for name, column in (("score", 2), ("length", 3))
    }


def learners(study: Study) -> Figures:
    rows = study.ellipse
    docs, scores = study.docs(row.text for row in rows), study.scores(row.text for row in rows)
    with (study.corpora / "ellipse" / "essays.csv").open(encoding="utf8", newline="") as file:
        grammar = [float(row["Grammar"]) for row in csv.DictReader(file)]
    figures = _our_agreement(study, "ellipse", rows) | {
        "standard deviation": scores.std(),
        "score against grammar": rho(scores.tolist(), grammar),
        "language against grammar": rho([doc._.coherence_language for doc in docs], grammar),
    }
    for low, high in _LEVELS:
        level = scores[[low <= row.rating <= high for row in rows]]
        figures[f"rated {low} to {high}"] = [len(level), *np.percentile(level, [25, 50, 75])]
    return figures


def rater(study: Study) -> Figures:
    pairs = zip(study.ellipse, study.docs(row.text for row in study.ellipse), strict=True)
    scored = [(row, doc) for row, doc in pairs if doc._.coherence_score is not None]
    essays = [
        read_essay(
            study.assessor,
            discourse := state.discourse_of(doc),
            state.writing_of(doc, discourse),
            state.assessment_of(doc),
        )
        for _, doc in scored
    ]
    ratings = np.array([row.rating for row, _ in scored])
    return {"essays": len(essays), **cross_validate(essays, ratings)}
