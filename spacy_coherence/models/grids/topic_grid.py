"""The unified model of topics and entities (Elsner, Austerweil and Charniak, 2007).

The paper samples an unbounded set of topics under Pitman-Yor priors; here a fixed number is
fitted by EM.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Literal

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse
from ...syntax.trees import NOUNS
from .. import base
from ..lexical import hmm, word_tables
from ..lexical.content_hmm import general_words
from ..orders import identity
from .choices import Choices, Slots
from .relaxed_grid import RelaxedGrid, RelaxedSettings, log_chances

_TABLES = ("other", "new", "known")


def _other_words(discourse: Discourse) -> list[list[str]]:
    """Each sentence's words, but for the nouns, which are generated as entities."""
    return [general_words(s, skipped=NOUNS) for s in discourse.sentences]


class _Text:
    def __init__(self, discourse: Discourse, settings: Any, ids: Mapping[str, int]) -> None:
        self.slots = Slots(discourse.grid, settings)
        self.heads = np.array(
            [ids.get(head[:24], word_tables.UNKNOWN) for head in discourse.grid.heads], int
        )
        words = [
            (i, ids.get(word, word_tables.UNKNOWN))
            for i, each in enumerate(_other_words(discourse))
            for word in each
        ]
        self.word_sentence, self.words = np.array(words, int).reshape(-1, 2).T


class _Topics:
    """Emission probabilities, from expected counts by word and topic."""

    def __init__(self, arrays: base.Arrays, settings: Any) -> None:
        self._arrays, self._backoff = arrays, settings.backoff
        self._other, self._new = (
            self._smoothed(arrays[name], settings) for name in ("other", "new")
        )
        self._known = (arrays["known"].astype(float) - settings.discount).clip(0)

    @staticmethod
    def _smoothed(counts: np.ndarray, settings: Any) -> np.ndarray:
        """Discounted, as a Pitman-Yor prior would have it, towards the words' overall frequency."""
        counts = counts.astype(float)
        overall = (counts.sum(1, keepdims=True) + 0.5) / (counts.sum() + 0.5 * len(counts))
        kept = counts - settings.discount * counts.clip(max=1)
        spare = counts.sum(0) - kept.sum(0) + settings.concentration
        return np.asarray(
            np.log((kept + spare * overall) / (counts.sum(0) + settings.concentration))
        )

    def word_emissions(self, text: _Text) -> np.ndarray:
        emissions = np.zeros((text.slots.grid.n_sentences, self._other.shape[1]))
        np.add.at(emissions, text.word_sentence, self._other[text.words])
        return emissions

    def entity_emissions(self, text: _Text, choices: Choices) -> np.ndarray:
        """By order, sentence and topic."""
        known, is_known = self._known[text.heads], choices.is_known[..., None]
        chosen = known[choices.entity] * is_known
        left = choices.remaining(choices.is_available @ known, chosen)
        by_grid = choices.fill_chances(self._arrays["weights"])[..., None]
        logs = np.where(
            is_known,
            np.log((chosen + self._backoff * by_grid) / (left + self._backoff)),
            self._new[text.heads][choices.entity],
        )
        return np.asarray(
            (np.arange(text.slots.grid.n_sentences)[:, None] == text.slots.sentence).astype(float)
            @ logs
        )


def _start(n: int, settings: Any, rng: np.random.Generator) -> np.ndarray:
    """Each sentence's first distribution over topics."""
    shares = rng.dirichlet(np.ones(settings.topics), n)
    if settings.start == "position":
        gaps = (np.arange(n)[:, None] + 0.5) / n - (
            np.arange(settings.topics) + 0.5
        ) / settings.topics
        shares *= np.exp(-((gaps / 0.1) ** 2))
    return np.asarray(shares / shares.sum(1, keepdims=True))


