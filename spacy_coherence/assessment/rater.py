"""The essay rater: ridge regression onto one population's own rating scale."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import storage
from ..entities.discourse import Discourse, ParsedSentence
from ..errors import CoherenceError
from ..syntax.encoding import GARBLED, MISSING_STOP
from ..syntax.words import is_word
from .assessor import Assessor
from .indices import indices
from .results import Assessment
from .writing import Writing

MIN_ESSAYS = 10
_FOLDS = 5
_BUCKETS = 1 << 17
_PENALTY = 1.0
# How much each kind of feature counts under that one penalty.
_MEASURE_WEIGHT, _VECTOR_WEIGHT, _CHARACTER_WEIGHT, _SYNTAX_WEIGHT = 0.04, 0.012, 0.6, 0.4
# The reader's few measures tell more than the others, and the many overlaps much the same thing.
_EMPHASIS = {"reader_": 4.0, "_overlap_": 0.3}


class Essay(NamedTuple):
    """What the rater reads. Measures go by name, so that a later release may add to them."""

    measures: dict[str, float | None]
    vector: np.ndarray
    ngrams: Any


def _ngrams(sentences: Sequence[ParsedSentence]) -> Any:
    """Hashed counts: runs of characters, then runs of tags and pairs of words."""
    from scipy.sparse import hstack
    from sklearn.feature_extraction.text import HashingVectorizer

    options = {"n_features": _BUCKETS, "alternate_sign": False, "norm": None, "lowercase": False}
    text, tags = (
        " ".join(w for s in sentences for w in s.words),
        " ".join(t for s in sentences for t in s.tags),
    )
    characters = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 4), **options).transform(
        [text]
    )
    words = HashingVectorizer(token_pattern=r"\S+", ngram_range=(2, 2), **options).transform(
        [text.lower()]
    )
    syntax = HashingVectorizer(token_pattern=r"\S+", ngram_range=(1, 3), **options).transform(
        [tags]
    )
    return hstack([characters, words + syntax], "csr")


def read_essay(
    assessor: Assessor, discourse: Discourse, writing: Writing, assessment: Assessment
) -> Essay:
    """discourse: One that the assessor has scored, with its encodings."""
    sentences, signals = discourse.sentences, assessor.signals(discourse, assessment.order_share)
    encodings = [sentence.encoding for sentence in sentences if sentence.encoding]
    marks = np.vstack([encoding.marks for encoding in encodings]).astype(float)
    sizes = np.array([len(sentence.words) for sentence in sentences])
    words = [word for sentence in sentences for word in sentence.words if is_word(word)]
    measures: dict[str, Any] = indices(discourse, writing, signals) | {
        "reader_coherence": assessment.score,
        "reader_language": assessment.language,
        "reader_sentences": np.mean(np.array(assessment.sentence_scores, float)),
        "log_words": np.log(len(words)),
        "log_word_types": np.log(len(set(map(str.lower, words)))),
        "log_sentences": np.log(len(sizes)),
        "log_paragraphs": np.log(len(set(writing.layout.paragraphs))),
        "log_sentence_length": np.log(sizes).mean(),
        "log_longest_sentence": np.log(sizes.max()),
        "word_length": np.mean([min(len(word), 20) for word in words]),
        "capitalised_openings": np.mean(
            [not sentence.words[0].islower() for sentence in sentences]
        ),
        "garbled_log_odds": marks[:, GARBLED].mean(),
        "missing_stop_log_odds": marks[:, MISSING_STOP].mean(),
        **{
            f"marks_{kind}": count / len(sizes)
            for kind, count in Counter(issue.kind for issue in assessment.issues).items()
        },
    }
    vector = np.r_[
        np.average([encoding.vector.astype(float) for encoding in encodings], 0, sizes),
        marks.mean(0),
    ]
    return Essay(measures, vector, _ngrams(sentences))


def _dense(essays: Sequence[Essay], names: Sequence[str]) -> np.ndarray:
    return np.array(
        [[*(essay.measures.get(name, 0.0) for name in names), *essay.vector] for essay in essays],
        float,
    )


def _design(essays: Sequence[Essay], arrays: dict[str, np.ndarray]) -> Any:
    from scipy import sparse
    from sklearn.preprocessing import normalize

    standard = np.nan_to_num(
        (_dense(essays, arrays["names"].tolist()) - arrays["means"]) / arrays["spreads"]
    ).clip(-4, 4)
    scales = np.where(
        np.arange(standard.shape[1]) < len(arrays["names"]), _MEASURE_WEIGHT, _VECTOR_WEIGHT
    )
    counts = sparse.vstack([essay.ngrams for essay in essays], "csr")
    counts.data = (1 + np.log(counts.data)) * arrays["idf"][counts.indices]
    blocks = (
        normalize(counts[:, :_BUCKETS]) * _CHARACTER_WEIGHT,
        normalize(counts[:, _BUCKETS:]) * _SYNTAX_WEIGHT,
    )
    return sparse.hstack([sparse.csr_matrix(standard * scales), *blocks], "csr")


def _emphases(names: Sequence[str], columns: int) -> np.ndarray:
    """A factor for each column while fitting. It is folded into the weights that are saved."""
    factors = np.ones(columns)
    for part, factor in _EMPHASIS.items():
        factors[[k for k, name in enumerate(names) if part in name]] = factor
    return factors


def _fit(essays: Sequence[Essay], ratings: np.ndarray) -> dict[str, np.ndarray]:
    from sklearn.linear_model import Ridge

    names = sorted({name for essay in essays for name in essay.measures})
    dense = np.ma.masked_invalid(_dense(essays, names))
    holders = np.bincount(
        np.hstack([essay.ngrams.indices for essay in essays]), minlength=2 * _BUCKETS
    )
    arrays = {
        "names": np.array(names),
        "means": dense.mean(0).filled(0),
        "spreads": dense.std(0).filled(1).clip(1e-6),
        "idf": np.where(holders > 1, 1 + np.log(len(essays) / holders.clip(1)), 0).astype(
            np.float32
        ),
        "scale": np.array([ratings.min(), ratings.max()]),
    }
    design = _design(essays, arrays)
    emphases = _emphases(names, design.shape[1])
    ridge = Ridge(_PENALTY).fit(design.multiply(emphases).tocsr(), ratings)
    return arrays | {
        "weights": (ridge.coef_ * emphases).astype(np.float32),
        "intercept": np.array(ridge.intercept_),
    }


def _predict(essays: Sequence[Essay], arrays: dict[str, np.ndarray]) -> np.ndarray:
    return np.asarray(
        (_design(essays, arrays) @ arrays["weights"] + arrays["intercept"]).clip(*arrays["scale"])
    )


def _accuracy(ratings: np.ndarray, predictions: np.ndarray) -> dict[str, float]:
    """Kappa compares points of the scale: its own steps, or twenty if those are finer."""
    from sklearn.metrics import cohen_kappa_score, root_mean_squared_error

    step = max(np.diff(np.unique(ratings)).min(), np.ptp(ratings) / 20)
    points = [
        ((values.clip(ratings.min(), ratings.max()) - ratings.min()) / step).round().astype(int)
        for values in (ratings, predictions)
    ]
    kappa = cohen_kappa_score(*points, labels=np.arange(points[0].max() + 1), weights="quadratic")
    return {"rmse": float(root_mean_squared_error(ratings, predictions)), "qwk": float(kappa)}


def cross_validate(essays: Sequence[Essay], ratings: np.ndarray, seed: int = 0) -> dict[str, float]:
    """Five-fold accuracy, beside that of a line through the logarithm of the word count."""
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold, cross_val_predict

    folds, predictions = KFold(_FOLDS, shuffle=True, random_state=seed), np.zeros(len(essays))
    for train, test in folds.split(ratings):
        predictions[test] = _predict(
            [essays[k] for k in test], _fit([essays[k] for k in train], ratings[train])
        )
    baseline = cross_val_predict(
        LinearRegression(), [[essay.measures["log_words"]] for essay in essays], ratings, cv=folds
    )
    return _accuracy(ratings, predictions) | {
        f"word_count_{name}": value for name, value in _accuracy(ratings, baseline).items()
    }


def _without_lost_measures(arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A rater of release 0.1.0 read that release's score and issues. Each now counts as average."""
    names = arrays["names"].tolist()
    lost = [k for k, name in enumerate(names) if name == "score" or name.startswith("issues_")]
    means = arrays["means"].copy()
    means[lost] = np.nan
    return arrays | {"means": means}


