"""The corpora and the scored texts that the parts share."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
from scipy.stats import spearmanr
from spacy.tokens import Doc

from scripts import rated_sets
from spacy_coherence.assessment.assessor import Assessor
from spacy_coherence.tasks.agreement import with_median

Figures = dict[str, Any]
Record = dict[str, Any]


def share(flags: Iterable[Any]) -> float:
    return float(np.mean(list(flags)))


def rho(scores: Sequence[float | None], ratings: Sequence[float]) -> float:
    return float(spearmanr(with_median(scores), ratings).statistic)


class Study:
    def __init__(self, corpora: Path, work: Path, reader: str) -> None:
        self.corpora, self.work = corpora, work
        self.nlp = spacy.blank("en")
        pipe: Any = self.nlp.add_pipe("coherence", config={"reader": reader})
        self.assessor: Assessor = pipe.assessor
        self.doc = cache(self.nlp)

    def docs(self, texts: Iterable[str]) -> list[Doc]:
        return list(map(self.doc, texts))

    def scores(self, texts: Iterable[str]) -> np.ndarray:
        """A text without a score counts as 0."""
        return np.array([doc._.coherence_score or 0.0 for doc in self.docs(texts)])

    def development(self, name: str) -> list[Record]:
        return list(srsly.read_jsonl(self.corpora / "judged_dev" / f"{name}.jsonl"))

    @cached_property
    def ellipse(self) -> list[rated_sets.Rated]:
        return rated_sets.ellipse(self.corpora)
