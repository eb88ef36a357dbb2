"""Named cohesion measures, for researchers. docs/indices.md defines each one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise

import numpy as np

from ..entities.discourse import Discourse, ParsedSentence
from ..models.grids.columns import EDGE, Columns
from ..models.orders import identity
from ..syntax.encoding import ORDER_SIZE, TOPIC_SIZE
from ..syntax.trees import NOUNS, VERBS
from ..syntax.words import FUNCTION_WORDS, stem
from .connectives import CONNECTIVES, connective_at
from .results import Layout

_CONTENT_TAGS = NOUNS | VERBS | {"JJ", "JJR", "JJS", "RB", "RBR", "RBS"}
_PRONOUN_TAGS = frozenset({"PRP", "PRP$"})
_WORD_CLASSES = {
    "noun": NOUNS,
    "argument": NOUNS | _PRONOUN_TAGS,
    "verb": VERBS,
    "content": _CONTENT_TAGS,
}
_ROLE_NAMES = {3: "s", 2: "o", 1: "x", 0: "none"}

Indices = dict[str, float | None]


def _mean(values: Iterable[float]) -> float | None:
    found = list(values)
    return float(np.mean(found)) if found else None


def _ratio(count: float, total: float) -> float | None:
    return float(count / total) if total else None


def _stems(sentence: ParsedSentence, tags: frozenset[str]) -> list[str]:
    pairs = zip(sentence.words, sentence.tags, strict=True)
    return [
        stem(w)
        for w, tag in pairs
        if tag in tags and (tag in _PRONOUN_TAGS or w.lower() not in FUNCTION_WORDS)
    ]


def _overlap(sentences: Sequence[ParsedSentence], paragraphs: Sequence[Sequence[int]]) -> Indices:
    found: Indices = {}
    for name, tags in _WORD_CLASSES.items():
        own = [set(_stems(sentence, tags)) for sentence in sentences]
        for unit, sets in (
            ("sentences", own),
            ("paragraphs", [set().union(*(own[k] for k in p)) for p in paragraphs]),
        ):
            shared = [len(a & b) for a, b in pairwise(sets)]
            found[f"{name}_overlap_{unit}"] = _ratio(sum(shared), sum(map(len, sets[:-1])))
            found[f"{name}_overlap_{unit}_binary"] = _mean(count > 0 for count in shared)
    return found


def _cosines(a: np.ndarray, b: np.ndarray) -> list[float]:
    return list((a * b).sum(1) / (np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)).clip(1e-9))


def _similarity(topics: np.ndarray, paragraphs: Sequence[Sequence[int]]) -> Indices:
    sums = np.array([topics[list(p)].sum(0) for p in paragraphs]).reshape(-1, topics.shape[1])
    series = {
        "similarity_sentences": _cosines(topics[:-1], topics[1:]),
        "similarity_paragraphs": _cosines(sums[:-1], sums[1:]),
        "givenness_semantic": _cosines(topics.cumsum(0)[:-1], topics[1:]),
    }
    found: Indices = {}
    for name, values in series.items():
        found[name], found[f"{name}_sd"] = _mean(values), float(np.std(values)) if values else None
    return found


def _incidences(sentences: Sequence[ParsedSentence]) -> Indices:
    n_words = sum(any(map(str.isalnum, word)) for sentence in sentences for word in sentence.words)
    classes: Counter[str] = Counter()
    for sentence in sentences:
        at = 0
        while at < len(sentence.words):
            kind, length = connective_at(sentence.words, at) or ("", 1)
            # "The first day" and "next week" are not connectives.
            classes[kind] += bool(kind) and (
                length > 1 or not sentence.tags[at].startswith(("JJ", "NN", "CD"))
            )
            at += length
    tags = Counter(tag for sentence in sentences for tag in sentence.tags)
    pronouns = sum(tags[tag] for tag in _PRONOUN_TAGS)
    content = Counter(word for sentence in sentences for word in _stems(sentence, _CONTENT_TAGS))
    demonstratives = sum(
        tag == "DT" and word.lower() in ("this", "that", "these", "those")
        for sentence in sentences
        for word, tag in zip(sentence.words, sentence.tags, strict=True)
    )
    return {
        "connectives_all": _ratio(1000 * classes.total(), n_words),
        **{f"connectives_{kind}": _ratio(1000 * classes[kind], n_words) for kind in CONNECTIVES},
        "givenness_repeated_content": _ratio(
            sum(count for count in content.values() if count > 1), n_words
        ),
        "givenness_pronouns": _ratio(pronouns, n_words),
        "givenness_pronouns_to_nouns": _ratio(pronouns, sum(tags[tag] for tag in NOUNS)),
        "givenness_demonstratives": _ratio(demonstratives, n_words),
        "n_words": n_words,
    }


def _transitions(discourse: Discourse) -> Indices:
    grid = discourse.grid
    counts = Columns(grid, 1, np.zeros(len(grid.entities), int)).counts(
        identity(len(discourse)), 1
    )[0, 0, :EDGE, :EDGE]
    return {
        f"transition_{first}_{second}": _ratio(counts[a, b], counts.sum())
        for a, first in _ROLE_NAMES.items()
        for b, second in _ROLE_NAMES.items()
    }


def indices(discourse: Discourse, layout: Layout, signals: Mapping[str, float | None]) -> Indices:
    """The same names for every text; one that a text leaves undefined is None.

    discourse: With encodings. signals: Those of its assessment.
    """
    sentences = discourse.sentences
    paragraphs = [
        list(members)
        for _, members in groupby(range(len(sentences)), layout.paragraphs.__getitem__)
    ]
    vectors = [sentence.encoding.vector[ORDER_SIZE:] for sentence in sentences if sentence.encoding]
    return {
        **_overlap(sentences, paragraphs),
        **_similarity(np.array(vectors, float).reshape(-1, TOPIC_SIZE), paragraphs),
        **_incidences(sentences),
        "n_paragraphs": len(paragraphs),
        **_transitions(discourse),
        **{f"signal_{name}": value for name, value in signals.items()},
    }
