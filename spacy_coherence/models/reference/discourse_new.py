"""The conditional discourse-new model (Elsner and Charniak, 2008)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse
from ...entities.mentions import Mention
from ...errors import CoherenceError
from ...syntax.heads import head_path
from ...syntax.trees import PROPER_NOUNS, Tree
from .. import base, linear
from .new_and_old import OLD, SINGLETON, NounPhrase, first_mention_scorer, noun_phrases

_MAX_COUNTED = 12


def modifiers(mention: Mention) -> tuple[list[Tree], list[Tree]]:
    """The children beside the head, at every level: the left ones and the right, each outward."""
    left, right = [], []
    for node in reversed(head_path(mention.node)[:-1]):
        left += [child for child in reversed(node.children) if child.end <= mention.head]
        right += [child for child in node.children if child.start > mention.head]
    return left, right


def _features(mention: Mention) -> list[str]:
    node = mention.node
    left, right = modifiers(mention)
    counts = node.end - node.start, mention.head - node.start, node.end - mention.head - 1
    features = [
        "bias",
        f"words={min(counts[0], _MAX_COUNTED)}",
        f"words before={min(counts[1], _MAX_COUNTED)}",
        f"words after={min(counts[2], _MAX_COUNTED)}",
        f"head={mention.tag}",
        *(f"before={child.label}" for child in left),
        *(f"after={child.label}" for child in right),
    ]
    for child in left:
        if child.label == "DT" and child.word.lower() in ("the", "a", "an"):
            features.append("the" if child.word.lower() == "the" else "a/an")
    for side, child in (("first", node.children[0]), ("last", node.children[-1])):
        if child.label in PROPER_NOUNS and child.word.endswith("."):
            features.append(f"{side} is abbreviated")
    return features


def _detection_features(phrases: Sequence[NounPhrase], new_head: bool) -> Iterator[list[str]]:
    seen = set()
    for phrase in phrases:
        yield _features(phrase.mention) + ["head seen"] * (new_head and phrase.mention.word in seen)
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
        return np.array([sum(self._weights.get(name, 0.0) for name in names) for names in examples])

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        if self.settings.new_head:
            raise CoherenceError(
                "a model trained with new_head detects new phrases, but cannot score orders"
            )
        phrases = noun_phrases(discourse)
        scores = linear.log_sigmoid(self.detect(phrases)[:, None] * [1, -1, 1])
        return first_mention_scorer(len(discourse), phrases, scores)

    def parameters(self) -> Iterator[str]:
        yield "Weights towards a first mention:"
        yield from linear.strongest(self.arrays["features"], self.arrays["weights"])
