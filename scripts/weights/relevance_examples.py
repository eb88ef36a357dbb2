"""Right and wrong pairs of prompt and text, and paragraphs in and out of place."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from spacy_coherence.assessment.relevance.features import Match, match, paragraph_rows
from spacy_coherence.assessment.relevance.gist import (
    TEXT_TERMS,
    WORD,
    Gist,
    Lexicon,
    gist_of,
    prompt_gist,
    stems_of,
    topic_vectors,
    words_of,
)
from spacy_coherence.assessment.relevance.judge import (
    LEAST_PARAGRAPHS,
    PARAGRAPH_WORDS,
    usable_prompt,
)
from spacy_coherence.syntax.encoder import bundled_encoder
from spacy_coherence.syntax.encoding import TOPIC_SIZE
from spacy_coherence.syntax.words import content_stem

from .prompted import Prompted

_LEAST_TEXTS = 3
# Two prompts that share more than this are one question in other words.
_SAME_QUESTION = 0.7
_LAST_TURN = re.compile(r".*<extra_id_1>User\n", re.DOTALL)
# Requests that name no subject, which any text may answer
_OPEN_REQUESTS = [
    "Continue.",
    "Go on, please.",
    "Tell me more.",
    "Can you make it shorter?",
    "Try again.",
    "Give me another one.",
    "Rewrite that in a more formal tone.",
    "Explain it more simply.",
    "Write a short story.",
    "Thanks!",
    "Write a paragraph about anything you like.",
    "Tell me something interesting.",
    "Surprise me.",
    "Give me an example.",
    "Summarize the text above.",
    "Write an essay on a topic of your choice.",
    "Tell me a joke.",
    "Write a poem.",
    "Free writing",
    "Homework",
    "Essay 2",
    "Assignment",
    "Tell me a fun fact.",
    "That is wrong. Please fix it.",
    "What else?",
    "Are you sure?",
    "Expand on the second point.",
    "Hello, can you help me?",
    "Final draft",
    "Answer the question.",
    "Could you add more detail?",
]
_OPEN_LABEL, _OPEN_SHARE = 0.7, 0.1
_BARE_SHARE = 0.15


class Pair(NamedTuple):
    match: Match
    label: float


class _Topics:
    """Remembers each sentence's vector."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, ...], np.ndarray] = {}

    def __call__(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        keys = list(map(tuple, sentences))
        new = [key for key in dict.fromkeys(keys) if key not in self._known]
        self._known.update(zip(new, topic_vectors(bundled_encoder(), new), strict=True))
        return np.array([self._known[key] for key in keys], np.float32).reshape(-1, TOPIC_SIZE)


_topics = _Topics()


def count_usages(plain: Iterable[set[str]], prompted: Sequence[Prompted]) -> Lexicon:
    """plain: The stems of each text that has no prompt."""
    bags = [*plain, *(answered := [set(stems_of(each.text)) for each in prompted])]
    texts = Counter(stem for bag in bags for stem in bag)
    asked, echoed = Counter[str](), Counter[str]()
    for each, bag in zip(prompted, answered, strict=True):
        stems = set(stems_of(each.prompt))
        asked.update(stems)
        echoed.update(stems & bag)
    kept = sorted(stem for stem, count in texts.items() if count >= _LEAST_TEXTS)
    return Lexicon({stem: (texts[stem], asked[stem], echoed[stem]) for stem in kept}, len(bags))


def nearest_others(prompts: Sequence[str]) -> np.ndarray:
    """For each prompt, the index of the most similar that asks something else, by TF-IDF."""
    vectors = TfidfVectorizer(analyzer=stems_of, sublinear_tf=True).fit_transform(prompts)
    likeness = (vectors @ vectors.T).toarray()
    likeness[(likeness > _SAME_QUESTION) | (np.array(prompts)[:, None] == prompts)] = -1
    return np.asarray(likeness.argmax(1))


def _without(text: str, stems: Iterable[str]) -> str:
    hidden = set(stems)
    return WORD.sub(lambda word: "" if content_stem(word[1]) in hidden else word[0], text)


class Examples:
    """Those of some texts, by a lexicon that has not counted them."""

    def __init__(self, texts: Sequence[Prompted], lexicon: Lexicon, seed: int) -> None:
        self._texts = [each for each in texts if usable_prompt(each.prompt)]
        self._lexicon, self._rng = lexicon, np.random.default_rng(seed)
        self._asked = cache(lambda prompt: prompt_gist(prompt, lexicon, _topics))
        self._nearest = nearest_others([each.prompt for each in self._texts])

    def _gist(self, text: str, vectors: np.ndarray) -> Gist:
        return gist_of(text, vectors, self._lexicon, _topics, TEXT_TERMS)

    def _other(self, own: Prompted) -> Prompted:
        """Half the time from the same source, so that style gives nothing away."""
        is_alike = self._rng.random() < 0.5
        while True:
            other = self._texts[self._rng.integers(len(self._texts))]
            if other.prompt != own.prompt and (other.source == own.source or not is_alike):
                return other
            is_alike = is_alike and self._rng.random() < 0.98

    def _title(self, prompt: str) -> str:
        """A few of the prompt's telling words."""
        chosen = self._asked(prompt).terms[: int(self._rng.integers(1, 4))]
        words = {content_stem(word): word for word in words_of(prompt)}
        return " ".join(word for stem, word in words.items() if stem in chosen) or prompt

    def _pairs(self, text: Gist, right: str, *wrong: str) -> Iterator[Pair]:
        yield Pair(match(self._asked(right), text), 1.0)
        yield from (Pair(match(self._asked(prompt), text), 0.0) for prompt in wrong)

    def plain_pairs(self) -> Iterator[Pair]:
        """For each text in turn: its own prompt, a random one and the nearest other."""
        for own, near in zip(self._texts, self._nearest, strict=True):
            text = self._gist(own.text, own.vectors)
            yield from self._pairs(
                text, own.prompt, self._other(own).prompt, self._texts[near].prompt
            )

    def varied_pairs(self) -> Iterator[Pair]:
        """Short answers, titles, titles in other words, follow-up turns and open requests."""
        rng = self._rng
        for own, near in zip(self._texts, self._nearest, strict=True):
            whole = self._gist(own.text, own.vectors)
            first = int(rng.integers(min(2, len(own.sentences))))
            part = slice(first, first + int(rng.integers(1, 3)))
            short = self._gist(" ".join(own.sentences[part]), own.vectors[part])
            wrong = self._texts[near] if rng.random() < 0.3 else self._other(own)
            yield from self._pairs(short, own.prompt, wrong.prompt)

            title = self._title(own.prompt)
            is_reworded = rng.random() < 0.4
            text = _without(own.text, stems_of(title)) if is_reworded else own.text
            yield from self._pairs(
                self._gist(text, own.vectors) if is_reworded else whole,
                title.capitalize(),
                self._title(self._other(own).prompt).capitalize(),
            )
            last_turn = _LAST_TURN.sub("", own.prompt)
            if last_turn != own.prompt and usable_prompt(last_turn):
                yield from self._pairs(whole, last_turn, self._other(own).prompt)
            if rng.random() < _OPEN_SHARE:
                request = self._asked(str(rng.choice(_OPEN_REQUESTS)))
                yield Pair(match(request, whole if rng.random() < 0.5 else short), _OPEN_LABEL)
            bare = _without(own.sentences[0], stems_of(own.prompt)).split()[-5:]
            if rng.random() < _BARE_SHARE and words_of(" ".join(bare)):
                answer = self._gist(" ".join(bare), _topics([bare]))
                yield from self._pairs(answer, own.prompt, self._other(own).prompt)

    def paragraphs(self) -> Iterator[tuple[np.ndarray, float]]:
        """Each long paragraph in its own text, and one from another text put among them."""
        for own in self._texts:
            parts = own.by_paragraph()
            long = [k for k, part in enumerate(parts) if len(words_of(part[0])) >= PARAGRAPH_WORDS]
            if len(long) < LEAST_PARAGRAPHS - 1:
                continue
            for prompt in (own.prompt, self._title(own.prompt)):
                yield from ((row, 1.0) for row in self._rows(prompt, parts)[long])
                strays = self._other(own).by_paragraph()
                stray = strays[self._rng.integers(len(strays))]
                if len(words_of(stray[0])) >= PARAGRAPH_WORDS:
                    at = int(self._rng.integers(1, len(parts) + 1))
                    rows = self._rows(prompt, [*parts[:at], stray, *parts[at:]])
                    yield rows[at], 0.0
                    yield from ((rows[k + (k >= at)], 1.0) for k in long)

    def _rows(self, prompt: str, parts: Sequence[tuple[str, np.ndarray]]) -> np.ndarray:
        texts, vectors = zip(*parts, strict=True)
        return paragraph_rows(self._asked(prompt), texts, vectors, self._lexicon)
