"""Constituency trees."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

ROOT = "S1"
PUNCTUATION = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"})
NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS"})
PROPER_NOUNS = frozenset({"NNP", "NNPS"})
VERBS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "AUX", "AUXG"})

_BRACKETS = {"(": "-LRB-", ")": "-RRB-", "{": "-LCB-", "}": "-RCB-", "[": "-LSB-", "]": "-RSB-"}
_ESCAPES = {**_BRACKETS, "\\": "\\\\"}
_UNESCAPES = {code: char for char, code in _ESCAPES.items()} | {"\\/": "/", "\\*": "*"}
_SPECIAL = re.compile(r"[(){}\[\]\\\s]")
_ESCAPED = re.compile("|".join(map(re.escape, _UNESCAPES)))

# A phrase as (first word, one past the last word, labels from the outermost to the innermost).
Bracket = tuple[int, int, Sequence[str]]


@lru_cache(maxsize=100_000)
def escape(word: str) -> str:
    """Spell a word so that it is one token of the bracket format."""
    return word if word.isalnum() else _SPECIAL.sub(lambda m: _ESCAPES.get(m[0], "_"), word)


def unescape(token: str) -> str:
    """Undo `escape`, and the Penn Treebank's backslashes."""
    return token if token.isalnum() else _ESCAPED.sub(lambda m: _UNESCAPES[m[0]], token)


class Tree:
    """A phrase over the words `start` to `end`, or one tagged word. `str()` gives Penn brackets."""

    __slots__ = ("chain", "children", "end", "label", "start", "word")

    def __init__(
        self,
        label: str,
        children: Sequence[Tree] = (),
        word: str = "",
        start: int = 0,
        chain: int | None = None,
    ) -> None:
        self.label = label
        self.children = children
        self.word = word
        self.start: int = children[0].start if children else start
        self.end: int = children[-1].end if children else start + 1
        self.chain = chain

    def nodes(self) -> list[Tree]:
        """This node and all below it, each before its children."""
        found, stack = [], [self]
        while stack:
            node = stack.pop()
            found.append(node)
            if node.children:
                stack.extend(node.children[::-1])
        return found

    def leaves(self) -> list[Tree]:
        """The tagged words, in order."""
        found, stack = [], [self]
        while stack:
            node = stack.pop()
            if node.children:
                stack += node.children[::-1]
            else:
                found.append(node)
        return found

    def words(self) -> list[str]:
        return [leaf.word for leaf in self.leaves()]

    def __str__(self) -> str:
        label = self.label if self.chain is None else f"{self.label}#-{self.chain}"
        if not self.children:
            return f"({label} {escape(self.word)})"
        return f"({label} {' '.join([child.__str__() for child in self.children])})"

    __repr__ = __str__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


def build_tree(words: Sequence[str], tags: Sequence[str], brackets: Iterable[Bracket]) -> Tree:
    """Assemble a rooted tree from brackets that do not cross."""
    # tops[i] is the highest node built so far that starts at word i.
    tops = [Tree(tag, (), word, i) for i, (word, tag) in enumerate(zip(words, tags, strict=True))]
    ordered = sorted(brackets, key=lambda bracket: bracket[1] - bracket[0])
    for start, end, labels in [*ordered, (0, len(words), (ROOT,))]:
        children, at = [], start
        while at < end:
            children.append(tops[at])
            at = tops[at].end
        for label in reversed(labels):
            children = [Tree(label, children)]
        tops[start] = children[0]
    return tops[0]


def brackets_of(tree: Tree) -> list[Bracket]:
    """The phrases below the root, unary chains collapsed: the inverse of `build_tree`."""
    labels: dict[tuple[int, int], list[str]] = {}
    for node in tree.nodes()[1:]:
        if node.children:
            labels.setdefault((node.start, node.end), []).append(node.label)
    return [(start, end, tuple(chain)) for (start, end), chain in labels.items()]
