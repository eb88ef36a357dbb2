"""What the encoder sees at each step."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..models.neural.pair_layer import word_key
from ..syntax.encoding import TOPIC_SIZE
from ..syntax.treebank import read_tree
from ..syntax.trees import Tree
from .damage import Example, Use, damage
from .gold_trees import join_hyphens, vary
from .prose import SOURCES, Passage

_WORDS_PER_BATCH = 1300
_GOLD_PER_BATCH = 5
_LABELLED_SHARE = 0.3
# Most orders that a model gets wrong are of short texts, so many windows are short and start
# where a text or a paragraph does.
_SHORT, _LONG = (3, 7), (8, 18)
_CONTEXT = 25
_NEWS = ("wikinews", "onestopenglish", "government")


class Batch(NamedTuple):
    """Passages in pairs from one corpus, whether each opens a text, and treebank sentences."""

    passages: list[list[Example]]
    opens: list[bool]
    gold: list[Example]


def _join_hyphens(example: Example) -> Example:
    if example.tree:
        tree = join_hyphens(example.tree)
        return replace(example, words=tree.words(), tree=tree)
    words = " ".join(example.words).replace(" - ", "-").split(" ")
    return replace(example, words=words)


def _window(
    text: Passage, size: int, opening_share: float, rng: np.random.Generator
) -> tuple[int, int]:
    """The start and length of some of a text's first `size` sentences."""
    is_short = rng.random() < 0.6
    length = min(size, int(rng.integers(*(_SHORT if is_short else _LONG), endpoint=True)))
    if text.opens and rng.random() < opening_share:
        return 0, length
    breaks = np.flatnonzero(np.diff(text.paragraphs[:size], prepend=-1, append=-1))
    whole = [(int(a), int(b - a)) for a, b in pairwise(breaks) if b - a >= _SHORT[0]]
    if is_short and whole:
        start, length = whole[rng.integers(len(whole))]
        return start, min(length, _SHORT[1])
    return int(rng.integers(size - length + 1)), length


def _mark_uses(
    examples: Sequence[Example], before: Sequence[list[str]], after: Sequence[list[str]]
) -> None:
    seen = {word_key(word) for words in before for word in words}
    to_come = Counter(
        key for words in (*(e.words for e in examples), *after) for key in set(map(word_key, words))
    )
    for example in examples:
        keys = list(map(word_key, example.words))
        to_come.subtract(set(keys))
        example.uses = [
            Use.UNCOUNTED
            if key is None or key in keys[:k]
            else Use.LATER
            if key in seen
            else Use.FIRST
            if to_come[key]
            else Use.ONLY
            for k, key in enumerate(keys)
        ]
        seen.update(keys)


class Batches:
    def __init__(
        self,
        passages: Mapping[str, Sequence[Passage]],
        labels: Iterable[tuple[str, int, list[str], np.ndarray]],
        gold: Sequence[Tree],
    ) -> None:
        self._passages, self._gold = passages, gold
        self._labels = {(source, k): (trees, topics) for source, k, trees, topics in labels}
        self._labelled: dict[str, list[int]] = defaultdict(list)
        for source, k in self._labels:
            self._labelled[source].append(k)
        self._sources = list(passages)
        shares = np.array([SOURCES[source][1] for source in self._sources])
        self._shares = shares / shares.sum()
        self._chances = {}
        for source, texts in passages.items():
            sizes = np.sqrt([len(text.sentences) for text in texts])
            self._chances[source] = sizes / sizes.sum()
        counts = Counter(
            w for texts in passages.values() for t in texts[::5] for s in t.sentences for w in s[1:]
        )
        self._common = {word for word, n in counts.items() if n > counts[word.title()]}
        # The topic targets are the base encoder's vectors along their main axes.
        sample = np.concatenate([topics[:8] for _, topics in self._labels.values()]).astype(
            np.float32
        )
        self.topic_mean = sample.mean(0)
        self.topic_axes = np.linalg.eigh(np.cov(sample.T))[1][:, -TOPIC_SIZE:].astype(np.float32)

    def _passage(self, source: str, rng: np.random.Generator) -> tuple[list[Example], bool]:
        if self._labelled[source] and rng.random() < _LABELLED_SHARE:
            k = int(rng.choice(self._labelled[source]))
            size = len(self._labels[source, k][0])
        else:
            k = int(rng.choice(len(self._passages[source]), p=self._chances[source]))
            size = len(self._passages[source][k].sentences)
        text = self._passages[source][k]
        start, length = _window(text, size, 0.5 if source in _NEWS else 0.15, rng)
        trees, topics = self._labels.get((source, k), ([], np.zeros(0)))
        examples = [
            Example(
                text.sentences[i],
                read_tree(trees[i]),
                (topics[i] - self.topic_mean) @ self.topic_axes,
            )
            if i < len(trees)
            else Example(text.sentences[i])
            for i in range(start, start + length)
        ]
        for i, example in enumerate(examples, start):
            example.position = i if text.opens else None
            example.opens_paragraph = i == 0 or text.paragraphs[i] != text.paragraphs[i - 1]
        if rng.random() < 0.3:
            examples = [_join_hyphens(example) for example in examples]
        examples = damage(examples, self._common, rng)
        before = text.sentences[max(start - _CONTEXT, 0) : start]
        _mark_uses(examples, before, text.sentences[start + length :][:_CONTEXT])
        if rng.random() < 0.08:  # Summarisers and hurried writers drop capitals.
            examples = [
                replace(e, words=e.words[:1] + [w.lower() for w in e.words[1:]]) for e in examples
            ]
        return examples, text.opens and start == 0

    def draw(self, rng: np.random.Generator) -> Batch:
        drawn: list[tuple[list[Example], bool]] = []
        while sum(len(e.words) for passage, _ in drawn for e in passage) < _WORDS_PER_BATCH:
            source = self._sources[rng.choice(len(self._sources), p=self._shares)]
            pair = [self._passage(source, rng) for _ in range(2)]
            if min(len(passage) for passage, _ in pair) > 2:
                drawn += pair
        gold = [vary(self._gold[k], rng) for k in rng.choice(len(self._gold), _GOLD_PER_BATCH)]
        return Batch(
            [passage for passage, _ in drawn],
            [opens for _, opens in drawn],
            [Example(tree.words(), tree) for tree in gold],
        )
