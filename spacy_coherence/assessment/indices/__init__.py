"""Named cohesion measures, for researchers. docs/indices.md defines each one."""

from collections.abc import Mapping
from functools import cache
from itertools import groupby

import numpy as np

from ...entities.discourse import Discourse
from ...models.grids.columns import EDGE, Columns
from ...models.orders import identity
from ..signals import SIGNALS
from ..writing import Writing
from .diversity import diversity
from .givenness import givenness
from .linking import connectives
from .overlap import overlap
from .prompt import Prompt, prompt_overlap
from .similarity import similarity, topics_of
from .terms import count_words, terms_of
from .values import Indices, ratio

__all__ = ["Prompt", "index_names", "indices"]

_ROLE_NAMES = {3: "s", 2: "o", 1: "x", 0: "none"}


def _transitions(discourse: Discourse) -> Indices:
    grid = discourse.grid
    columns = Columns(grid, 1, np.zeros(len(grid.entities), int))
    counts = columns.counts(identity(len(discourse)), 1)[0, 0, :EDGE, :EDGE]
    return {
        f"transition_{first}_{second}": ratio(counts[a, b], counts.sum())
        for a, first in _ROLE_NAMES.items()
        for b, second in _ROLE_NAMES.items()
    }


def indices(
    discourse: Discourse,
    writing: Writing,
    signals: Mapping[str, float | None],
    prompt: Prompt | None = None,
) -> Indices:
    """The same names for every text; one that a text leaves undefined is None.

    discourse: With encodings. signals: Those of its assessment.
    """
    sentences, n_words = discourse.sentences, count_words(writing)
    paragraphs = [
        list(members)
        for _, members in groupby(range(len(sentences)), writing.layout.paragraphs.__getitem__)
    ]
    by_sentence, topics = list(map(terms_of, sentences)), topics_of(sentences)
    terms = [term for own in by_sentence for term in own]
    return {
        "n_words": n_words,
        "n_paragraphs": len(paragraphs),
        **overlap(by_sentence, paragraphs),
        **diversity(terms),
        **connectives(sentences, n_words),
        **givenness(terms, n_words),
        **similarity(topics, paragraphs),
        **prompt_overlap(prompt, terms, topics, discourse.encoder),
        **_transitions(discourse),
        **{f"signal_{name}": signals.get(name) for name in SIGNALS},
    }


@cache
def index_names() -> tuple[str, ...]:
    """In the order of `indices`. No model is loaded."""
    return tuple(indices(Discourse.of([]), Writing.of_words([]), {}))
