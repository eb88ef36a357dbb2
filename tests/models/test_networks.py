"""The networks against their papers' formulas, written out plainly."""

import numpy as np
import pytest
import spacy
from samples import FERRY, from_grid, random_network
from scipy.special import expit, softmax

from spacy_coherence import CoherenceError
from spacy_coherence.models.registry import model_class
from spacy_coherence.models.search import best_order, is_exact


@pytest.fixture(scope="module")
def text(nlp, pipe):
    return pipe.discourse(nlp(FERRY))


@pytest.fixture
def build(text, vectors):
    def make(name, **settings):
        model = random_network(model_class(name), [text], vectors, **settings)
        return model, {key: array.astype(float) for key, array in model.learned.items()}

    return make


def word_vectors(model, sentence):
    return model.arrays["vectors"][model._rows(sentence.words)].astype(float)


def test_grid_cnn(build):
    model, w = build("grid-cnn", width=3, pool=4, position_weight=1)
    # Columns by head, each followed by padding (0); a gap is 1, then X, O and S.
    symbols = [1, 3, 1, 2, 0, 0, 0] + [4, 4, 1, 1, 0, 0, 0]
    padded = w["symbols"][[0] * 4 + symbols]
    filters = w["filters"].reshape(4, 3, 5)
    maps = np.array(
        [np.einsum("ke,ekf->f", padded[at : at + 3], filters) + w["bias"] for at in range(16)]
    ).clip(0)
    expected = sum(
        block.max(0) @ (w["output"] + w["positions"][k])
        for k, block in enumerate(maps.reshape(4, 4, 5)[::-1])
    )
    assert model.prepare(from_grid("ZOO S S - -\nANT - O - X")).original() == pytest.approx(
        expected
    )


def test_long_grids_keep_only_recurring_entities(build):
    model, _ = build("grid-cnn")
    for n, counts in ((19, False), (20, True)):
        common = "A S O " + "- " * (n - 2)
        alone, with_other = (
            model.prepare(from_grid(grid)).original()
            for grid in (common, f"{common}\nB X " + "- " * (n - 1))
        )
        assert (alone == with_other) == counts


def test_only_the_lexical_grid_reads_the_heads(build):
    for name, differs in (("grid-cnn", False), ("lexical-grid-cnn", True)):
        scores = {
            build(name)[0].prepare(from_grid(f"{head} S O -")).original()
            for head in ("FERRY", "THE")
        }
        assert len(scores) == 1 + differs


def test_window_net(build, text):
    model, w = build("window-net")
    vectors = []
    for sentence in text.sentences:
        state = np.zeros(8)
        for word in word_vectors(model, sentence)[::-1]:
            state = np.tanh(word @ w["input"] + state @ w["recurrence"] + w["word_bias"])
        vectors.append(state)
    wide, layer = [w["edges"][0], *vectors, w["edges"][1]], np.vstack(np.split(w["window"], 3, 1))
    chances = [
        expit(
            np.tanh(np.hstack(wide[k : k + 3]) @ layer + w["window_bias"]) @ w["output"]
            + w["output_bias"]
        )
        for k in range(len(text))
    ]
    assert model.prepare(text).original() == pytest.approx(np.log(chances).sum())


def test_transmodel_and_its_exact_search(build, text):
    model, w = build("transmodel")
    means = [word_vectors(model, sentence).mean(0) for sentence in text.sentences]
    wide = [w["edges"][0], *(mean / np.sqrt((mean**2).mean()) for mean in means), w["edges"][1]]
    scores = [
        (np.r_[s, t, s * t, abs(s - t)] @ w["hidden"] + w["hidden_bias"]).clip(0) @ w["output"]
        for s, t in zip(wide, wide[1:], strict=False)
    ]
    assert model.prepare(text).original() == pytest.approx(np.mean(scores))

    scorer = model.prepare(text.select([*range(7), 0, 1, 2]))
    order = best_order(scorer, np.random.default_rng(0), 1)
    assert is_exact(scorer)
    assert scorer.pairs()[[10, *order], [*order, 10]].sum() == pytest.approx(scorer(order[None])[0])


def test_unified_model(build, text):
    model, w = build("unified-neural", contextual=False)

    def lstm(words, side):
        state = cell = np.zeros(8)
        for word in words:
            enter, keep, show, update = np.split(
                word @ w[f"{side}_input"] + state @ w[f"{side}_recurrence"] + w[f"{side}_bias"], 4
            )
            cell = expit(keep) * cell + expit(enter) * np.tanh(update)
            state = expit(show) * np.tanh(cell)
        return state

    h = np.array(
        [
            np.r_[lstm(v, "forward"), lstm(v[::-1], "backward")]
            for v in (word_vectors(model, s) for s in text.sentences)
        ]
    )
    states = skipped = h
    for k, kernels in enumerate(softmax(w["kernels"], 2)):
        states = np.transpose(
            [
                np.correlate(channel, kernel, "same")
                for channel, kernel in zip(states.T, kernels, strict=True)
            ]
        ).clip(0)
        if k % 2:
            states = skipped = states + skipped
    wide, (first, second) = (
        np.array([w["edges"][0], *h, w["edges"][1]]),
        np.split(w["bilinear"], 2, 1),
    )
    windows = [
        a @ first @ b
        + b @ second @ c
        + (np.transpose([a, b, c]) * w["linear"]).sum()
        + states.mean(0) @ w["global"]
        for a, b, c in zip(wide, wide[1:], wide[2:], strict=False)
    ]
    assert model.prepare(text).original() == pytest.approx(sum(windows))


def test_missing_word_vectors_name_the_remedy(text, tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    for source, message in (
        ("en_no_such_pipeline", "spacy download en_core_web_lg"),
        (str(tmp_path), "has no word vectors"),
    ):
        with pytest.raises(CoherenceError, match=message):
            model_class("transmodel").untrained([text], vectors=source)
