"""Puts the models and the evidence together into one assessment."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from .. import storage
from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..models import calibration
from ..models.base import TIE, Model, Scorer, weighted_sum
from ..models.joint import Joint, OrderModel
from ..models.neural.model import Neural
from ..models.registry import DEFAULT_MODELS, bundled_neural, load_model, model_from_files
from ..models.search import climb
from ..syntax.words import is_word
from . import signals
from .evidence import Evidence, gather
from .issues import Move, find_issues
from .language import is_english_prose
from .results import NOT_ENGLISH_PROSE, OK, TOO_SHORT, Assessment, Layout

# Moves are tried only for the few sentences that follow, or are followed, least well.
_MOST_MOVES = 6


@dataclass(frozen=True, eq=False)
class Assessor:
    """Everything that an assessment depends on.

    models, weights: By score name, each model and what it counts for in the order score.
    neural: The model whose layer supplies the evidence, whether or not it is among `models`.
    parameters: The signals' weights and the issues' thresholds. arrays: The classifier and lexicon.
    """

    models: Mapping[str, Model]
    weights: Mapping[str, float]
    neural: Neural
    parameters: Mapping[str, Any]
    arrays: dict[str, np.ndarray]

    @classmethod
    def of(cls, models: Mapping[str, Model]) -> Assessor:
        return bundled_assessor().with_models(models)

    def with_models(self, models: Mapping[str, Model]) -> Assessor:
        """A model that was not weighed before counts in full, as in a joint model."""
        for name, model in models.items():
            if model.calibration is None:
                raise CoherenceError(
                    f"the model for {name!r} has no calibration, so it cannot score texts"
                )
        known = {model.version: self.weights[name] for name, model in self.models.items()}
        weights = {name: known.get(model.version, 1.0) for name, model in models.items()}
        return replace(self, models=dict(models), weights=weights)

    def with_weights(self, weights: Sequence[float]) -> Assessor:
        return replace(self, weights=dict(zip(self.models, weights, strict=True)))

    def order_model(self, name: str | None = None) -> OrderModel:
        if name is None:
            return Joint(list(self.models.values()), list(self.weights.values()))
        if name not in self.models:
            raise CoherenceError(
                f"model must be None or one of {', '.join(self.models)}, not {name!r}"
            )
        return self.models[name]

    @cached_property
    def _lexicon(self) -> dict[int, int]:
        return dict(self.arrays["lexicon"].tolist())

    def evidence(self, discourse: Discourse) -> Evidence:
        return gather(discourse, self.neural.read(discourse), self.arrays, self._lexicon)

    def _scorers(self, discourse: Discourse) -> dict[str, Scorer]:
        return discourse.remember(
            self, lambda: {name: model.prepare(discourse) for name, model in self.models.items()}
        )

    def _combined(self, discourse: Discourse) -> Scorer:
        return weighted_sum(list(self._scorers(discourse).values()), list(self.weights.values()))

    def _typical_gains(self, n: int) -> np.ndarray:
        return np.array(
            [
                calibration.typical_gain(m.calibration, n)
                for m in self.models.values()
                if m.calibration
            ]
        )

    def order_shares(self, stretches: Sequence[Discourse]) -> tuple[list[float | None], float]:
        """Each model's gain, then their combination's, as a share of well-ordered text's.

        A model for which every order scores the same has nothing to judge.
        """
        gained, typical = np.zeros((2, len(self.models)))
        judges = np.zeros(len(self.models), bool)
        for stretch in stretches:
            scorers = self._scorers(stretch).values()
            found = np.array([calibration.gains(scorer, stretch) for scorer in scorers])
            judges |= (np.ptp(found, 1) > TIE) & [scorer.events > 0 for scorer in scorers]
            gained += found[:, 0] * len(stretch)
            typical += self._typical_gains(len(stretch)) * len(stretch)
        weights = np.array(list(self.weights.values()))
        shares = [
            float(share) if has_view else None
            for share, has_view in zip(gained / typical, judges, strict=True)
        ]
        return shares, float(weights @ gained / (weights @ typical))

    def moves(
        self, discourse: Discourse, stretches: Sequence[Discourse], evidence: Evidence
    ) -> Iterator[Move]:
        """For each doubtful sentence, its best position within its stretch by the neural model."""
        doubts = evidence.follows * np.r_[evidence.follows[1:], 0.5]
        for start, stretch in zip(
            calibration.stretch_bounds(len(discourse)), stretches, strict=False
        ):
            own = doubts[start : start + len(stretch)]
            moved = np.argsort(own, kind="stable")[:_MOST_MOVES]
            for k, row in zip(
                moved.tolist(), self.neural.prepare(stretch).inserted(moved), strict=True
            ):
                if len(stretch) > 2 and (best := int(row.argmax())) != k:
                    yield Move(start + k, start + best, float(row[best] - row[k]))

    def assess(self, discourse: Discourse, layout: Layout) -> Assessment:
        sentences, nothing = discourse.sentences, dict.fromkeys(self.models)
        words = sum(is_word(word) for sentence in sentences[:3] for word in sentence.words)
        # An essay without a single full stop is one sentence, but not too short.
        status = TOO_SHORT if len(sentences) < 2 and words <= signals.RUN_ON_WORDS else OK
        if words and not is_english_prose(sentences):
            status = NOT_ENGLISH_PROSE
        if status != OK:
            return Assessment(
                status,
                nothing,
                dict(nothing),
                [None] * len(sentences),
                signals=dict.fromkeys(signals.SIGNALS),
            )

        stretches, evidence = calibration.stretches(discourse), self.evidence(discourse)
        shares, order_share = self.order_shares(stretches)
        values = signals.signals(evidence, order_share)
        moves = list(self.moves(discourse, stretches, evidence))
        return Assessment(
            OK,
            {
                name: calibration.probability(model.calibration, share)
                if model.calibration and share is not None
                else None
                for (name, model), share in zip(self.models.items(), shares, strict=True)
            },
            {
                name: scorer.original() if scorer.events else None
                for name, scorer in self._scorers(discourse).items()
            },
            signals.sentence_scores(evidence),
            signals.overall_score(values, self.parameters["signals"]),
            find_issues(sentences, layout, evidence, moves, self.parameters["thresholds"]),
            dict(values),
        )

    def text_score(self, discourse: Discourse) -> float:
        """The overall score, which paragraphs do not affect; 0 for a text that has none."""
        return self.assess(discourse, Layout.one_paragraph(len(discourse))).score or 0.0

    def text_scores(self, texts: Sequence[Discourse]) -> list[float]:
        return list(map(self.text_score, texts))

    def improvement(self, discourse: Discourse) -> tuple[np.ndarray, float]:
        """The best order that moves lead to, and what it gains per sentence."""
        scorer = self._combined(replace(discourse, resolver=None))
        order = climb(scorer, np.random.default_rng(0))
        return order, float(scorer(order[None])[0] - scorer.original()) / scorer.n

    def reorder(self, discourse: Discourse) -> list[int]:
        """A long text is reordered a stretch at a time."""
        if len(discourse) < 2 or not is_english_prose(discourse.sentences):
            return list(range(len(discourse)))
        result: list[int] = []
        for stretch in calibration.stretches(discourse):
            order, gain = self.improvement(stretch)
            result += (
                len(result)
                + (order if gain > self.parameters["thresholds"]["reorder"] else np.sort(order))
            ).tolist()
        return result

    @cached_property
    def version(self) -> str:
        """Names all the weights behind a result."""
        parts = [
            self.neural.version,
            self.weights,
            self.parameters,
            [[model.version, repr(model.calibration)] for model in self.models.values()],
        ]
        return storage.fingerprint(
            json.dumps(parts).encode(),
            *(self.arrays[name].tobytes() for name in sorted(self.arrays)),
        )

    def own_files(self) -> storage.Files:
        names = [model.name for model in self.models.values()]
        return storage.pack(
            {
                "kind": "assessment",
                "models": names,
                "weights": self.weights,
                "parameters": self.parameters,
            },
            self.arrays,
        )

    def to_files(self) -> storage.Files:
        files = self.own_files() | storage.nest("neural", self.neural.to_files())
        for k, model in enumerate(self.models.values()):
            files |= {} if model is self.neural else storage.nest(f"model{k}", model.to_files())
        return files

    @classmethod
    def from_files(cls, files: storage.Files) -> Assessor:
        meta, arrays = storage.unpack(files)
        neural = Neural.from_files(storage.subfolder(files, "neural"))
        saved = [storage.subfolder(files, f"model{k}") for k in range(len(meta["weights"]))]
        models = [model_from_files(each) if each else neural for each in saved]
        if [model.name for model in models] != meta["models"]:
            raise CoherenceError("one of its models is missing")
        return cls(
            dict(zip(meta["weights"], models, strict=True)),
            meta["weights"],
            neural,
            meta["parameters"],
            arrays,
        )


@cache
def bundled_assessor() -> Assessor:
    folder = storage.BUNDLED / "assessment"
    with storage.loading(folder):
        meta, arrays = storage.unpack(storage.read_folder(folder))
    models = {name: load_model(source) for name, source in DEFAULT_MODELS.items()}
    return Assessor(models, meta["weights"], bundled_neural(), meta["parameters"], arrays)
