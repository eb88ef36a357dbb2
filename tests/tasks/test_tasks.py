from itertools import permutations

import numpy as np
import pytest
from samples import from_grid
from scipy import stats

from spacy_coherence.entities.discourse import ParsedSentence
from spacy_coherence.formats.conllu import read_conllu
from spacy_coherence.models import search
from spacy_coherence.models.base import Scorer
from spacy_coherence.models.orders import insertions, kendall_tau, shuffles
from spacy_coherence.models.tables import padded
from spacy_coherence.syntax.treebank import read_tree
from spacy_coherence.tasks import discrimination, insertion
from spacy_coherence.tasks.agreement import agreement, measures
from spacy_coherence.tasks.coreference import conll_f1
from spacy_coherence.tasks.parsing import bracket_scores


def test_accuracy_and_f():
    figures = discrimination.summarise([discrimination.contest(np.array([1, 2, 1e-12, -1]))])
    assert (figures["accuracy"], figures["f"]) == (2 / 4, 4 / 7)


def test_the_identity_is_drawn_only_on_request():
    rng = np.random.default_rng(0)
    assert shuffles(2, 20, rng).tolist() == [[1, 0]] * 20
    assert [0, 1] in shuffles(2, 20, rng, keep_identity=True).tolist()


def test_released_orders_that_leave_the_grid_alone_are_dropped():
    orders = np.array([[1, 0, 2], [2, 1, 0], [2, 1, 0]])
    assert (
        discrimination.changing_the_grid(from_grid("A S S O"), orders).tolist() == [[2, 1, 0]] * 2
    )


def test_insertions_and_their_positional_scores():
    assert insertions(3, 1).tolist() == [[1, 0, 2], [0, 1, 2], [0, 2, 1]]
    assert insertion.positional_scores(13)[0] == pytest.approx(np.linspace(1, -1, 13))


def test_tied_positions_are_averaged():
    tied = insertion.judge(np.array([[5, 5, 0], [0, 1, 0], [3, 0, 0.0]]))
    assert tied.perfect.tolist() == [0.5, 1, 0]
    figures = insertion.summarise([tied, insertion.judge(np.eye(2))])
    assert (figures["perfect_by_document"], figures["perfect_by_sentence"]) == (0.75, 0.7)
    assert figures["positional"] == pytest.approx(((0.5 + 1 - 1) / 3 + 1) / 2)


def test_tau_of_the_toolkits_example():
    assert kendall_tau(np.array([0, 1, 7, 8, 9, 6, 3, 4, 5, 10, 2, 12, 11])) == pytest.approx(
        0.384615, abs=1e-6
    )


def chain(table, exact):
    def score(orders):
        wide = padded(orders, 1, 1)
        return table[wide[:, :-1], wide[:, 1:]].sum(1)

    return Scorer(len(table) - 1, 1, score, pairs=(lambda: table) if exact else None)


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("n", [2, 3, 7])
def test_exact_search(n, exact):
    scorer = chain(np.random.default_rng(n).normal(size=(n + 1, n + 1)), exact)
    orders = np.array(list(permutations(range(n))))
    assert (
        search.best_order(scorer, np.random.default_rng(0)).tolist()
        == orders[scorer(orders).argmax()].tolist()
    )


def test_annealing_comes_close_to_the_optimum():
    table, rng = np.random.default_rng(0).normal(size=(13, 13)), np.random.default_rng(0)
    exact, annealed = (search.best_order(chain(table, flag), rng) for flag in (True, False))
    best, found = chain(table, False)(np.array([exact, annealed]))
    assert best >= found > 0.93 * best


@pytest.mark.parametrize(("n", "exact"), [(5, False), (12, False), (12, True)])
def test_a_model_that_cannot_tell_orders_apart_earns_no_tau(n, exact):
    scorer = chain(np.zeros((n + 1, n + 1)), exact)
    assert (
        abs(
            np.mean(
                [
                    kendall_tau(search.best_order(scorer, np.random.default_rng(k), 2))
                    for k in range(60)
                ]
            )
        )
        < 0.15
    )


def test_bracket_f1_ignores_punctuation_and_nml():
    gold = read_tree("(S (NP (NN a) (NN b) (NN c)) (VP (VB d) (PRT (RP e))) (. .))")
    guess = read_tree("(S (NP (NML (NN a) (NN b))) (VP (NN c) (VP (VB d) (ADVP (RB e)) (. .))))")
    assert bracket_scores([gold], [guess]) == pytest.approx(
        {"precision": 3 / 5, "recall": 3 / 4, "f1": 2 / 3}
    )


def test_agreement_measures():
    scores, ratings, lengths = np.random.default_rng(0).integers(5, size=(3, 40)).astype(float)
    wins = [
        (np.sign(scores[i] - scores[j]) + 1) / 2
        for i, j in permutations(range(40), 2)
        if ratings[i] > ratings[j]
    ]
    (_, sr, sl), (_, _, rl), _ = stats.spearmanr([scores, ratings, lengths], axis=1).statistic
    partial = (sr - sl * rl) / np.sqrt((1 - sl**2) * (1 - rl**2))
    expected = [sr, stats.kendalltau(scores, ratings).statistic, np.mean(wins), partial]
    assert measures(scores, ratings, lengths) == pytest.approx(expected)


def test_groups_and_unscored_texts():
    found = agreement(
        {"s": [7, 8, 9, 1, None, 3]}, [1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1], "aaabbb", 50
    )["scores"]
    assert found["s"]["unscored"] == 1
    assert found["s"]["within_groups"]["spearman"] == pytest.approx(
        (1 + 0.5) / 2
    )  # The median, 7, outranks the 3.
    assert found["s"]["overall"]["spearman"] < 0
    assert found["word_count"]["overall"]["spearman_interval"] == pytest.approx([-1, -1])


def test_conll_f1():
    marks = {
        "Ann": "Entity=(1-person-new)",
        "her": "Entity=(2(1)",
        "son": "X=1|Entity=2)",
        "him": "Entity=(2)",
    }
    gold = read_conllu(
        "".join(
            f"{k}\t{w}" + "\t_" * 7 + f"\t{marks.get(w, '_')}\n"
            for k, w in enumerate(["Ann", "told", "her", "son", "about", "him"], 1)
        )
    )
    assert [(m.place, m.chain) for m in gold.mentions] == [
        ((0, 0, 1), 1),
        ((0, 2, 3), 1),
        ((0, 2, 4), 2),
        ((0, 5, 6), 2),
    ]
    parsed = [
        ParsedSentence.of(
            read_tree(
                "(S (NP (NNP Ann)) (VP (VBD told) (NP (PRP$ her) (NN son)) (PP (IN about) (NP (PRP him)))))"
            )
        )
    ]
    assert conll_f1([(gold, parsed, [[7, 7, 8, 8]])])["conll"] == 1
    assert conll_f1([(gold, parsed, [[7, 7, None, None]])])["muc"] == pytest.approx(2 / 3)
