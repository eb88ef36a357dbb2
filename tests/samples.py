"""Texts and helpers that many tests share."""

import csv
from pathlib import Path

import numpy as np

from spacy_coherence.entities.discourse import Discourse, ParsedSentence
from spacy_coherence.entities.grid import read_grid
from spacy_coherence.syntax.treebank import read_documents

ROOT = Path(__file__).parent.parent
ASSETS = ROOT / "assets"
GARDEN, PHONES, FERRY = (
    (ASSETS / "essays" / f"{name}.txt").read_text("utf8") for name in ("garden", "phones", "ferry")
)
with (ASSETS / "rated.csv").open(encoding="utf8", newline="") as file:
    PARAGRAPHS = [row["text"] for row in csv.DictReader(file)]
GOOD = [FERRY.strip(), *PARAGRAPHS[:6]]
KITE = "Ida bought a kite. The kite tore. She mended it."


def sentences(doc):
    return [span.text for span in doc.spans["coherence_sents"]]


def issues(doc, kind=None):
    return [span for span in doc.spans["coherence_issues"] if kind in (None, span.label_)]


def results(doc):
    """Everything that the pipeline says of a Doc, but for where its words stand."""
    spans = doc.spans["coherence_sents"]
    return {
        "score": doc._.coherence_score,
        "status": doc._.coherence_status,
        "scores": doc._.coherence_scores,
        "raw": doc._.coherence_raw_scores,
        "grid": str(doc._.entity_grid),
        "trees": [str(span._.parse_tree) for span in spans],
        "sentence scores": [span._.coherence_score for span in spans],
        "issues": [(span.label_, span._.coherence_reason) for span in issues(doc)],
    }


def from_trees(text, **options):
    return Discourse.of(map(ParsedSentence.of, read_documents(text)[0]), **options)


def from_grid(text):
    return Discourse(read_grid(text))


def random_network(cls, texts, vectors, **settings):
    """A small untrained network, none of whose weights is zero."""
    small = {"vectors": vectors, "size": 8, "hidden": 6, "filters": 5, "embedding": 4}
    model = cls.untrained(
        texts, **{k: v for k, v in small.items() if k in cls.Settings.model_fields} | settings
    )
    rng = np.random.default_rng(0)
    return model.changed(
        {
            name: array + rng.normal(0, 0.1, array.shape).astype(np.float32)
            for name, array in model.learned.items()
        }
    )
