"""What the discourse-new models share: the noun phrases they score, and their labels by order."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ...entities.discourse import Discourse, ParsedSentence
from ...entities.mentions import Mention
from ...syntax.trees import NOUNS
from ..base import Scorer
from ..tables import earliest

NEW, OLD, SINGLETON = range(3)


class NounPhrase(NamedTuple):
    """A full noun phrase with a noun as its head; `label` holds for the text's own order."""

    sentence: ParsedSentence
    mention: Mention
    position: int
    chain: int
    label: int


def noun_phrases(discourse: Discourse, by_ref: bool = False) -> list[NounPhrase]:
    """by_ref: Chains are the annotated ones; otherwise they are the discourse's entities."""
    found: list[tuple[ParsedSentence, Mention, int, Hashable]] = []
    for i, sentence in enumerate(discourse.sentences):
        pairs = zip(sentence.mentions, discourse.entity_ids[i], strict=True)
        for k, (mention, entity) in sorted(
            enumerate(pairs), key=lambda item: item[1][0].node.start
        ):
            if mention.is_full and mention.tag in NOUNS:
                chain = (
                    (discourse.chains[i][k] if discourse.chains else mention.chain)
                    if by_ref
                    else entity
                )
                found.append(
                    (sentence, mention, i, (i, k) if chain is None or chain < 0 else chain)
                )
    sizes = Counter(chain for *_, chain in found)
    numbers: dict[Hashable, int] = {}
    phrases = []
    for sentence, mention, i, key in found:
        label = SINGLETON if sizes[key] == 1 else OLD if key in numbers else NEW
        phrases.append(
            NounPhrase(sentence, mention, i, numbers.setdefault(key, len(numbers)), label)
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
