import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ASSETS, from_trees

from spacy_coherence import CoherenceError
from spacy_coherence.entities.discourse import gold_chains
from spacy_coherence.entities.features import entity_features
from spacy_coherence.entities.grid import EntityGrid, read_features, read_grid
from spacy_coherence.entities.mentions import ROLE_SYMBOLS, find_mentions
from spacy_coherence.entities.pronouns import quoted_words
from spacy_coherence.syntax.heads import head_path
from spacy_coherence.syntax.treebank import read_tree

TREES = (ASSETS / "trees.mrg").read_text()


@pytest.mark.parametrize(
    ("tree", "head"),
    [
        ("(NP (DT the) (NN wool) (NNS mills))", "mills"),
        ("(NP (NP (NN a)) (, ,) (NP (NN b)))", "a"),
        ("(NP (DT the) (CD three))", "three"),
        ("(NP (DT the) (person (NNP Ann) (NNP Lee)) (POS 's))", "Lee"),
        ("(PP (IN out) (IN of) (NP (NN town)))", "out"),
        ("(VP (MD will) (VP (VB go)))", "go"),
        ("(SBAR (IN that) (S (NP (PRP it)) (VP (VBD fell))))", "fell"),
        ("(SBAR (WHNP (WP who)) (S (VP (VBD fell))))", "who"),
        ("(FRAG (PP (IN in)) (ADJP (JJ red)) (PP (IN on)) (. .))", "red"),
    ],
)
def test_heads(tree, head):
    assert head_path(read_tree(tree))[-1].word == head


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "(S (NP (NN Today)) (NP (NN wool) (NNS mills)) (VP (VBP give) (NP (NNS men)) (NP (NN work))))",
            "today:X wool:X mills:S men:O work:X",
        ),
        (
            "(S (NP (NP (NNS Cats)) (CC and) (NP (NNS dogs))) (VP (MD may) (VP (VB eat) (NP (PRP$ our) (NN fish)))))",
            "cats:S dogs:S our:X fish:O",
        ),
        (
            "(S (NP (NP (NNP Ann) (POS 's)) (NN car)) (VP (VBD was) (VP (VBN hit) (PP (IN by) (NP (NN ice))))))",
            "ann:X car:S ice:X",
        ),
        (
            "(SINV (VP (VBD said)) (NP (NP (NNP Lee)) (, ,) (NP (DT a) (NN wool) (NN buyer))))",
            "lee:S wool:S buyer:S",
        ),
        ("(NP (NP (NNS men)) (VP (VBG selling) (NP (NN wool))))", "men:X wool:X"),
    ],
)
def test_roles(tree, expected):
    assert (
        " ".join(f"{m.word}:{ROLE_SYMBOLS[m.role]}" for m in find_mentions(read_tree(tree)))
        == expected
    )


def test_a_mention_is_its_highest_phrase_and_an_appositive_is_not_full():
    lee, buyer = find_mentions(read_tree("(NP (NP#-4 (NNP Lee)) (, ,) (NP (DT a) (NN buyer)))"))
    assert (lee.node.end, lee.is_full, lee.chain) == (4, True, 4)
    assert (buyer.node.start, buyer.is_full, buyer.chain) == (2, False, None)


def test_the_same_head_grid():
    grid = from_trees(TREES).grid
    assert (
        str(grid)
        == "   IDA S - - S\n  KITE O S - -\nMARKET X - - -\n FENCE - X - O\n  TAPE - - X -"
    )
    assert grid.salient().entities == ("ida", "kite", "fence")
    assert np.array(grid.salient()).tolist() == [[3, 2, 0], [0, 3, 1], [0, 0, 0], [3, 0, 2]]


def test_gold_chains_bring_in_pronouns_in_any_order():
    discourse = from_trees(TREES, chains=gold_chains(from_trees(TREES).sentences))
    assert str(discourse.grid).splitlines()[:2] == ["   IDA S - S S", "  KITE O S O -"]
    assert discourse.select([2, 1, 0, 3]).grid.entities[:2] == ("ida", "kite")


def test_digits_are_dropped_and_a_cell_takes_the_best_role():
    tree = "(S (PP (IN In) (NP (CD 1990))) (PP (IN by) (NP (NN Law))) (NP (NN law)) (VP (VBD took) (NP (CD 5) (NN %))))"
    assert str(from_trees(tree).grid) == "LAW S\n  % O"


@given(
    st.integers(1, 40).flatmap(
        lambda n: st.lists(
            st.lists(st.integers(0, 3), min_size=n, max_size=n), min_size=1, max_size=5
        )
    )
)
def test_printed_grids_read_back(columns):
    grid = EntityGrid.from_array([f"e{k}" for k in range(len(columns))], np.transpose(columns))
    assert read_grid(str(grid).replace("\n", " \r\n\n")).to_array().T.tolist() == columns


@pytest.mark.parametrize("text", ["A S -\nB S", "A S Q", "A SO X", "A"])
def test_bad_grids_name_the_line(text):
    with pytest.raises(CoherenceError, match="line [12]"):
        read_grid(text)


def test_features_are_matched_by_head():
    grid = read_grid("B S\nC O\nA X")
    text = "".join(f"{head} {k} 0 0 0 0 0 0 0 0\n" for k, head in enumerate("CAB"))
    assert read_features(text, grid)[:, 0].tolist() == [2, 0, 1]
    with pytest.raises(CoherenceError, match="not those of the grid"):
        read_features(text.replace("A", "D"), grid)


def test_features_from_trees():
    rows = entity_features(from_trees(TREES), {"Ida": np.array([0, 1, 0, 1, 0, 0, 1, 0, 0])})
    assert rows[:2].tolist() == [[0, 1, 1, 1, 0, 0, 1, 0, 1], [0, 0, 0, 0, 0, 0, 0, 1, 1]]


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('He said , " I left . "', "I left"),
        ('I left , " he said .', "I left"),
        ("She said “ we won", "we won"),
    ],
)
def test_quoted_words(text, quoted):
    words = text.split()
    assert [
        word
        for word, inside in zip(words, quoted_words(words), strict=True)
        if inside and word.isalpha()
    ] == quoted.split()


def test_names_stay_text_in_a_notebook():
    assert "<B>" not in read_grid("<b> S")._repr_html_()
