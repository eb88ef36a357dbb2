"""Labelled bracket F1, by the conventions of evalb."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from ..syntax.trees import Tree

_IGNORED_TAGS = frozenset({",", ":", ".", "``", "''"})
# Treebanks disagree on the structure inside base noun phrases.
_IGNORED_LABELS = frozenset({"NML", "NX", "NAC"})


def _brackets(tree: Tree, place: Sequence[int]) -> Counter[tuple[str, int, int]]:
    return Counter(
        ("ADVP" if node.label == "PRT" else node.label, place[node.start], place[node.end])
        for node in tree.nodes()[1:]
        if node.children
        and node.label not in _IGNORED_LABELS
        and place[node.start] < place[node.end]
    )


def bracket_scores(gold: Iterable[Tree], predicted: Iterable[Tree]) -> dict[str, float]:
    """Precision, recall and F1 of trees over the same words, ignoring punctuation."""
    matched = n_gold = n_predicted = 0
    for truth, guess in zip(gold, predicted, strict=True):
        place = [0, *accumulate(leaf.label not in _IGNORED_TAGS for leaf in truth.leaves())]
        wanted, found = _brackets(truth, place), _brackets(guess, place)
        matched += (wanted & found).total()
        n_gold += wanted.total()
        n_predicted += found.total()
    return {
        "precision": matched / max(n_predicted, 1),
        "recall": matched / max(n_gold, 1),
        "f1": 2 * matched / max(n_gold + n_predicted, 1),
    }
