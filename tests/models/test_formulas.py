"""Each model against its formula, written out plainly or worked by hand."""

from collections import Counter, defaultdict
from itertools import product
from math import exp, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import from_grid, from_trees

from spacy_coherence.models.grids.barzilay_lapata import RankerSettings, transition_shares
from spacy_coherence.models.grids.multiple_rank import align, average_continuity, dissimilarity
from spacy_coherence.models.lexical import hmm
from spacy_coherence.models.orders import identity, near_swaps
from spacy_coherence.models.registry import load_model, model_class

COLUMNS = st.integers(1, 7).flatmap(
    lambda n: st.lists(
        st.text("-SOX", min_size=n, max_size=n).filter(lambda c: c.strip("-")),
        min_size=1,
        max_size=5,
    )
)


def grid_of(columns):
    return from_grid("\n".join(f"e{k} {' '.join(column)}" for k, column in enumerate(columns)))


def clauses(*pairs):
    """A text of sentences such as (subject, verb), each subject given as tagged words."""
    return from_trees("\n".join(f"(S (NP {subject}) (VP (VBD {verb})))" for subject, verb in pairs))


def naive_events(columns, h, cap, kind):
    for column in columns:
        total, padded = len(column.replace("-", "")), "^" * h + column + "$" * (kind == "NOT_GEN")
        for t in range(h, len(padded)):
            earlier = len(padded[h:t].replace("-", ""))
            if not (kind == "MORE_GEN" and earlier == total < cap):
                yield (
                    (padded[t - h : t], min(earlier + 1 if kind == "REALLY_GEN" else total, cap)),
                    padded[t],
                )


@pytest.mark.parametrize("kind", ["NOT_GEN", "SLIGHTLY_GEN", "MORE_GEN", "REALLY_GEN"])
@given(train=COLUMNS, test=COLUMNS, h=st.integers(0, 3), cap=st.integers(1, 4))
def test_naive_grid(kind, train, test, h, cap):
    counts = Counter(naive_events(train, h, cap, kind))
    contexts, outcomes = (
        Counter(c for c, _ in naive_events(train, h, cap, kind)),
        5 if kind == "NOT_GEN" else 4,
    )
    expected = sum(
        log((counts[c, r] + 0.5) / (contexts[c] + 0.5 * outcomes))
        for c, r in naive_events(test, h, cap, kind)
    )
    model = model_class("grid").train(
        [grid_of(train)], history=h, max_salience=cap, smoothing=0.5, generativity=kind
    )
    assert model.prepare(grid_of(test)).original() == pytest.approx(expected)


def test_relaxed_grid_by_hand():
    # With no history and one salience, every candidate weighs the same.
    text = grid_of(["SS", "OO", "X-"])
    model = model_class("relaxed-grid").train([text], history=0, max_salience=1)
    assert model.arrays["weights"][0] == pytest.approx([1 / 2, 2 / 4, 2 / 5])
    sizes, slots, choices = (2 / 18) ** 2, (2 / 9) ** 3 * (2 / 8) ** 2, 1 / 3 * 1 / 2
    assert model.prepare(text).original() == pytest.approx(log(sizes * slots * choices))


def test_the_consistent_estimator_fits_the_choices_best():
    rng = np.random.default_rng(0)
    texts = [
        grid_of(["".join(rng.choice(list("--SOX"), 8)) + "X" for _ in range(6)]) for _ in range(40)
    ]
    relaxed, consistent = (
        model_class(name).train(texts, smoothing=0.01)
        for name in ("relaxed-grid", "consistent-grid")
    )
    assert sum(consistent.prepare(t).original() - relaxed.prepare(t).original() for t in texts) > 0


