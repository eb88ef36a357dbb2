"""How well relevance tells the right prompt from a wrong one, and how often a mark is wrong."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from scripts.weights.relevance_examples import nearest_others
from spacy_coherence.assessment.relevance.judge import PARAGRAPH_WORDS, with_relevance
from spacy_coherence.assessment.results import OK, Assessment
from spacy_coherence.batch.running import Setup, blank_pipeline, component
from spacy_coherence.formats.records import Record
from spacy_coherence.pipeline import state

from ..speed.bench import Table
from . import texts

_ESSAYS, _ESSAYS_WITH_A_STRAY = 400, 100
_THRESHOLDS = (0.01, 0.02, 0.03, 0.05, 0.1, 0.2)


class _Parsed:
    """A text that is parsed once, and compared with any prompt. The reader has no part in that."""

    def __init__(self, text: str | None) -> None:
        pipe, doc = component(Setup(reader=None)), blank_pipeline().make_doc(text or "")
        self._assessor, self._discourse = pipe.assessor, pipe.discourse(doc)
        self.writing = state.writing_of(doc, self._discourse)

    def given(self, prompt: str | None) -> Assessment:
        return with_relevance(
            Assessment(OK, {}, {}, []),
            replace(self.writing, prompt=prompt),
            self._discourse,
            self._assessor.relevance,
            self._assessor.neural.encoder,
        )


def _random_others(prompts: Sequence[str], rng: np.random.Generator) -> list[int]:
    return [int(rng.choice(np.flatnonzero(np.array(prompts) != own))) for own in prompts]


def _relevances(found: Sequence[Assessment]) -> list[float]:
    return [each.relevance for each in found if each.relevance is not None]


def _auroc(right: Sequence[Assessment], wrong: Sequence[Assessment]) -> str:
    high, low = _relevances(right), _relevances(wrong)
    return f"{roc_auc_score([1] * len(high) + [0] * len(low), high + low):.3f}"


def _marked(found: Sequence[Assessment]) -> str:
    return f"{np.mean([bool(each.issues) for each in found]):.1%}"


_HEADING = ["Number", "AUROC, random", "AUROC, nearest", "Marked, right", "Marked, random"]


def _compared(records: Sequence[Record]) -> tuple[list[str], list[Assessment], list[Assessment]]:
    parsed, prompts = [_Parsed(r.text) for r in records], [r.prompt or "" for r in records]
    choices = range(len(prompts)), _random_others(prompts, np.random.default_rng(0))
    right, random, nearest = (
        [text.given(prompts[k]) for text, k in zip(parsed, chosen, strict=True)]
        for chosen in (*choices, nearest_others(prompts))
    )
    aurocs = _auroc(right, random), _auroc(right, nearest)
    return [str(len(records)), *aurocs, _marked(right), _marked(random)], right, random


def answers(corpora: Path) -> Table:
    real = texts.answers(corpora)
    openings = [replace(r, text=_Parsed(r.text).writing.sentence(0)) for r in real]
    yield ["Texts", *_HEADING]
    for name, records in (
        ("Answers", real),
        ("Their first sentences", openings),
        ("Structured answers", texts.structured()),
        ("Written texts", texts.written(corpora)),
    ):
        yield [name, *_compared(records)[0]]


def _stray_confidence(own: Record, other: Record, rng: np.random.Generator) -> float | None:
    """That of the mark on a paragraph of the other essay put into this one; 0 if it has none."""
    parts, strays = ((r.text or "").strip().split("\n\n") for r in (own, other))
    strays = [part.strip() for part in strays if len(part.split()) >= PARAGRAPH_WORDS]
    if len(parts) < 3 or len(strays) < 3:
        return None
    at = int(rng.integers(1, len(parts)))
    stray = strays[rng.integers(1, len(strays) - 1)]
    text = "\n\n".join([*parts[:at], stray, *parts[at:]])
    issues = _Parsed(text).given(own.prompt).issues
    return max((i.confidence for i in issues if 0 <= i.start - text.find(stray) < 9), default=0)


def essays(corpora: Path) -> Table:
    rng, every = np.random.default_rng(0), texts.ellipse(corpora)
    chosen = [every[k] for k in rng.permutation(len(every))[:_ESSAYS]]
    figures, right, random = _compared(chosen)
    yield ["Texts", *_HEADING]
    yield ["ELLIPSE essays, by title", *figures]

    others = _random_others([essay.prompt or "" for essay in chosen], rng)
    pairs = zip(chosen[:_ESSAYS_WITH_A_STRAY], others, strict=False)
    strays = [c for own, k in pairs if (c := _stray_confidence(own, chosen[k], rng)) is not None]
    doubted = [
        max((i.confidence for i in each.issues if i.reason.startswith("The paragraph")), default=0)
        for each in right
    ]
    yield []
    yield ["Threshold", "Text: right title", "Text: wrong title", "Paragraph: own", "Stray"]
    # A paragraph's relevance shows only in its mark, so none above the saved threshold is counted.
    columns = _relevances(right), _relevances(random), 1 - np.array(doubted), 1 - np.array(strays)
    for threshold in _THRESHOLDS:
        yield [f"{threshold:g}", *(f"{np.mean(np.array(c) < threshold):.1%}" for c in columns)]
