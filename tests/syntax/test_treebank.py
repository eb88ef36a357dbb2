import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_coherence import CoherenceError
from spacy_coherence.syntax.treebank import MAX_DEPTH, read_documents, read_tree, write_documents
from spacy_coherence.syntax.trees import brackets_of, build_tree

A = "(S1 (S (NP (NNS Dogs)) (VP (VBP bark))))"
B = "(S1 (S (NP (NNS Cats)) (VP (VBP purr))))"
PRETTY = B.replace(" (VP", "\n    (VP")


def shape(text):
    return [[str(tree) for tree in document] for document in read_documents(text)]


@pytest.mark.parametrize("root", ["S1 ", "TOP ", "ROOT ", " ", ""])
def test_any_root(root):
    assert str(read_tree(A.replace("S1 ", root))) == A


def test_a_tree_without_a_root_gets_one():
    assert str(read_tree(A[4:-1])) == A


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{A}\n{B}\n", [[A, B]]),
        (f"{A}\r\r{B}", [[A], [B]]),
        (f"\n{A}\r\n \r\n\r\n{B}\n\n", [[A], [B]]),
        (f"{A}\n(S1 (S (NN end-of-article)))\n{B}", [[A], [B]]),
        (f"{A}\n\n{PRETTY}", [[A, B]]),
        (f"{PRETTY}\n\n(S1 (NN end-of-article))\n{A}", [[B], [A]]),
        (f"*x*  a header  *x*\n{A}", [[A]]),
        ("", []),
    ],
)
def test_document_boundaries(text, expected):
    assert shape(text) == expected


def test_traces_and_function_tags_go_and_chains_stay():
    tree = read_tree(
        "( (S (NP-SBJ-1#-12~3 (NNP Ann) ) (VP=2 (VBD tried) (S (NP-SBJ (-NONE- *-1) ) (VP (TO to))) "
        r"(ADVP|PRT (CD 1\/2)) (SBAR (-NONE- 0) (S (-NONE- *T*-2)))) (-RRB- -RRB-) ))"
    )
    assert (
        str(tree)
        == "(S1 (S (NP#-12 (NNP Ann)) (VP (VBD tried) (S (VP (TO to))) (ADVP (CD 1/2))) (-RRB- -RRB-)))"
    )
    assert tree.words() == ["Ann", "tried", "to", "1/2", ")"]
    assert [leaf.start for leaf in tree.leaves()] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{A}\n{B[:-1]}", "line 2 .* never closed"),
        (f"{A})", "line 1 .* unexpected"),
        ("Just some words.", "unexpected 'Just'"),
        ("(S (NN two words))", "unexpected"),
        ("(S " * (MAX_DEPTH + 1), "levels deep"),
    ],
)
def test_faults_name_their_line(text, message):
    with pytest.raises(CoherenceError, match=message):
        read_documents(text)


def test_the_deepest_tree_allowed_can_be_written():
    text = "(S1 " + "(NP " * (MAX_DEPTH - 1) + "(NN x)" + ")" * MAX_DEPTH
    assert str(read_tree(text)) == text


@given(
    st.lists(st.text("ab()[]{}\\/*é#-", min_size=1, max_size=5), min_size=1, max_size=6), st.data()
)
def test_written_trees_read_back(words, data):
    end = data.draw(st.integers(1, len(words)))
    tree = build_tree(words, ["NN"] * len(words), [(0, end, ("S", "VP"))])
    [[again], [_]] = read_documents(write_documents([[tree], [tree]]))
    assert again.words() == words
    assert brackets_of(again) == [(0, end, ("S", "VP"))]


@given(st.text("() \nSNPx#-1", max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        documents = read_documents(text)
    except CoherenceError:
        return
    assert read_documents(write_documents(documents)) == documents
