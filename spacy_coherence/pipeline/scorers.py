"""What `spacy evaluate` and `spacy train` report."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..entities.discourse import Discourse
from ..models.joint import OrderModel
from ..syntax.treebank import read_tree
from ..tasks import discrimination
from ..tasks.parsing import bracket_scores
from . import state
from .treebank import TREEBANK


def score_trees(examples: Iterable[Example]) -> dict[str, Any]:
    """Bracket F1 over the sentences that have a gold tree with the same words."""
    gold, predicted = [], []
    for example in examples:
        reference = state.stored(example.reference)
        if reference.get("parser") == TREEBANK:
            guesses = {
                tuple(t.words()): t
                for t in map(read_tree, state.stored(example.predicted).get("trees", ()))
            }
            for tree in map(read_tree, reference["trees"]):
                if guess := guesses.get(tuple(tree.words())):
                    gold.append(tree)
                    predicted.append(guess)
    return {"coherence_parse_f": bracket_scores(gold, predicted)["f1"] if gold else None}


def score_discrimination(model: OrderModel, discourses: Iterable[Discourse]) -> dict[str, Any]:
    """How often the model prefers each text to twenty shuffles of it."""
    contests = [
        discrimination.discriminate(model, discourse, discrimination.random_orders(discourse))
        for discourse in discourses
        if len(discourse) > 1
    ]
    totals = discrimination.summarise(contests) if contests else {}
    return {"coherence_accuracy": totals.get("accuracy"), "coherence_f": totals.get("f")}
