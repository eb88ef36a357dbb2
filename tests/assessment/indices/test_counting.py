"""The linear-time counts against their plain definitions."""

from itertools import combinations
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_coherence.assessment.indices.diversity import WINDOW, diversity
from spacy_coherence.assessment.indices.overlap import overlap
from spacy_coherence.assessment.indices.terms import Term


def nouns(lemmas):
    return [Term(str(lemma), "NN", frozenset({"word", "noun"})) for lemma in lemmas]


@given(st.lists(st.sets(st.integers(0, 12), max_size=4), max_size=14), st.sampled_from([1, 3, 99]))
def test_all_pairs(sets, reach):
    pairs = [(sets[i], sets[j]) for i, j in combinations(range(len(sets)), 2) if j - i <= reach]
    with mock.patch("spacy_coherence.assessment.indices.overlap.REACH", reach):
        found = overlap(list(map(nouns, sets)), [])
    total = sum(len(a) for a, _ in pairs)
    share = sum(len(a & b) for a, b in pairs) / total if total else None
    binary = sum(bool(a & b) for a, b in pairs) / len(pairs) if pairs else None
    assert found["noun_overlap_all_sentences"] == pytest.approx(share)
    assert found["noun_overlap_all_sentences_binary"] == pytest.approx(binary)


@given(st.lists(st.integers(0, 40), min_size=WINDOW, max_size=3 * WINDOW))
def test_mattr(lemmas):
    windows = [lemmas[k : k + WINDOW] for k in range(len(lemmas) - WINDOW + 1)]
    expected = sum(len(set(window)) / WINDOW for window in windows) / len(windows)
    assert diversity(nouns(lemmas))["word_mattr"] == pytest.approx(expected)
