"""The conditional discourse-new model (Elsner and Charniak, 2008)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse
from ...entities.mentions import Mention
from ...errors import CoherenceError
from ...syntax.trees import PROPER_NOUNS, Tree
from .. import base, linear
from .new_and_old import (
    NEW,
    OLD,
    SINGLETON,
    NounPhrase,
    first_mention_scorer,
    first_mentions,
    noun_phrases,
)

_MAX_COUNTED = 12
_ARTICLES = {"the": "the", "a": "a/an", "an": "a/an"}


def modifiers(mention: Mention) -> tuple[list[Tree], list[Tree]]:
    """The children beside the head, at every level: the left ones and the right, each outward."""
    left: list[Tree] = []
    right: list[Tree] = []
    node, head = mention.node, mention.head
    while children := node.children:
        k = 0
        while children[k].end <= head:
            k += 1
        left += children[:k]
        right += children[:k:-1]
        node = children[k]
    return left[::-1], right[::-1]


class _Form(NamedTuple):
    """All that a phrase's features depend on. Few forms are common."""

    before: int
    after: int
    tag: str
    left: tuple[str, ...]
    right: tuple[str, ...]
    others: tuple[str, ...]


def _form(mention: Mention) -> _Form:
    node = mention.node
    left, right = modifiers(mention)
    others = [a for c in left if c.label == "DT" and (a := _ARTICLES.get(c.word.lower()))]
    for side, child in (("first", node.children[0]), ("last", node.children[-1])):
        if child.label in PROPER_NOUNS and child.word.endswith("."):
            others.append(f"{side} is abbreviated")
    return _Form(
        mention.head - node.start,
        node.end - mention.head - 1,
        mention.tag,
        tuple([child.label for child in left]),
        tuple([child.label for child in right]),
        tuple(others),
    )


@lru_cache(maxsize=20_000)
def _features(form: _Form) -> tuple[str, ...]:
    return (
        "bias",
        f"words={min(form.before + 1 + form.after, _MAX_COUNTED)}",
        f"words before={min(form.before, _MAX_COUNTED)}",
        f"words after={min(form.after, _MAX_COUNTED)}",
        f"head={form.tag}",
        *(f"before={label}" for label in form.left),
        *(f"after={label}" for label in form.right),
        *form.others,
    )


def _detection_features(phrases: Sequence[NounPhrase], new_head: bool) -> Iterator[tuple[str, ...]]:
    seen = set()
    for phrase in phrases:
        is_seen = new_head and phrase.mention.word in seen
        yield _features(_form(phrase.mention)) + ("head seen",) * is_seen
        seen.add(phrase.mention.word)


class DiscourseNew(base.Model):
    """A noun phrase's form tells whether it should be the first to mention its entity."""

    name = "discourse-new"

    class Settings(base.Settings):
        penalty: float = Field(1.0, gt=0, description="Weight of the squared weights")
        by_ref: bool = Field(False, description="Train on annotated chains, not on heads")
        new_head: bool = Field(False, description="For detection: note heads seen before")

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        examples, labels = [], []
        for discourse in documents:
            phrases = noun_phrases(discourse, settings.by_ref)
            for phrase, features in zip(
                phrases, _detection_features(phrases, settings.new_head), strict=True
            ):
                if settings.new_head or phrase.label != SINGLETON:
                    examples.append(features)
                    labels.append(phrase.label != OLD)
        base.require(
            labels.count(False), "annotated chains" if settings.by_ref else "repeated nouns"
        )
        return linear.fit_named(examples, labels, settings.penalty)

    @cached_property
    def _weights(self) -> dict[str, float]:
        return linear.weight_map(self.arrays)

    def detect(self, phrases: Sequence[NounPhrase]) -> np.ndarray:
        """The log odds that each of a text's phrases is new."""
        examples = _detection_features(phrases, self.settings.new_head)
        return np.array([sum(map(self._weights.get, names, repeat(0.0))) for names in examples])

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        if self.settings.new_head:
            raise CoherenceError(
                "a model trained with new_head detects new phrases, but cannot score orders"
            )
        return first_mention_scorer(len(discourse), *self._label_scores(discourse))

    def _label_scores(self, discourse: Discourse) -> tuple[list[NounPhrase], np.ndarray]:
        def compute() -> tuple[list[NounPhrase], np.ndarray]:
            phrases = noun_phrases(discourse)
            return phrases, linear.log_sigmoid(self.detect(phrases)[:, None] * [1, -1, 1])

        return discourse.remember(self, compute)

    def _score_relinked(self, discourse: Discourse, orders: np.ndarray) -> np.ndarray:
        phrases, scores = self._label_scores(discourse)
        is_first = first_mentions(discourse, phrases, orders)
        return np.asarray(np.where(is_first, scores[:, NEW], scores[:, OLD]).sum(1))

    def parameters(self) -> Iterator[str]:
        yield "Weights towards a first mention:"
        yield from linear.strongest(self.arrays["features"], self.arrays["weights"])
