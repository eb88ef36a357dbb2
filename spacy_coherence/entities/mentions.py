"""The mentions in a tree, and their grammatical roles."""

from collections.abc import Sequence
from typing import NamedTuple

from ..syntax.heads import head_index, head_path
from ..syntax.trees import NOUNS, PROPER_NOUNS, ROOT, Tree
from ..syntax.words import PRONOUNS

# Roles, in rising order of prominence.
ABSENT, OTHER, OBJECT, SUBJECT = range(4)
ROLE_SYMBOLS = "-XOS"

_WITH_SUBJECT = frozenset({"S", "SBAR", ROOT})
_CLAUSES = frozenset({"S", "SBAR", "SBARQ", "SINV", "SQ", ROOT})
_ONE_WORD = NOUNS | {"PRP$"}
_CONJUNCTIONS = frozenset({"CC", "CONJP"})


class Mention(NamedTuple):
    """A noun phrase, a noun that modifies another, or a possessive pronoun.

    head: The head word's index in the sentence. word: That word in lower case.
    is_full: A noun phrase that is not an appositive. chain: Its annotated coreference chain.
    """

    node: Tree
    head: int
    word: str
    tag: str
    role: int
    is_full: bool
    chain: int | None

    @property
    def is_pronoun(self) -> bool:
        return self.tag in ("PRP", "PRP$") or self.word in PRONOUNS and self.tag not in NOUNS

    @property
    def is_proper(self) -> bool:
        return self.tag in PROPER_NOUNS

    @property
    def is_phrase(self) -> bool:
        return bool(self.node.children)


def is_coordination(node: Tree) -> bool:
    labels = [child.label for child in node.children]
    return node.label == "NP" and labels.count("NP") > 1 and not _CONJUNCTIONS.isdisjoint(labels)


class _Finder:
    def __init__(self) -> None:
        self.by_head: dict[int, Mention] = {}

    def add(self, path: Sequence[Tree], role: int, is_full: bool) -> None:
        leaf = path[-1]
        if leaf.start not in self.by_head:
            chain = next((node.chain for node in path if node.chain is not None), None)
            mention = Mention(
                path[0], leaf.start, leaf.word.lower(), leaf.label, role, is_full, chain
            )
            self.by_head[leaf.start] = mention

    def noun_phrase(self, above: list[Tree], role: int, is_full: bool, lowest: int) -> None:
        """above: The noun phrases that share a head, down to the one to visit.

        lowest: The role of whatever else is reached through noun phrases alone.
        """
        node = above[-1]
        coordinated = len(node.children) > 2 and is_coordination(node)
        head = None if coordinated else node.children[head_index(node)]
        if head is not None and (head.label != "NP" or not head.children):
            self.add(above + head_path(head), role, is_full)
        for child in node.children:
            if not child.children:
                if child.label in _ONE_WORD and child is not head:
                    self.add([child], lowest, False)
            elif child.label != "NP":
                self.phrase(child, False)
            elif child is head:
                self.noun_phrase([*above, child], role, is_full, lowest)
            elif coordinated:
                self.noun_phrase([child], role, is_full, lowest)
            else:
                labels = {sibling.label for sibling in node.children}
                is_appositive = "," in labels and _CONJUNCTIONS.isdisjoint(labels)
                self.noun_phrase([child], lowest, not is_appositive, lowest)

    def phrase(self, node: Tree, in_clause: bool) -> None:
        """in_clause: Whether a clause stands above, with nothing but verb phrases in between."""
        label, children = node.label, node.children
        argument, role = -1, OTHER
        lowest = SUBJECT if label == "SINV" else OTHER
        if label in _WITH_SUBJECT:
            before = range(head_index(node))
            argument, role = (
                max((k for k in before if children[k].label == "NP"), default=-1),
                SUBJECT,
            )
        elif label == "VP" and in_clause:
            argument, role = head_index(node) + 1, OBJECT
        for k, child in enumerate(children):
            if not child.children:
                if child.label in _ONE_WORD:
                    self.add([child], lowest, False)
            elif child.label == "NP":
                self.noun_phrase([child], role if k == argument else lowest, True, lowest)
            else:
                self.phrase(child, label in _CLAUSES or label == "VP" and in_clause)


def find_mentions(tree: Tree) -> tuple[Mention, ...]:
    """One mention for each head word, in the order of those words."""
    finder = _Finder()
    finder.phrase(tree, False)
    return tuple(finder.by_head[head] for head in sorted(finder.by_head))


def mention_for(mentions: Sequence[Mention], start: int, end: int) -> int | None:
    """The index of the mention that heads these words: the widest whose head is among them."""
    inside = [k for k, mention in enumerate(mentions) if start <= mention.head < end]

    def fit(k: int) -> tuple[int, int]:
        node = mentions[k].node
        return min(end, node.end) - max(start, node.start), k

    return max(inside, key=fit, default=None)
