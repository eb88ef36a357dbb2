from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ASSETS

from spacy_coherence.runtime import _providers
from spacy_coherence.syntax.chart import best_brackets
from spacy_coherence.syntax.encoder import bundled_encoder
from spacy_coherence.syntax.pieces import MAX_WORDS, cut_points
from spacy_coherence.syntax.treebank import read_documents
from spacy_coherence.tasks.parsing import bracket_scores

GOLD = [
    tree for document in read_documents((ASSETS / "trees.mrg").read_text()) for tree in document
]


@given(
    st.dictionaries(
        st.sampled_from(list(combinations(range(7), 2))), st.integers(1, 9), min_size=1, max_size=8
    )
)
def test_the_chart_finds_what_trying_every_subset_finds(weights):
    def nested(spans):
        return not any(a < c < b < d or c < a < d < b for (a, b), (c, d) in combinations(spans, 2))

    spans = list(weights)
    subsets = (subset for size in range(len(spans) + 1) for subset in combinations(spans, size))
    best = max(sum(weights[span] for span in subset) for subset in subsets if nested(subset))
    chosen = [
        spans[k]
        for k in best_brackets(*np.transpose(spans), np.array(list(weights.values()), float))
    ]
    assert nested(chosen)
    assert sum(weights[span] for span in chosen) == best


def test_plain_sentences_parse_well():
    trees = [tree for tree, _ in bundled_encoder()([tree.words() for tree in GOLD])]
    assert bracket_scores(GOLD, trees)["f1"] > 0.85


def test_a_sentence_is_encoded_alike_alone_in_any_batch_and_on_any_threads():
    sentences = [tree.words() for tree in GOLD] * 30

    def encode(batch, threads):
        return [
            (str(tree), encoding.to_bytes()) for tree, encoding in bundled_encoder()(batch, threads)
        ]

    alone = [encode([words], 1)[0] for words in sentences[: len(GOLD)]] * 30
    assert encode(sentences, 1) == alone
    assert encode(sentences[::-1], 3)[::-1] == alone


@pytest.mark.extras
def test_word_pieces_are_berts_under_any_version_of_tokenizers():
    pieces = bundled_encoder()._split(["Hello", "WORLD", "playing", "don’t", "\u200d"])
    assert pieces.ids == [101, 7592, 2088, 2652, 2123, 1005, 1056, 100, 102]
    assert pieces.shapes == [0, 2, 3, 1, 1, 4, 4, 1, 0]
    assert pieces.fences == [1, 2, 3, 4, 7, 8]


@given(st.lists(st.sampled_from(["cat", ",", "and"]), min_size=1, max_size=400))
def test_every_stretch_is_short_enough(words):
    cuts = cut_points(words)
    assert (cuts[0], cuts[-1]) == (0, len(words))
    assert 0 < np.diff(cuts).min() <= np.diff(cuts).max() <= MAX_WORDS


def test_words_of_many_pieces_fit():
    words = ["x-y-z-q-" * 30] * 200
    [(tree, encoding)] = bundled_encoder()([words])
    assert tree.words() == words
    assert len(encoding.marks) == 200


@pytest.mark.parametrize(
    ("asked", "available", "expected"), [("gpu", True, 2), ("gpu", False, 1), ("cpu", True, 1)]
)
def test_the_gpu_is_chosen_only_when_asked_for_and_present(monkeypatch, asked, available, expected):
    both = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr("thinc.api.get_current_ops", lambda: SimpleNamespace(device_type=asked))
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: both[not available :])
    assert list(_providers()) == both[-expected:]
