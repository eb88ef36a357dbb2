"""The `coherence` component."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer

from .. import storage
from ..assessment.assessor import Assessor
from ..assessment.rater import Rater
from ..assessment.reader.model import BUILTIN, load_reader
from ..assessment.results import Move
from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..models.registry import DEFAULT_MODELS, load_model
from ..runtime import one_blas_thread
from ..syntax.tokens import keep_long_runs_whole
from ..training.any_model import train_any
from . import entities, parser, state
from .base import Component, note_requirement
from .learning import backpropagate, layer_weights, order_weights_layer
from .scorers import score_discrimination
from .stages import Linking, Parsing

_META_KEY = "coherence_components"
_ASSIGNS = [
    *(
        f"doc._.coherence_{key}"
        for key in (
            "score",
            "language",
            "relevance",
            "weakest_link",
            "status",
            "scores",
            "raw_scores",
            "rating",
            "indices",
            "report",
            "version",
        )
    ),
    "span._.coherence_score",
    "span._.coherence_reason",
    "span._.coherence_confidence",
    "span._.coherence_related",
]


class _Latest:
    """A Doc's record with its discourse. It is not sent along to another process."""

    pair: tuple[object, Discourse] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Latest, ()


class Coherence(Component):
    """Scores a Doc and locates its breaks, first parsing it and linking its entities if need be."""

    is_trainable = True

    def __init__(
        self,
        nlp: Language,
        name: str,
        parsing: Parsing,
        linking: Linking,
        models: Mapping[str, str],
        reader: str | None,
        rater: str | None,
    ) -> None:
        super().__init__(name)
        self._parsing, self._linking = parsing, linking
        self._model_sources, self._rater_source = dict(models), rater
        self._reader_source = reader
        self._latest = _Latest()
        self._host, self._is_asked_to_learn = nlp, False
        # The models' weights in the order score, once `update` has begun to learn them
        self.model = order_weights_layer({})

    @cached_property
    def assessor(self) -> Assessor:
        models = {name: load_model(source) for name, source in self._model_sources.items()}
        return Assessor.of(models, load_reader(self._reader_source))

    @cached_property
    def rater(self) -> Rater | None:
        return Rater.load(Path(self._rater_source)) if self._rater_source else None

    def load(self) -> None:
        """Read the models and the rater now, and not with the first text."""
        _ = self.assessor, self.rater

    def discourses(self, docs: Sequence[Doc]) -> Iterator[Discourse]:
        """Each Doc as the models read it, parsed and linked now if it was not before."""
        for doc, sentences in zip(docs, self._parsing(docs, self._linking.tap), strict=True):
            yield self._linking(doc, sentences)

    def discourse(self, doc: Doc) -> Discourse:
        """The Doc as the models read it. The last one asked for is kept, with its tables."""
        last, record = self._latest.pair, state.stored(doc)
        if last is None or last[0] is not record:
            discourse = next(self.discourses([doc]))
            self._latest.pair = last = (state.stored(doc), discourse)
        return last[1]

    def _encoded(self, doc: Doc, linked: Discourse) -> Discourse:
        discourse = self.assessor.neural.encoded(linked)
        if discourse is not linked:
            encodings = [s.encoding for s in discourse.sentences if s.encoding]
            state.store_encodings(doc, encodings, discourse.encoder)
        return discourse

    @one_blas_thread()
    def annotate(self, docs: Sequence[Doc]) -> None:
        texts = []
        for doc, linked in zip(docs, self.discourses(docs), strict=True):
            discourse = self._encoded(doc, linked)
            texts.append((discourse, state.writing_of(doc, discourse)))
        version = self.assessor.version
        assessments = self.assessor.assess(texts, self._parsing.threads)
        for doc, text, assessment in zip(docs, texts, assessments, strict=True):
            record = state.stored(doc)
            made_by = (record["parser"], record["coreference"], version)
            rating = self.rater.rate(*text, assessment, made_by) if self.rater else None
            state.store_assessment(doc, assessment, rating, version)

    def better_move(self, doc: Doc) -> Move | None:
        """One sentence and its index in a new order that the reader clearly prefers, or None."""
        if "assessment" not in state.stored(doc):
            self(doc)
        discourse = self.discourse(doc)
        writing = state.writing_of(doc, discourse)
        return self.assessor.better_move(discourse, writing, state.assessment_of(doc))

    def score_orders(self, doc: Doc, orders: Any, model: str | None = None) -> np.ndarray:
        """Score orders of a Doc's sentences without parsing or encoding them again.

        orders: Each a permutation of the indices of `doc.spans["coherence_sents"]`.
        model (str | None): A key of `doc._.coherence_scores`; by default their best combination.
        RETURNS (ndarray): One score for each order. Higher is more coherent.
        """
        discourse = self.discourse(doc)
        n = len(discourse)
        rows = orders if isinstance(orders, np.ndarray) else list(orders)
        try:
            array = np.asarray(rows) if len(rows) else np.zeros((0, n), int)
            is_valid = array.shape[1:] == (n,) and (np.sort(array) == np.arange(n)).all()
        except (ValueError, TypeError):
            is_valid = False
        if not is_valid:
            raise CoherenceError(
                f"orders must be a list of orders, each a permutation of the {n} indices of "
                'doc.spans["coherence_sents"], counted from 0'
            )
        order_model = self.assessor.order_model(model)
        key = (self.assessor, model)
        return discourse.remember(key, lambda: order_model.prepare(discourse))(
            array.astype(np.intp)
        )

    def reorder(self, doc: Doc) -> list[int]:
        """The sentences' indices: in their own order, unless another is clearly better."""
        return self.assessor.reorder(self.discourse(doc))

    def _references(self, examples: Iterable[Example]) -> list[Discourse]:
        docs = [example.reference for example in examples]
        return [d for at in range(0, len(docs), 64) for d in self.discourses(docs[at : at + 64])]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        train: dict[str, dict[str, Any]] | None = None,
    ) -> None:
        """Train models on the examples' reference texts. Any not named keep their weights.

        train (dict | None): For each score name, the settings of the model to train. The key
            "model" names it, if it is not the one that the score name has now. Beside other
            trainable components, this one learns only if `train` is given, even as {}.
        """
        self._is_asked_to_learn = train is not None
        if not train:
            return
        documents = self._references(get_examples())
        models = dict(self.assessor.models)
        for name, settings in train.items():
            settings = dict(settings)
            kind = settings.pop(
                "model", models[name].name if name in models else name.replace("_", "-")
            )
            models[name] = train_any(kind, documents, settings)
        self._use(self.assessor.with_models(models))

    def _use(self, assessor: Assessor) -> None:
        self.assessor = assessor
        self.model = order_weights_layer({})

    def _is_guest(self, losses: Mapping[str, float]) -> bool:
        """Whether something else is being trained. After `source=`, only the losses tell."""
        trained = {name for name, pipe in self._host.pipeline if getattr(pipe, "is_trainable", 0)}
        return not {self.name} >= trained | losses.keys()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn how much each model counts, from the reference texts against their shuffles."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if self._is_guest(losses) and not self._is_asked_to_learn:
            return losses
        if not len(layer_weights(self.model)):
            self.model = order_weights_layer(self.assessor.weights)
        loss = backpropagate(
            self.model, list(self.assessor.models.values()), self._references(examples)
        )
        losses[self.name] += loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if len(layer_weights(self.model)):
            self.model.finish_update(sgd)
            self.assessor = self.assessor.with_weights(layer_weights(self.model).tolist())

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_discrimination(self.assessor.order_model(), self._references(examples))

    def to_files(self) -> storage.Files:
        rater = storage.nest("rater", self.rater.to_files()) if self.rater else {}
        assessor = storage.nest("assessor", self.assessor.to_files())
        own_encoder = self._parsing.encoder is not self.assessor.neural.encoder
        return (
            assessor
            | rater
            | self._linking.to_files()
            | (self._parsing.to_files() if own_encoder else {})
        )

    def from_files(self, files: storage.Files) -> None:
        assessor = Assessor.from_files(storage.subfolder(files, "assessor"))
        if self._reader_source is None:
            assessor = replace(assessor, reader=None)
        elif assessor.reader is None:
            assessor = replace(assessor, reader=load_reader(self._reader_source))
        self._use(assessor)
        self._linking.from_files(files)
        self._parsing.encoder = self.assessor.neural.encoder
        if "encoder/meta.json" in files:
            self._parsing.from_files(files)
        if self._rater_source and (saved := storage.subfolder(files, "rater")):
            self.rater = Rater.from_files(saved)


