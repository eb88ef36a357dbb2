"""Which child of a phrase is its head."""

from functools import lru_cache

from .trees import NOUNS, PUNCTUATION, VERBS, Tree

_NOMINAL = frozenset({"NP", "NML", "NX", "NAC"})
_PREFERRED = {
    "NP": NOUNS | {"PRP", "$"},
    "S": {"VP"},
    "PP": {"IN", "TO", "RP"},
    "SBAR": {"WHNP", "WHADVP", "WHADJP", "WHPP"},
}
_FALLBACK = {"NP": {"CD", "JJ", "ADJP", "NX", "NML"}, "VP": VERBS | {"TO", "MD"}, "SBAR": {"S"}}


def _rank(parent: str, child: str, is_word: bool) -> tuple[int, bool]:
    """The child's class, lowest best, and whether the leftmost of that class wins."""
    # Named-entity nodes, such as `person`, are the only labels in lower case.
    rules = "NP" if parent in _NOMINAL or parent.islower() else parent
    if child in _PREFERRED.get(rules, ()) or rules == "NP" and child.islower():
        return 0, parent == "PP"
    if child == parent:
        return 1, True
    if child in _FALLBACK.get(rules, ()):
        return 2, False
    if is_word:
        return (6 if child in PUNCTUATION else 3), False
    return (5 if child == "PP" else 4), False


@lru_cache(maxsize=20_000)
def _head_among(parent: str, children: tuple[tuple[str, bool], ...]) -> int:
    best, found = 7, 0
    for k, child in enumerate(children):
        rank, leftmost = _rank(parent, *child)
        if rank < best or rank == best and not leftmost:
            best, found = rank, k
    return found


def head_index(node: Tree) -> int:
    """The index of a phrase's head child."""
    if len(node.children) < 2:
        return 0
    return _head_among(node.label, tuple([(c.label, not c.children) for c in node.children]))


def head_path(node: Tree) -> list[Tree]:
    """The node, its head child, and so on down to the head word."""
    path = [node]
    while node.children:
        node = node.children[head_index(node)]
        path.append(node)
    return path