class Rater:
    """Predicts a rating. It keeps the assessor that it was trained with, encoder and all."""

    def __init__(
        self, assessor: Assessor, arrays: dict[str, np.ndarray], figures: dict[str, float]
    ) -> None:
        self.assessor, self.arrays, self.figures = assessor, arrays, figures

    @classmethod
    def train(
        cls, assessor: Assessor, essays: Sequence[Essay], ratings: Sequence[float], seed: int = 0
    ) -> Rater:
        if len(essays) < MIN_ESSAYS or len(set(ratings)) < 2:
            raise CoherenceError(
                f"a rater needs at least {MIN_ESSAYS} essays and two different ratings; there are "
                f"{len(essays)} and {len(set(ratings))}"
            )
        values = np.array(ratings, float)
        return cls(
            assessor,
            _fit(essays, values),
            {"essays": len(essays), **cross_validate(essays, values, seed)},
        )

    def rate(
        self,
        discourse: Discourse,
        writing: Writing,
        assessment: Assessment,
        made_by: tuple[str, str, str],
    ) -> float | None:
        """made_by: Their parser, coreference and assessor. Unless its own, it starts again."""
        encoder = self.assessor.neural.encoder
        if made_by != (encoder.version, "same_head", self.assessor.version):
            outputs = encoder([sentence.words for sentence in discourse.sentences])
            discourse = Discourse.of(
                (ParsedSentence.of(*output) for output in outputs), encoder=encoder.version
            )
            [assessment] = self.assessor.assess([(discourse, writing)])
        if assessment.score is None:
            return None
        essay = read_essay(self.assessor, discourse, writing, assessment)
        return float(_predict([essay], self.arrays)[0])

    @cached_property
    def version(self) -> str:
        return storage.fingerprint(self.arrays["weights"].tobytes(), self.assessor.version.encode())

    def to_files(self) -> storage.Files:
        meta = {"kind": "rater", "figures": self.figures}
        return storage.pack(meta, self.arrays) | storage.nest("assessor", self.assessor.to_files())

    @classmethod
    def from_files(cls, files: storage.Files) -> Rater:
        meta, arrays = storage.unpack(files)
        if meta.get("kind") != "rater":
            raise CoherenceError("it is not a rater; make one with `spacy-coherence train rater`")
        assessor = Assessor.from_files(storage.subfolder(files, "assessor"))
        return cls(assessor, _without_lost_measures(arrays), meta["figures"])

    @staticmethod
    def is_in(folder: Path) -> bool:
        meta = folder / "meta.json"
        with storage.loading(folder):
            return meta.is_file() and json.loads(meta.read_bytes()).get("kind") == "rater"

    @classmethod
    def load(cls, folder: Path) -> Rater:
        with storage.loading(folder):
            return cls.from_files(storage.read_folder(folder))
