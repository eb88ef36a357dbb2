"""The overall score's weights: one for each signal, and a bias."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from scipy.optimize import minimize
from scipy.special import log_expit, logit
from sklearn.model_selection import GroupKFold

from spacy_coherence.assessment.assessor import Assessor
from spacy_coherence.assessment.results import Layout
from spacy_coherence.assessment.signals import SIGNALS, logarithms
from spacy_coherence.entities.discourse import Discourse, ParsedSentence
from spacy_coherence.syntax.sentences import find_sentences
from spacy_coherence.tasks.discrimination import random_orders

from .. import rated_sets
from .workspace import parse_texts

NEUTRAL = dict.fromkeys(("bias", *SIGNALS), 0.0)
# The rated sets hold hardly any shuffled, unrelated, repeated or unpunctuated text, so the signals
# that catch those have a least weight, as has the share of sound sentences, which `wording` would
# otherwise crowd out. No signal may count backwards.
_LEAST = {
    "order": 0.8,
    "flow": 0.3,
    "focus": 1.1,
    "soundness": 1.0,
    "punctuation": 3.5,
    "progress": 2.5,
}
# The scores of the median edited text, and of the median shuffle of one.
_ANCHORS = (0.82, 0.42)
_FOLDS = 5

Signals = Mapping[str, float | None]


class RatedSignals(NamedTuple):
    """Each text's logarithms of its signals (NaN if it has no score), its rating and its group."""

    logs: np.ndarray
    ratings: np.ndarray
    groups: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[rated_sets.Rated], signals: Sequence[Signals]) -> "RatedSignals":
        logs = [
            np.full(len(SIGNALS), np.nan) if each["order"] is None else logarithms(each)
            for each in signals
        ]
        return cls(
            np.array(logs), np.array([r.rating for r in rows]), np.array([r.group for r in rows])
        )

    def select(self, rows: np.ndarray) -> "RatedSignals":
        return RatedSignals(*(column[rows] for column in self))

    def leads(self, within_groups: bool) -> np.ndarray:
        """For each two texts that people ranked, the better one's row minus the worse one's."""
        logs, ratings, groups = self.select(~np.isnan(self.logs[:, 0]))
        better, worse = np.nonzero(
            (ratings[:, None] > ratings) & ((groups[:, None] == groups) | (not within_groups))
        )
        return np.asarray(logs[better] - logs[worse])


def _fit(summaries: RatedSignals, stories: RatedSignals) -> np.ndarray:
    leads = summaries.leads(within_groups=True), stories.leads(within_groups=False)

    def loss(weights: np.ndarray) -> float:
        return float(
            1e-4 * weights @ weights - sum(log_expit(each @ weights).mean() for each in leads)
        )

    return np.asarray(
        minimize(
            loss, np.ones(len(SIGNALS)), bounds=[(_LEAST.get(name, 0), None) for name in SIGNALS]
        ).x
    )


def cross_validate(summaries: RatedSignals, stories: RatedSignals) -> list[list[float | None]]:
    """Each text's score under weights fitted without its article or story."""
    sets = summaries, stories
    scores = [np.zeros(len(each.logs)) for each in sets]
    for folds in zip(
        *(GroupKFold(_FOLDS).split(each.logs, groups=each.groups) for each in sets), strict=True
    ):
        trained = [each.select(train) for each, (train, _) in zip(sets, folds, strict=True)]
        weights = _fit(*trained)
        for column, each, known, (_, test) in zip(scores, sets, trained, folds, strict=True):
            column[test] = (each.logs[test] - np.nanmean(known.logs, 0)) @ weights
    return [[None if np.isnan(score) else score for score in column.tolist()] for column in scores]


def fit_signal_weights(
    assessor: Assessor, excerpts: Sequence[Discourse], corpora: Path
) -> dict[str, float]:
    """People's ratings give the weights' proportions; edited text and shuffles, their scale."""

    def signals(text: Discourse) -> Signals:
        return assessor.assess(text, Layout.one_paragraph(len(text))).signals

    def read(rows: Sequence[rated_sets.Rated]) -> RatedSignals:
        nlp = spacy.blank("en")
        parsed: list[list[ParsedSentence]] = parse_texts(
            [[s.words for s in find_sentences(nlp(row.text))] for row in rows]
        )
        return RatedSignals.of(
            rows,
            [
                signals(Discourse.of(text, encoder=assessor.neural.encoder.version))
                for text in parsed
            ],
        )

    weights = _fit(read(rated_sets.summeval(corpora)), read(rated_sets.cohesentia(corpora)))
    shuffled = [text.select(random_orders(text, 1)[0]) for text in excerpts]
    medians = [
        np.median(
            [
                logarithms(each) @ weights
                for each in map(signals, texts)
                if each["order"] is not None
            ]
        )
        for texts in (excerpts, shuffled)
    ]
    scale, bias = np.polyfit(medians, logit(_ANCHORS), 1)
    return dict(zip(NEUTRAL, np.r_[bias, scale * weights].round(4).tolist(), strict=True))
