"""The Penn Treebank bracket format."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..errors import CoherenceError
from .trees import ROOT, Tree, unescape

MAX_DEPTH = 250

_ROOTS = frozenset({"", ROOT, "TOP", "ROOT"})
_END_OF_ARTICLE = "end-of-article"
# One match is a tagged word, an opening bracket with its label, or any other single character.
_TOKEN = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\S")
_BLANK_LINE = re.compile(r"\n\s*\n")
_COMMENT = re.compile(r"^\*x\*.*$", re.MULTILINE)


@lru_cache(maxsize=4096)
def _split_label(label: str) -> tuple[str, int | None]:
    """A label without function tags, and its coreference chain."""
    chain = re.search(r".#-?(\d+)", label)
    cut = re.search(r"(?<=.)[-=|#~](?=.)", label)
    return label[: cut.start()] if cut else label, int(chain[1]) if chain else None


def _scan(text: str) -> list[tuple[Tree | None, int, int]]:
    """Each tree with its character offsets; None for one that holds nothing but traces."""

    def fault(offset: int, what: str) -> CoherenceError:
        line = text.count("\n", 0, offset) + 1
        return CoherenceError(f"line {line} is not in Penn Treebank format: {what}")

    trees: list[tuple[Tree | None, int, int]] = []
    stack: list[tuple[str, list[Tree]]] = []
    opened = n_words = 0
    for match in _TOKEN.finditer(text):
        tag, word, label = match.groups()
        if not stack:
            opened, n_words = match.start(), 0
        node = None
        if label is not None:
            if len(stack) == MAX_DEPTH:
                raise fault(opened, f"the tree is more than {MAX_DEPTH} levels deep")
            stack.append((label, []))
            continue
        if tag is not None:
            if tag != "-NONE-":
                tag, chain = _split_label(tag)
                node = Tree(tag, (), unescape(word), n_words, chain)
                n_words += 1
        elif match[0] == ")" and stack:
            label, children = stack.pop()
            if children:
                label, chain = _split_label(label)
                if label in _ROOTS and stack:
                    stack[-1][1].extend(children)
                    continue
                node = Tree(ROOT if label in _ROOTS else label, children, chain=chain)
        else:
            raise fault(
                match.start(), f"unexpected {text[match.start() :].split(None, 1)[0][:30]!r}"
            )
        if not stack:
            rooted = node if node is None or node.label == ROOT else Tree(ROOT, [node])
            trees.append((rooted, opened, match.end()))
        elif node is not None:
            stack[-1][1].append(node)
    if stack:
        raise fault(opened, "a bracket is never closed")
    return trees


def read_tree(text: str) -> Tree:
    """Read exactly one tree."""
    trees = [tree for tree, _, _ in _scan(text) if tree]
    if len(trees) != 1:
        raise CoherenceError(f"expected one tree, found {len(trees)}")
    return trees[0]


def read_documents(text: str) -> list[list[Tree]]:
    """Read trees, without traces or function tags, grouped into documents.

    A document ends at a tree whose only word is `end-of-article` and, when every tree takes one
    line, at a blank line.
    """
    text = _COMMENT.sub("", re.sub(r"\r\n?", "\n", text))
    trees = _scan(text)
    one_per_line = not any("\n" in text[start:end] for _, start, end in trees)
    documents: list[list[Tree]] = [[]]
    previous = 0
    for tree, start, end in trees:
        if one_per_line and _BLANK_LINE.search(text, previous, start):
            documents.append([])
        previous = end
        if tree and tree.end == 1 and tree.words() == [_END_OF_ARTICLE]:
            documents.append([])
        elif tree:
            documents[-1].append(tree)
    return [document for document in documents if document]


def write_documents(documents: Iterable[Sequence[Tree]]) -> str:
    """One tree a line, with a blank line between documents."""
    return "\n".join("".join(f"{tree}\n" for tree in document) for document in documents)
