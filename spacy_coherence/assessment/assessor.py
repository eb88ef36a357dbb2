"""Puts the order models and the reader together into one assessment."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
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
from . import belonging
from .endings import needs_reader
from .evidence import gather
from .judgement import judged
from .language import is_english_prose, is_only_data
from .moves import better_move
from .reader.model import Reader, bundled_reader, reader_from_files
from .relevance.head import RelevanceHead, bundled_relevance
from .relevance.judge import with_relevance
from .results import NOT_ENGLISH_PROSE, NOT_READ, OK, TOO_SHORT, Assessment, Move
from .run_ons import RUN_ON_WORDS
from .signals import SIGNALS, signals
from .strays import with_strays
from .surface import Surface, with_surface
from .writing import Writing

# "Idk. Whatever." has two sentences, but nothing to follow.
_LEAST_WORDS = 5
# The folders whose code decides a result, and so belongs to its version.
_SCORING_CODE = ("syntax", "entities", "models", "assessment")


def _status(discourse: Discourse, writing: Writing, has_loop: bool) -> str:
    opening = discourse.sentences[:_LEAST_WORDS]
    words = sum(is_word(word) for sentence in opening for word in sentence.words)
    if words and not is_english_prose(discourse.sentences):
        return NOT_ENGLISH_PROSE
    # An essay without a single full stop is one sentence, but not too short.
    least = _LEAST_WORDS if len(discourse) > 1 else RUN_ON_WORDS + 1
    if words >= least or words and has_loop:
        return OK
    tokens = [word for sentence in opening for word in sentence.words]
    return NOT_ENGLISH_PROSE if is_only_data(writing.blocks, tokens) else TOO_SHORT


@cache
def _code_version() -> str:
    package = Path(__file__).parents[1]
    paths = [path for folder in _SCORING_CODE for path in (package / folder).rglob("*.py")]
    sources = sorted(path.read_text("utf8").encode() for path in paths)
    return storage.fingerprint(*sources)


@dataclass(frozen=True, eq=False)
class Assessor:
    """Everything that an assessment depends on.

    models, weights: By score name, each model and what it counts for in the order score.
    neural: The model behind the signals and the moves, whether or not it is among `models`.
    parameters: The thresholds that are not the reader's. arrays: The belonging classifier,
        and the signals' lexicon.
    reader: What gives the overall score and the issues, if anything does.
    relevance: What compares a text with its prompt.
    """

    models: Mapping[str, Model]
    weights: Mapping[str, float]
    neural: Neural
    parameters: Mapping[str, Any]
    arrays: dict[str, np.ndarray]
    reader: Reader | None = None
    relevance: RelevanceHead = field(default_factory=bundled_relevance)

    @classmethod
    def of(cls, models: Mapping[str, Model], reader: Reader | None) -> Assessor:
        return replace(bundled_order_assessor().with_models(models), reader=reader)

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

    def signals(self, discourse: Discourse, order_share: float | None) -> dict[str, float | None]:
        """order_share: That of the text's assessment."""
        if order_share is None:
            return dict.fromkeys(SIGNALS)
        encoded = self.neural.encoded(discourse)
        evidence = gather(encoded, self.neural.read(encoded), self.arrays, self._lexicon)
        return dict(signals(evidence, order_share))

    def _scorers(self, discourse: Discourse) -> dict[str, Scorer]:
        return discourse.remember(
            self, lambda: {name: model.prepare(discourse) for name, model in self.models.items()}
        )

    def _combined(self, discourse: Discourse) -> Scorer:
        return weighted_sum(list(self._scorers(discourse).values()), list(self.weights.values()))

    @cached_property
    def _typical_gains(self) -> np.ndarray:
        """A row for each length of stretch, from one sentence, and a column for each model."""
        fitted = [model.calibration for model in self.models.values() if model.calibration]
        lengths = range(1, calibration.LENGTHS[-1] + 1)
        return np.array([[calibration.typical_gain(each, n) for each in fitted] for n in lengths])

    def _trials(self, stretch: Discourse) -> np.ndarray:
        """A row for each model: its scores of the stretch's own order and of the shuffles."""

        def score() -> np.ndarray:
            orders = calibration.trial_orders(stretch)
            return np.array([scorer(orders) for scorer in self._scorers(stretch).values()])

        return stretch.remember((self, "trials"), score)

    def order_shares(self, stretches: Iterable[Discourse]) -> tuple[list[float | None], float]:
        """Each model's gain, then their combination's, as a share of well-ordered text's.

        A model for which every order scores the same has nothing to judge.
        """
        gained, typical = np.zeros((2, len(self.models)))
        judges = np.zeros(len(self.models), bool)
        for stretch in stretches:
            scorers = self._scorers(stretch).values()
            found = calibration.gains_of(self._trials(stretch), len(stretch))
            judges |= (np.ptp(found, 1) > TIE) & [scorer.events > 0 for scorer in scorers]
            gained += found[:, 0] * len(stretch)
            typical += self._typical_gains[len(stretch) - 1] * len(stretch)
        weights = np.array(list(self.weights.values()))
        shares = [
            float(share) if has_view else None
            for share, has_view in zip(gained / typical, judges, strict=True)
        ]
        return shares, float(weights @ gained / (weights @ typical))

    def order_assessment(
        self, discourse: Discourse, writing: Writing, has_loop: bool = False
    ) -> Assessment:
        """All that does not rest on the reader. A text with a loop is never too short."""
        status, unscored = _status(discourse, writing, has_loop), [None] * len(discourse)
        if status != OK:
            nothing = dict.fromkeys(self.models)
            return Assessment(status, nothing, dict(nothing), unscored)
        shares, order_share = self.order_shares(calibration.stretches(discourse))
        scores = {
            name: calibration.probability(model.calibration, share)
            if model.calibration and share is not None
            else None
            for (name, model), share in zip(self.models.items(), shares, strict=True)
        }
        scorers = self._scorers(discourse)
        if len(discourse) <= calibration.LENGTHS[-1]:
            originals = self._trials(discourse)[:, 0].tolist()
        else:
            originals = [scorer.original() for scorer in scorers.values()]
        raw_scores = {
            name: original if scorer.events else None
            for (name, scorer), original in zip(scorers.items(), originals, strict=True)
        }
        status = OK if self.reader else NOT_READ
        return Assessment(status, scores, raw_scores, unscored, order_share)

    def _belonging(self, discourse: Discourse) -> np.ndarray:
        return belonging.classify(self.arrays, self.neural.read(discourse), discourse.sentences)

    def assess(
        self, texts: Sequence[tuple[Discourse, Writing]], threads: int | None = None
    ) -> list[Assessment]:
        """texts: Each one's discourse, with its encodings, and its writing."""
        if self.reader is None:
            return [self.order_assessment(*text) for text in texts]
        surfaces = [Surface.of(writing.raw, writing.blocks) for _, writing in texts]
        found = [
            self.order_assessment(*text, bool(surface.loops))
            for text, surface in zip(texts, surfaces, strict=True)
        ]
        # A text too short to score may still have been cut off.
        read = [
            k
            for k, (_, writing) in enumerate(texts)
            if found[k].status == OK
            or found[k].status == TOO_SHORT
            and len(writing)
            and needs_reader(surfaces[k].ending)
        ]
        passages = [texts[k][1].passage for k in read]
        verdicts = dict(zip(read, self.reader(passages, threads), strict=True))
        tuning, thresholds = self.reader.calibration, self.parameters["thresholds"]
        for k, (discourse, writing) in enumerate(texts):
            own = found[k]
            if own.status == OK:
                classes = self._belonging(discourse)
                verdict = with_strays(verdicts[k], classes, writing.layout, tuning.stray_bias)
                own = judged(own, writing, discourse.sentences, verdict, tuning, thresholds)
            own = with_surface(own, writing, surfaces[k], verdicts.get(k), tuning.cut_off)
            found[k] = with_relevance(own, writing, discourse, self.relevance, self.neural.encoder)
        return found

    def text_scores(self, texts: Sequence[Discourse]) -> list[float]:
        """The overall score of each as one paragraph; 0 for a text that has none."""
        paired = [
            (self.neural.encoded(text), Writing.of_words([s.words for s in text.sentences]))
            for text in texts
        ]
        return [assessment.score or 0.0 for assessment in self.assess(paired)]

    def better_move(
        self, discourse: Discourse, writing: Writing, assessment: Assessment
    ) -> Move | None:
        if self.reader is None or assessment.score is None:
            return None
        least_gain = self.parameters["thresholds"]["misplaced_sentence"]
        return better_move(discourse, writing, assessment, self.neural, self.reader, least_gain)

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
        """Names all the weights, thresholds and code behind a result."""
        parts = [
            _code_version(),
            self.reader and self.reader.version,
            self.neural.version,
            self.relevance.version,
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
        files |= storage.nest("relevance", self.relevance.files)
        for k, model in enumerate(self.models.values()):
            files |= {} if model is self.neural else storage.nest(f"model{k}", model.to_files())
        return files | (storage.nest("reader", self.reader.files) if self.reader else {})

    @classmethod
    def from_files(cls, files: storage.Files) -> Assessor:
        meta, arrays = storage.unpack(files)
        neural = Neural.from_files(storage.subfolder(files, "neural"))
        saved = [storage.subfolder(files, f"model{k}") for k in range(len(meta["weights"]))]
        models = [model_from_files(each) if each else neural for each in saved]
        if [model.name for model in models] != meta["models"]:
            raise CoherenceError("one of its models is missing")
        reader = None
        if saved_reader := storage.subfolder(files, "reader"):
            reader = reader_from_files(saved_reader)
        elif "signals" in meta["parameters"]:
            # Release 0.1.0 weighed the signals into its score. The reader has taken their place.
            meta["parameters"], reader = bundled_order_assessor().parameters, bundled_reader()
        # Release 0.1.0 saved no relevance head, and gains the bundled one.
        relevance = storage.subfolder(files, "relevance")
        return cls(
            dict(zip(meta["weights"], models, strict=True)),
            meta["weights"],
            neural,
            meta["parameters"],
            arrays,
            reader,
            RelevanceHead(relevance) if relevance else bundled_relevance(),
        )


@cache
def bundled_order_assessor() -> Assessor:
    """The bundled models, without the reader."""
    folder = storage.BUNDLED / "assessment"
    with storage.loading(folder):
        meta, arrays = storage.unpack(storage.read_folder(folder))
    models = {name: load_model(source) for name, source in DEFAULT_MODELS.items()}
    return Assessor(models, meta["weights"], bundled_neural(), meta["parameters"], arrays)


@cache
def bundled_assessor() -> Assessor:
    return replace(bundled_order_assessor(), reader=bundled_reader())
