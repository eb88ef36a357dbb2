"""The assessment's own parameters: the belonging classifier, thresholds and order weights."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from spacy_coherence import storage
from spacy_coherence.assessment import belonging
from spacy_coherence.assessment.assessor import Assessor
from spacy_coherence.assessment.run_ons import find_stops
from spacy_coherence.entities.discourse import Discourse, ParsedSentence
from spacy_coherence.entities.resolver import bundled_resolver
from spacy_coherence.models.calibration import LENGTHS
from spacy_coherence.models.neural.model import Neural
from spacy_coherence.models.registry import DEFAULT_MODELS, bundled_neural, load_model

from .ordering import fit_model_weights
from .workspace import Workspace, excerpt

# The share of clean sentences for which a move is proposed or a run-on marked, and of clean texts
# that are reordered
_FALSE_ALARMS = {"misplaced_sentence": 0.004, "run_on": 0.002, "reorder": 0.015}
_VERSIONS = 14


def _spliced(
    texts: Sequence[Discourse], rng: np.random.Generator
) -> Iterator[tuple[list[ParsedSentence], list[int]]]:
    """Excerpts with sentences of the corpus's other texts put in, and each sentence's class."""
    for text in texts:
        others = [
            other for other in texts if other.name == text.name and other is not text
        ] or texts
        for _ in range(_VERSIONS):
            sentences, kind = excerpt(text, rng, 2), rng.random()
            labels = [belonging.BELONGS] * len(sentences)
            if kind < 0.15:
                tail = excerpt(others[int(rng.integers(len(others)))], rng, 2)
                sentences, labels = (
                    sentences + tail,
                    [*labels, belonging.JUMP] + [belonging.BELONGS] * (len(tail) - 1),
                )
            elif kind < 0.18:
                sentences = [
                    excerpt(texts[k], rng)[-1]
                    for k in rng.integers(len(texts), size=rng.integers(2, 7))
                ]
                labels = [belonging.OFF_TOPIC] * len(sentences)
            elif kind < 0.85:
                for _ in range(1 + rng.poisson(len(sentences) / 20)):
                    place = int(rng.integers(len(sentences) + 1))
                    sentences.insert(
                        place, excerpt(others[int(rng.integers(len(others)))], rng)[-1]
                    )
                    labels.insert(place, belonging.OFF_TOPIC)
            yield sentences, labels


def _fit_belonging(
    neural: Neural, texts: Sequence[Discourse], rng: np.random.Generator
) -> dict[str, np.ndarray]:
    rows, classes = [], []
    for sentences, labels in _spliced(texts, rng):
        rows.append(
            belonging.features(
                neural.read(Discourse.of(sentences, encoder=texts[0].encoder)), sentences
            )
        )
        classes += labels
    scaler = StandardScaler().fit(np.vstack(rows))
    network = MLPClassifier(
        [48], alpha=0.03, batch_size=256, early_stopping=True, n_iter_no_change=4, random_state=0
    )
    network.fit(scaler.transform(np.vstack(rows)), classes)
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    arrays = (
        hidden,
        network.intercepts_[0] - scaler.mean_ @ hidden,
        network.coefs_[1],
        network.intercepts_[1],
    )
    return {
        f"belonging_{name}": array
        for name, array in zip(
            ("hidden", "hidden_bias", "output", "output_bias"), arrays, strict=True
        )
    }


def _thresholds(
    assessor: Assessor, texts: Sequence[Discourse], rng: np.random.Generator
) -> dict[str, float]:
    found: dict[str, list[float]] = {kind: [] for kind in _FALSE_ALARMS}
    for text in texts:
        whole = text.select(range(min(len(text), LENGTHS[-1])))
        places = assessor.neural.prepare(whole).inserted(np.arange(len(whole)))
        found["misplaced_sentence"] += (places.max(1) - places.diagonal()).tolist()
        found["run_on"] += find_stops(whole.sentences).chance.tolist()
        found["reorder"].append(
            assessor.improvement(text.select(range(min(len(text), int(rng.integers(3, 20))))))[1]
        )
    return {
        kind: round(float(np.quantile(values, 1 - _FALSE_ALARMS[kind])), 4)
        for kind, values in found.items()
    }


def build(space: Workspace) -> None:
    rng, neural = np.random.default_rng(0), bundled_neural()
    texts = [discourse for _, discourse in space.tuning_documents()]
    # The classifier's thresholds come from texts that it was not fitted on.
    fitting, clean = [text for k, text in enumerate(texts) if k % 3], texts[::3]
    models = {name: load_model(source) for name, source in DEFAULT_MODELS.items()}
    weights = fit_model_weights(list(models.values()), space).round(4).tolist()
    arrays = _fit_belonging(neural, fitting, rng) | {
        "lexicon": bundled_resolver().arrays["lexicon"]
    }
    assessor = Assessor(models, dict(zip(models, weights, strict=True)), neural, {}, arrays)
    parameters = {"thresholds": _thresholds(assessor, clean, rng)}
    logging.info("order weights %s; %s", assessor.weights, parameters)
    storage.write_folder(
        storage.BUNDLED / "assessment", replace(assessor, parameters=parameters).own_files()
    )
