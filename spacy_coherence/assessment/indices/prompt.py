"""What a text takes from its prompt, or from the source that it is based on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...entities.discourse import ParsedSentence
from .diversity import NGRAMS, ngrams
from .similarity import cosines, topics_of
from .terms import Term, lemmas_in, terms_of
from .values import Indices, mean

_CLASSES = ("content", "noun", "verb")


class Prompt(NamedTuple):
    """A prompt, read once for all the texts that answer it.

    lemmas: For each class. runs: Its n-grams of lemmas.
    topic: The sum of its topic vectors. encoder: The version of the encoder that made those.
    """

    lemmas: dict[str, frozenset[str]]
    runs: frozenset[tuple[str, ...]]
    topic: np.ndarray
    encoder: str

    @classmethod
    def of(cls, sentences: Sequence[ParsedSentence], encoder: str) -> "Prompt":
        terms = [term for sentence in sentences for term in terms_of(sentence)]
        words = lemmas_in(terms, "word")
        return cls(
            {name: frozenset(lemmas_in(terms, name)) for name in _CLASSES},
            frozenset(run for size in NGRAMS.values() for run in ngrams(words, size)),
            topics_of(sentences).sum(0, keepdims=True),
            encoder,
        )


def _shared_words(prompt: Prompt, terms: Sequence[Term]) -> Indices:
    found: Indices = {}
    # A lemma matches in any content class, since a prompt's "work" may come back as a verb.
    given, used = prompt.lemmas["content"], set(lemmas_in(terms, "content"))
    for name in _CLASSES:
        found[f"prompt_{name}_overlap"] = mean([lemma in given for lemma in lemmas_in(terms, name)])
        found[f"prompt_{name}_coverage"] = mean([lemma in used for lemma in prompt.lemmas[name]])
    for name, size in NGRAMS.items():
        runs = ngrams(lemmas_in(terms, "word"), size)
        found[f"prompt_{name}_overlap"] = mean([run in prompt.runs for run in runs])
    return found


def prompt_overlap(
    prompt: Prompt | None, terms: Sequence[Term], topics: np.ndarray, encoder: str | None
) -> Indices:
    """encoder: What made the text's topic vectors. Those of two encoders cannot be compared."""
    if prompt is None or not terms:
        prompt, terms = Prompt.of([], ""), []
    is_comparable = bool(terms) and prompt.encoder == encoder
    similarity = cosines(prompt.topic, topics.sum(0, keepdims=True)) if is_comparable else []
    return _shared_words(prompt, terms) | {"prompt_similarity": mean(similarity)}
