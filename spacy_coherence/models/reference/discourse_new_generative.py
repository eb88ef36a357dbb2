"""The generative discourse-new model (Elsner and Charniak, 2007)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse
from ...entities.mentions import Mention
from .. import base, linear
from .discourse_new import modifiers
from .new_and_old import NEW, OLD, first_mention_scorer, noun_phrases

_FARTHEST = 4


def _events(mention: Mention, settings: Any) -> Iterator[tuple[str, str]]:
    """Each context, with what it generates: the head's tag, then each side's modifiers outward."""
    yield "head", mention.tag
    for side, children in zip(("left", "right"), modifiers(mention), strict=True):
        symbols = [
            f"DT/{child.word.lower()[:12]}" if child.label == "DT" else child.label
            for child in children
        ]
        history = ["START"] * settings.context
        for distance, symbol in enumerate([*symbols, "STOP"]):
            earlier = (
                [str(min(distance, _FARTHEST))]
                if settings.adjacent
                else history[len(history) - settings.context :]
            )
            yield " ".join([side, mention.tag, *earlier]), symbol
            history.append(symbol)


class GenerativeDiscourseNew(base.Model):
    """First, later and only mentions each generate their modifiers by their own Markov chain."""

    name = "discourse-new-generative"

    class Settings(base.Settings):
        context: int = Field(1, ge=0, le=4, description="Earlier modifiers that one depends on")
        adjacent: bool = Field(False, description="Depend on the distance from the head instead")
        smooth: float = Field(0.5, gt=0, lt=1, description="The absolute discount")
        by_ref: bool = Field(False, description="Train on annotated chains, not on heads")

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        counts: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
        for discourse in documents:
            for phrase in noun_phrases(discourse, settings.by_ref):
                for event in _events(phrase.mention, settings):
                    counts[event][phrase.label] += 1
        base.require(
            sum(row[OLD] for row in counts.values()),
            "annotated chains" if settings.by_ref else "repeated nouns",
        )
        return {"events": np.array(list(counts), str), "counts": np.array(list(counts.values()))}

    @cached_property
    def _tables(
        self,
    ) -> tuple[dict[tuple[str, str], np.ndarray], dict[str, np.ndarray], Counter[str]]:
        """Counts by event; each context's total and number of outcomes; each outcome's count."""
        events = dict(
            zip(map(tuple, self.arrays["events"].tolist()), self.arrays["counts"], strict=True)
        )
        contexts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((2, 3)))
        outcomes: Counter[str] = Counter()
        for (context, outcome), counts in events.items():
            contexts[context] += [counts, counts > 0]
            outcomes[outcome] += counts.sum()
        return events, dict(contexts), outcomes

    def _log_chance(self, event: tuple[str, str]) -> np.ndarray:
        """Under each label. The discounted mass goes to outcomes by their overall frequency."""
        events, contexts, outcomes = self._tables
        prior = (outcomes[event[1]] + 1) / (outcomes.total() + len(outcomes) + 1)
        total, kinds = contexts.get(event[0], np.zeros((2, 3)))
        kept = (events.get(event, np.zeros(3)) - self.settings.smooth).clip(0)
        return np.log(
            np.where(total, (kept + self.settings.smooth * kinds * prior) / total.clip(1), prior)
        )

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        phrases, chance = noun_phrases(discourse), cache(self._log_chance)
        scores = [sum(map(chance, _events(phrase.mention, self.settings))) for phrase in phrases]
        return first_mention_scorer(len(discourse), phrases, np.array(scores))

    def parameters(self) -> Iterator[str]:
        frequent = [
            event for event, counts in self._tables[0].items() if counts.sum() >= 20
        ] or list(self._tables[0])
        odds = np.array([self._log_chance(event)[[NEW, OLD]] @ [1, -1] for event in frequent])
        yield "Log odds of a first mention against a later one:"
        yield from linear.strongest([" -> ".join(event) for event in frequent], odds)
