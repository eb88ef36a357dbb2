"""Prints the table of docs/choosing.md: `python -m benchmarks.choice CORPORA WORK`."""

from pathlib import Path

import numpy as np
import typer

from scripts import rated_sets
from spacy_coherence.assessment.assessor import bundled_order_assessor
from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.models.base import Model
from spacy_coherence.models.calibration import stretches
from spacy_coherence.models.registry import MODEL_NAMES, is_bundled, load_model
from spacy_coherence.tasks import discrimination
from spacy_coherence.tasks.agreement import agreement

from . import data
from .lab import Lab

_ESSAYS = 400
_SENTENCE_NETWORKS = ("window-net", "transmodel", "unified-neural")
_EVERY = 20  # The models of words and topics learn from this share of the prose.


def _model(lab: Lab, name: str) -> Model:
    if is_bundled(name):
        return load_model(name)
    if name.endswith("grid-cnn"):
        return lab.on_wsj_grids(name)
    if name in _SENTENCE_NETWORKS:
        return lab.on_prose(name)
    settings = {"objective": "logistic"} if name == "mixture" else {}
    return lab.trained("some prose", name, lambda: data.openings(lab.corpora)[::_EVERY], **settings)


def _score(model: Model, text: Discourse) -> float | None:
    """What the component's score for this model rises with."""
    if len(text) < 2:
        return None
    return bundled_order_assessor().with_models({"it": model}).order_shares(stretches(text))[0][0]


def main(corpora: Path, work: Path) -> None:
    lab, news = Lab(corpora, work), data.wsj_sample(corpora)
    rated = [
        rated_sets.summeval(corpora),
        rated_sets.cohesentia(corpora),
        rated_sets.ellipse(corpora)[:_ESSAYS],
    ]
    texts = [data.read([row.text for row in rows]) for rows in rated]
    print("| Model | Shuffles | SummEval | CoheSentia | ELLIPSE |\n|---|---|---|---|---|")
    for name in MODEL_NAMES:
        model = _model(lab, name)
        contests = (
            discrimination.discriminate(model, text, discrimination.random_orders(text))
            for text in news
        )
        cells = [
            f"`{name}`",
            f"{100 * discrimination.summarise(contests)['accuracy']:.0f}",
        ]
        for rows, some in zip(rated, texts, strict=True):
            groups = [row.group for row in rows] if rows is rated[0] else None
            scores = {"it": [_score(model, text.select(range(len(text)))) for text in some]}
            found = agreement(
                scores, [row.rating for row in rows], np.ones(len(rows), int).tolist(), groups, 1
            )["scores"]["it"]
            cells.append(f"{found['within_groups' if groups else 'overall']['spearman']:z.2f}")
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