@pytest.mark.parametrize(
    ("projection", "expected"),
    [("unweighted", 1 + 1 / 2), ("weighted", 2 + 1 / 2), ("syntactic", 6 + 2 + 3 / 2)],
)
def test_entity_graph(projection, expected):
    scorer = (
        model_class("graph")
        .train([], projection=projection)
        .prepare(grid_of(["SO-", "OX-", "X-S"]))
    )
    assert scorer(np.array([[0, 1, 2], [2, 1, 0]])) == pytest.approx([expected / 3] * 2)


def test_transition_shares():
    rare, frequent = transition_shares(
        grid_of(["SO-", "S-S", "--X"]), identity(3), RankerSettings()
    ).reshape(2, 5, 5)
    assert (rare[0, 0], rare[0, 1], rare.sum()) == (0.5, 0.5, 1)
    assert (frequent[3, 2], frequent[2, 0], frequent[3, 0], frequent[0, 3], frequent.sum()) == (
        0.25,
        0.25,
        0.25,
        0.25,
        1,
    )


def test_a_ranker_learns_from_pairs():
    better, worse = grid_of(["SS-", "-OO"]), grid_of(["S-S", "O-O"])
    model = model_class("barzilay-lapata").train_on_pairs([(better, worse)])
    assert model.text_score(better) > model.text_score(worse)


def test_dissimilarities():
    order = np.array([0, 1, 2, 4, 3])
    assert average_continuity(order) == pytest.approx(
        (2.01 / 4.01 * 1.01 / 3.01 * 0.01 / 2.01) ** (1 / 3)
    )
    assert dissimilarity(order, 5, "ed") == 2
    assert dissimilarity(order, 5, "tau") == pytest.approx(0.2)
    assert dissimilarity(np.arange(5), 5, "ac") == 0


def test_near_swaps_stay_nearer_than_chance():
    orders = near_swaps(20, 50, np.random.default_rng(0))
    assert (np.sort(orders) == np.arange(20)).all()
    assert 0 < abs(orders - np.arange(20)).mean() < 3


def test_summary_alignment():
    reference = clauses(("(NNS dogs)", "barked"), ("(NNS cats)", "hid"))
    assert align(
        clauses(("(NN cat)", "slept"), ("(NN rain)", "fell"), ("(NNS dogs)", "ran")), reference
    ).tolist() == [1, -4, 0]


def test_ibm1():
    sentences = [["rain", "fell"], ["river", "rose"], ["rain", "rose"], ["river", "fell"]]
    text = clauses(*((f"(NN {noun})", verb) for noun, verb in sentences))
    t = defaultdict(lambda: 1 / 6)  # Four words and two reserved entries

    def terms(word, previous):
        return {(word, None): 3 * t[word, None]} | {(word, v): t[word, v] for v in previous}

    events = [
        (word, previous)
        for previous, sentence in zip([[], *sentences], sentences, strict=False)
        for word in sentence
    ]
    for _ in range(5):
        counts = Counter(
            {(word, None): 1.0 for word in ("rain", "fell", "river", "rose", "?", "^")}
        )
        for event in events:
            counts.update(
                {pair: value / sum(terms(*event).values()) for pair, value in terms(*event).items()}
            )
        t = defaultdict(
            float,
            {
                (w, v): c / sum(d for (_, u), d in counts.items() if u == v)
                for (w, v), c in counts.items()
            },
        )
    expected = sum(log(sum(terms(*event).values()) / (len(event[1]) + 3)) for event in events)
    assert model_class("ibm1").train([text], root=0.5).prepare(text).original() == pytest.approx(
        expected / 2
    )


def test_ibm1_keeps_its_table_within_bounds():
    text = clauses(*((f"(NN n{k})", f"v{k}") for k in range(30)))
    assert len(model_class("ibm1").train([text] * 3, max_pairs=20).arrays["keys"]) == 20


