"""What the discourse-new models share: the noun phrases they score, and their labels by order."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ...entities.discourse import Discourse, ParsedSentence
from ...entities.mentions import Mention
from ...syntax.trees import NOUNS
from ..base import Scorer
from ..tables import earliest, positions

NEW, OLD, SINGLETON = range(3)


class NounPhrase(NamedTuple):
    """A full noun phrase with a noun as its head; `label` holds for the text's own order.

    number: The mention's, counted through the text.
    """

    sentence: ParsedSentence
    mention: Mention
    position: int
    chain: int
    label: int
    number: int


def noun_phrases(discourse: Discourse, by_ref: bool = False) -> list[NounPhrase]:
    """by_ref: Chains are the annotated ones; otherwise they are the discourse's entities."""
    found: list[tuple[ParsedSentence, Mention, int, int, Hashable]] = []
    before = 0
    for i, sentence in enumerate(discourse.sentences):
        full = [
            (m.node.start, k, m)
            for k, m in enumerate(sentence.mentions)
            if m.is_full and m.tag in NOUNS
        ]
        for _, k, mention in sorted(full):
            chain: int | None = discourse.entity_ids[i][k]
            if by_ref:
                chain = discourse.chains[i][k] if discourse.chains else mention.chain
            key: Hashable = (i, k) if chain is None or chain < 0 else chain
            found.append((sentence, mention, i, before + k, key))
        before += len(sentence.mentions)
    sizes = Counter(chain for *_, chain in found)
    numbers: dict[Hashable, int] = {}
    phrases = []
    for sentence, mention, i, number, key in found:
        label = SINGLETON if sizes[key] == 1 else OLD if key in numbers else NEW
        phrases.append(
            NounPhrase(sentence, mention, i, numbers.setdefault(key, len(numbers)), label, number)
        )
    return phrases


def first_mention_scorer(n: int, phrases: Sequence[NounPhrase], scores: np.ndarray) -> Scorer:
    """scores: For each phrase, its log probability under each label."""
    columns = np.array([(p.chain, p.position, p.label) for p in phrases], int).reshape(-1, 3)
    chain, sentence, label = columns.T
    scores, alone = scores.reshape(-1, 3), label == SINGLETON
    constant = scores[alone, SINGLETON].sum() + scores[~alone, OLD].sum()
    # Only a chain's first phrase in each sentence can be its first in the text.
    _, firsts = np.unique(chain * n + sentence, return_index=True)
    firsts = firsts[~alone[firsts]]
    gains = scores[firsts, NEW] - scores[firsts, OLD]

    def score(orders: np.ndarray) -> np.ndarray:
        return constant + gains.take(earliest(orders, sentence[firsts], chain[firsts])).sum(1)

    return Scorer(n, len(phrases), score)


def first_mentions(
    discourse: Discourse, phrases: Sequence[NounPhrase], orders: np.ndarray
) -> np.ndarray:
    """For each order, with its own coreference, whether each phrase is its entity's first."""
    number, sentence = np.array([(p.number, p.position) for p in phrases], int).reshape(-1, 2).T
    entities = discourse.relinked(orders)[:, number]
    entities = np.where(entities < 0, -1 - number, entities)
    by_entity = np.argsort(entities * len(discourse) + positions(orders)[:, sentence], 1, "stable")
    ordered, is_first = np.take_along_axis(entities, by_entity, 1), np.zeros(entities.shape, bool)
    np.put_along_axis(is_first, by_entity, np.diff(ordered, prepend=ordered[:, :1] - 1) != 0, 1)
    return is_first
