"""Can a model tell the first mention of an entity from a later one?"""

from collections.abc import Iterable

import numpy as np

from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..models.reference.discourse_new import DiscourseNew
from ..models.reference.new_and_old import OLD, noun_phrases


def detection_accuracy(model: DiscourseNew, documents: Iterable[Discourse]) -> dict[str, float]:
    """Against gold chains, beside calling every phrase new, and calling each unseen head new."""
    rows = []
    for discourse in documents:
        phrases, heads = noun_phrases(discourse, by_ref=True), set()
        for phrase, odds in zip(phrases, model.detect(phrases), strict=True):
            rows.append((phrase.label != OLD, odds > 0, phrase.mention.word not in heads))
            heads.add(phrase.mention.word)
    if not rows:
        raise CoherenceError("the documents have no noun phrases")
    is_new, guessed, by_head = np.array(rows).T
    return {
        "accuracy": float((guessed == is_new).mean()),
        "all_new_accuracy": float(is_new.mean()),
        "same_head_accuracy": float((by_head == is_new).mean()),
        "phrases": len(rows),
    }