def test_discourse_new_calls_only_a_chains_first_phrase_new():
    model = load_model("discourse-new")
    weights = dict(zip(model.arrays["features"], model.arrays["weights"], strict=True))
    shared = sum(
        weights[name]
        for name in ("bias", "words=2", "words before=1", "words after=0", "head=NN", "before=DT")
    )
    a, the = (1 / (1 + exp(-shared - weights[article])) for article in ("a/an", "the"))
    scorer = model.prepare(
        clauses(
            ("(DT a) (NN kite)", "rose"),
            ("(DT the) (NN kite)", "tore"),
            ("(DT the) (NN wind)", "fell"),
        )
    )
    assert scorer(np.array([[0, 1, 2], [2, 1, 0]])) == pytest.approx(
        [log(a * (1 - the) * the), log(the * (1 - a) * the)]
    )
    assert a > the


def test_em_pronoun():
    model = load_model("pronoun")
    scorer = model.prepare(
        clauses(("(DT the) (NN man)", "came"), ("(PRP he)", "sat"), ("(PRP you)", "left"))
    )
    arrays, row = model.arrays, 7 + model.arrays["words"].tolist().index("man")
    link = (
        arrays["choice"][1, 2, 0, 0, 0, 2]
        * arrays["number"][0, 0]
        * arrays["person"][2, 0, 2]
        * arrays["gender"][row, 0]
    )
    assert scorer(np.array([[0, 1, 2], [1, 0, 2]])) == pytest.approx(
        [
            log(0.004 + 0.147 * link * 31 / (1 + 30 * arrays["choice"][1, 2, 0, 0, 0, 2]))
            + log(0.004),
            2 * log(0.004),
        ]
    )
    assert arrays["gender"][row].tolist()[0] > 0.6


def test_ge_pronoun_without_a_candidate():
    text = clauses(("(PRP he)", "sat"), ("(PRP it)", "fell"), ("(NNS men)", "came"))
    assert load_model("pronoun-ge").prepare(text)(np.array([[0, 1, 2], [2, 1, 0]])).tolist() == [
        -110,
        -110,
    ]


def test_ge_pronoun_with_one():
    model = load_model("pronoun-ge")
    arrays, row = model.arrays, model.arrays["words"].tolist().index("man")
    expected = arrays["gender"][row, 0] * arrays["singular"][0] * arrays["antecedent"][0, 0, 0]
    assert model.prepare(
        clauses(("(DT the) (NN man)", "came"), ("(PRP he)", "sat"))
    ).original() == pytest.approx(log(expected))


def test_hmm_against_every_path():
    rng = np.random.default_rng(0)
    transitions, emissions = hmm.smoothed(rng.random((4, 4)), 0), rng.normal(-50, 2, (4, 3))
    chances = {
        path: np.prod(transitions[(3, *path), (*path, 3)]) * exp(emissions[range(4), path].sum())
        for path in product(range(3), repeat=4)
    }
    total = sum(chances.values())
    assert hmm.log_likelihood(transitions, emissions[None]) == pytest.approx([log(total)])
    assert tuple(hmm.best_path(transitions, emissions)) == max(chances, key=chances.get)
    states, steps = hmm.posteriors(transitions, emissions)
    assert states[1, 2] == pytest.approx(
        sum(p for path, p in chances.items() if path[1] == 2) / total
    )
    assert steps[0, 1] == pytest.approx(
        sum(p * "".join(map(str, path)).count("01") for path, p in chances.items()) / total
    )


@pytest.mark.parametrize("name", ["content-hmm", "topic-grid", "word-pairs", "mixture"])
def test_topic_models_learn_a_fixed_script(name):
    script = [
        ("(NN pilot)", "departed"),
        ("(NN engine)", "failed"),
        ("(NN engine)", "burned"),
        ("(NN crew)", "escaped"),
    ]
    model = model_class(name).train(
        [clauses(*script)] * 12, **({"clusters": 4} if name == "content-hmm" else {})
    )
    scores = model.prepare(clauses(*script))(np.array([[0, 1, 2, 3], [0, 2, 1, 3], [3, 2, 1, 0]]))
    assert scores[0] > scores[1:].max()
