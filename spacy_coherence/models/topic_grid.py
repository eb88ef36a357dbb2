"""The unified model of topics and entities (Elsner, Austerweil and Charniak, 2007).

The paper samples an unbounded set of topics under Pitman-Yor priors; here a fixed number is
fitted by EM.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from ..entities.discourse import Discourse
from ..syntax.trees import NOUNS
from . import base, hmm, lexical
from .choices import Choices, Slots
from .content_hmm import general_words
from .orders import identity
from .relaxed_grid import RelaxedGrid, RelaxedSettings, log_chances


def _other_words(discourse: Discourse) -> list[list[str]]:
    """Each sentence's words, but for the nouns, which are generated as entities."""
    return [general_words(s, skipped=NOUNS) for s in discourse.sentences]


class _Text:
    def __init__(self, discourse: Discourse, settings: Any, ids: Mapping[str, int]) -> None:
        self.slots = Slots(discourse.grid, settings)
        self.heads = np.array(
            [ids.get(head[:24], lexical.UNKNOWN) for head in discourse.grid.heads], int
        )
        words = [
            (i, ids.get(word, lexical.UNKNOWN))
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


class TopicGrid(base.Model):
    """Hidden topics generate words and new entities; known entities also heed the relaxed grid."""

    name = "topic-grid"

    class Settings(RelaxedSettings):
        topics: int = Field(20, ge=1, le=200, description="Hidden states")
        iterations: int = Field(30, ge=1, le=1000, description="Rounds of EM")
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
            0.1, gt=0, description="Added to each transition's count"
        )
        max_words: int = Field(10_000, ge=1, description="Size of the vocabulary")
        seed: int = Field(0, ge=0, description="Seeds the random start")

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        arrays = RelaxedGrid._fit(documents, settings)
        bags = (
            bag
            for d in documents
            for bag in (*_other_words(d), [head[:24] for head in d.grid.heads])
        )
        arrays["words"] = lexical.vocabulary(bags, settings.max_words)
        ids = lexical.word_ids(arrays["words"])
        texts = [_Text(discourse, settings, ids) for discourse in documents if len(discourse)]
        choices = [Choices(text.slots, identity(text.slots.grid.n_sentences)) for text in texts]
        rng = np.random.default_rng(settings.seed)
        states = [
            rng.dirichlet(np.ones(settings.topics), text.slots.grid.n_sentences) for text in texts
        ]
        steps = np.zeros((settings.topics + 1, settings.topics + 1))
        for iteration in range(settings.iterations + 1):
            other, entities = (
                np.zeros((len(ids), settings.topics)),
                np.zeros((2, len(ids), settings.topics)),
            )
            for text, choice, state in zip(texts, choices, states, strict=True):
                np.add.at(other, text.words, state[text.word_sentence])
                np.add.at(
                    entities,
                    (choice.is_known[0].astype(int), text.heads[choice.entity[0]]),
                    state[text.slots.sentence],
                )
            counts = {"other": other, "new": entities[0], "known": entities[1]}
            arrays |= {name: table.astype(np.float32) for name, table in counts.items()}
            arrays["transitions"] = hmm.smoothed(steps, settings.transition_smoothing)
            if iteration < settings.iterations:
                topics = _Topics(arrays, settings)
                emissions = (
                    topics.word_emissions(t) + topics.entity_emissions(t, c)[0]
                    for t, c in zip(texts, choices, strict=True)
                )
                found = [hmm.posteriors(arrays["transitions"], each) for each in emissions]
                states, steps = (
                    [state for state, _ in found],
                    np.sum([step for _, step in found], 0),
                )
        return arrays

    @cached_property
    def _tables(self) -> tuple[dict[str, int], _Topics]:
        return lexical.word_ids(self.arrays["words"]), _Topics(self.arrays, self.settings)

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
