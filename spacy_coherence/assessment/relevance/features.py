"""What the relevance networks are told of a prompt and a text."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist

from .gist import N_TRAITS, Gist, Lexicon, stems_of, unit

N_TERM_FEATURES, N_WHOLE_FEATURES, N_PARAGRAPH_FEATURES = N_TRAITS + 9, 15, 14
# Near spellings are sought among so many of the other side's stems.
_SPELLINGS = 300
_NEAR_SPELLING = 0.85
_EARLY_STEMS = 8


class Match(NamedTuple):
    """asked: A row for each term of the prompt, on how the text takes it up.

    offered: A row for each term of the text, on how the prompt called for it.
    whole: How the two compare as wholes.
    """

    asked: np.ndarray
    offered: np.ndarray
    whole: np.ndarray


def _term_rows(own: Gist, other: Gist) -> np.ndarray:
    counts = np.array([other.counts.get(stem, 0) for stem in own.terms])
    places = np.array([other.places.get(stem, np.inf) for stem in own.terms])
    others = list(islice(other.counts, _SPELLINGS))
    spellings = cdist(own.terms, others, scorer=JaroWinkler.similarity).max(1, initial=0)
    columns = [
        counts > 0,
        np.log1p(counts),
        1 / (1 + places / _EARLY_STEMS),
        [not phrases.isdisjoint(other.pairs) for phrases in own.phrases],
        (spellings - _NEAR_SPELLING).clip(0) / (1 - _NEAR_SPELLING),
        (own.meanings @ other.meanings.T).max(1, initial=0),
        (own.meanings @ other.sentences.T).max(1),
        own.meanings @ other.centre,
        np.full(len(counts), np.log1p(other.length) / 4),
    ]
    return np.hstack([own.traits, np.array(columns, np.float32).T])


def match(prompt: Gist, text: Gist) -> Match:
    likeness = text.sentences @ prompt.sentences.T
    best = likeness.max(1)
    whole = [
        text.centre @ prompt.centre,
        best.max(),
        np.sort(best)[-3:].mean(),
        best.mean(),
        best[0],
        best[:2].max(),
        best[-1],
        likeness.max(0).mean(),
        text.centre @ prompt.sentences[0],
        text.centre @ prompt.sentences[-1],
        (text.sentences @ text.centre).mean(),
        np.log(len(text.sentences)) / 3,
        np.log(len(prompt.sentences)) / 3,
        np.log1p(text.length) / 4,
        np.log1p(prompt.length) / 4,
    ]
    return Match(_term_rows(prompt, text), _term_rows(text, prompt), np.array(whole, np.float32))


def paragraph_rows(
    prompt: Gist, paragraphs: Sequence[str], vectors: Sequence[np.ndarray], lexicon: Lexicon
) -> np.ndarray:
    """For each paragraph, how it compares with the prompt and with the rest of its text."""
    bags = [sorted(set(stems_of(paragraph))) for paragraph in paragraphs]
    holders = Counter(stem for bag in bags for stem in bag)
    total = np.vstack(vectors).sum(0)
    centres = unit(np.array([own.sum(0) for own in vectors]))
    rests = unit(np.array([total - own.sum(0) for own in vectors]))
    typical = (centres * rests).sum(1)
    rows = []
    for k, (bag, own) in enumerate(zip(bags, vectors, strict=True)):
        rarities = lexicon.rarities(bag)
        shared = rarities * [holders[stem] > 1 for stem in bag]
        asked = rarities * [stem in prompt.counts for stem in bag]
        rows.append(
            [
                centres[k] @ prompt.centre,
                (own @ prompt.sentences.T).max(),
                rests[k] @ prompt.centre,
                typical[k],
                (own @ rests[k]).max(),
                max(centres[k] @ centres[j] for j in (k - 1, k + 1) if 0 <= j < len(bags)),
                (typical.sum() - typical[k]) / (len(bags) - 1),
                shared.sum() / (rarities.sum() + 1),
                np.log1p((shared**2).sum()),
                shared.max(initial=0),
                np.log1p(asked.sum()),
                np.log1p(len(bag)) / 4,
                np.log1p(len(holders) - len(bag)) / 4,
                np.log(len(own)) / 3,
            ]
        )
    return np.array(rows, np.float32)