@Language.factory(
    "coherence",
    assigns=[*parser.ASSIGNS, *entities.ASSIGNS[1:], *_ASSIGNS],
    retokenizes=True,
    default_config={
        "models": None,
        "reader": BUILTIN,
        "rater": None,
        "parser": "builtin",
        "coreference": None,
        "clusters_prefix": entities.CLUSTERS_PREFIX,
        "threads": None,
    },
    # Shown, but a host's best model is chosen by its own scores unless its config says otherwise.
    default_score_weights={"coherence_accuracy": 0.0, "coherence_f": 0.0},
)
def make_coherence(
    nlp: Language,
    name: str,
    models: dict[str, str] | None,
    reader: str | None,
    rater: str | None,
    parser: str,
    coreference: str | None,
    clusters_prefix: str,
    threads: int | None,
) -> Coherence:
    """Construct the component that scores a text and locates its breaks.

    models (dict | None): From score name to a bundled model's name or a model folder; by default
        the four bundled scores.
    reader (str | None): "builtin", a folder made by `spacy-coherence train reader`, or None for
        trees, grid and the models' scores alone.
    rater (str | None): A folder made by `spacy-coherence train rater`.
    coreference (str | None): As for `coherence_entities`; by default what that component found,
        or "same_head".

    The other settings are those of `coherence_parser` and `coherence_entities`.
    """
    if models == {}:
        raise CoherenceError('models must name at least one model, as in {"grid": "grid"}')
    note_requirement(nlp)
    keep_long_runs_whole(nlp)
    component = Coherence(
        nlp,
        name,
        Parsing(parser, threads),
        Linking(coreference, clusters_prefix),
        models or DEFAULT_MODELS,
        reader,
        rater,
    )
    # A pipeline that is being loaded brings its own copy of each model, and the folders in its
    # settings may be long gone. Only a new component checks them now.
    built = nlp.meta.setdefault(_META_KEY, [])
    if name not in built:
        component.load()
        built.append(name)
    return component