class TopicGrid(base.Model):
    """Hidden topics generate words and new entities; known entities also heed the relaxed grid."""

    name = "topic-grid"

    class Settings(RelaxedSettings):
        topics: int = Field(40, ge=1, le=200, description="Hidden states")
        iterations: int = Field(10, ge=1, le=1000, description="Rounds of EM")
        concentration: float = Field(
            100.0, gt=0, description="Pull of each topic towards the corpus's words"
        )
        discount: float = Field(
            0.75, ge=0, lt=1, description="Taken from each word's count in a topic"
        )
        backoff: float = Field(
            100.0, gt=0, description="Weight of the grid in choosing a known entity"
        )
        transition_smoothing: float = Field(
            0.01, gt=0, description="Added to each transition's count"
        )
        max_words: int = Field(10_000, ge=1, description="Size of the vocabulary")
        start: Literal["position", "random"] = Field(
            "position", description="Whether each topic starts out tied to a part of the text"
        )
        seed: int = Field(0, ge=0, description="Seeds the random start")

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        arrays = RelaxedGrid._fit(documents, settings)
        bags = (
            bag
            for d in documents
            for bag in (*_other_words(d), [head[:24] for head in d.grid.heads])
        )
        arrays["words"] = word_tables.vocabulary(bags, settings.max_words)
        ids = word_tables.word_ids(arrays["words"])
        texts = [_Text(discourse, settings, ids) for discourse in documents if len(discourse)]
        choices = [Choices(text.slots, identity(text.slots.grid.n_sentences)) for text in texts]
        rng = np.random.default_rng(settings.seed)
        states = [_start(text.slots.grid.n_sentences, settings, rng) for text in texts]
        steps = hmm.independent_steps(states)
        counts = np.zeros((hmm.FOLDS, len(_TABLES), len(ids), settings.topics))

        def count(fold: int) -> None:
            counts[fold] = 0
            for k in range(fold, len(texts), hmm.FOLDS):
                text, choice = texts[k], choices[k]
                np.add.at(counts[fold, 0], text.words, states[k][text.word_sentence])
                kinds = 1 + choice.is_known[0], text.heads[choice.entity[0]]
                np.add.at(counts[fold], kinds, states[k][text.slots.sentence])

        for fold in range(hmm.FOLDS):
            count(fold)
        for _ in range(settings.iterations):
            transitions, steps = hmm.smoothed(steps, settings.transition_smoothing), 0 * steps
            for fold in range(hmm.FOLDS):
                others = (counts.sum(0) - counts[fold]).clip(0)
                topics = _Topics(arrays | dict(zip(_TABLES, others, strict=True)), settings)
                for k in range(fold, len(texts), hmm.FOLDS):
                    emissions = topics.word_emissions(texts[k])
                    emissions += topics.entity_emissions(texts[k], choices[k])[0]
                    states[k], taken = hmm.posteriors(transitions, emissions)
                    steps += taken
                count(fold)
        arrays["transitions"] = hmm.smoothed(steps, settings.transition_smoothing)
        return arrays | dict(zip(_TABLES, counts.sum(0).astype(np.float32), strict=True))

    @cached_property
    def _tables(self) -> tuple[dict[str, int], _Topics]:
        return word_tables.word_ids(self.arrays["words"]), _Topics(self.arrays, self.settings)

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        ids, topics = self._tables
        text = _Text(discourse, self.settings, ids)
        words = topics.word_emissions(text)

        def score_batch(orders: np.ndarray) -> np.ndarray:
            choices = Choices(text.slots, orders)
            emissions = np.take_along_axis(
                words + topics.entity_emissions(text, choices), orders[..., None], 1
            )
            return hmm.log_likelihood(self.arrays["transitions"], emissions) + log_chances(
                self.arrays, text.slots, choices
            )

        def score(orders: np.ndarray) -> np.ndarray:
            return np.hstack(
                [score_batch(batch) for batch in base.in_batches(orders, text.slots.roles.size)]
            )

        return base.Scorer(len(discourse), len(text.words) + len(text.slots.role), score)

    def parameters(self) -> Iterator[str]:
        counts = self.arrays["other"] + self.arrays["new"] + self.arrays["known"]
        yield from hmm.describe_states(self.arrays["transitions"], self.arrays["words"], counts)
