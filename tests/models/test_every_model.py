"""What holds for every registered model."""

import json
from functools import cache

import numpy as np
import pytest
import spacy
from samples import ASSETS, FERRY, GARDEN, GOOD, PHONES, from_grid, from_trees, random_network

from spacy_coherence import CoherenceError
from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.entities.resolver import bundled_resolver
from spacy_coherence.models.calibration import calibrate
from spacy_coherence.models.networks.network import Network
from spacy_coherence.models.orders import insertions, shuffles
from spacy_coherence.models.registry import (
    MODEL_NAMES,
    load_model,
    model_class,
    save_model,
    train_model,
)

VARIANTS = [(name, "{}") for name in MODEL_NAMES] + [
    *(
        (name, json.dumps({"generativity": g}))
        for name in ("grid", "relaxed-grid")
        for g in ("NOT_GEN", "MORE_GEN", "REALLY_GEN")
    ),
    ("grid", '{"history": 0}'),
    ("grid", '{"history": 1}'),
    ("grid", '{"history": 3}'),
    ("barzilay-lapata", '{"length": 3, "syntax": false, "salience": false}'),
    ("multiple-rank", '{"metric": "ac", "ranks": 3, "sampler": "near"}'),
    ("discourse-new-generative", '{"adjacent": true, "by_ref": false}'),
    ("ibm1", '{"backward": true, "smooth": 0.01}'),
    ("word-pairs", '{"prev_s": 2, "lambda": 0.5}'),
    ("grid-cnn", '{"max_symbols": 100, "pool": 4, "width": 7}'),
    ("unified-neural", '{"contextual": false}'),
    ("mixture", '{"objective": "logistic", "parts": [{"model": "graph"}, {"model": "pronoun"}]}'),
]


@pytest.fixture(scope="module")
def texts(nlp, pipe):
    return [pipe.discourse(doc) for doc in nlp.pipe([*GOOD, GARDEN, PHONES])]


@pytest.fixture(scope="module")
def trained(texts, vectors):
    @cache
    def train(name, settings="{}"):
        if name == "neural":
            return load_model(name)
        if issubclass(cls := model_class(name), Network):
            # Any weights will do here, and torch is not needed for random ones.
            model = random_network(cls, texts, vectors, **json.loads(settings))
            model.calibration = calibrate(model, texts[5:7])
            return model
        documents = (
            [from_trees((ASSETS / "trees.mrg").read_text())] if name == "pronoun-ge" else texts[:5]
        )
        return train_model(name, documents, texts[5:7], **json.loads(settings))

    return train


@pytest.mark.parametrize(("name", "settings"), VARIANTS)
def test_an_order_scores_as_those_sentences_read_anew(trained, texts, name, settings):
    model = trained(name, settings)
    for text in (texts[0], texts[-1]):
        # So many orders also exercise the tables that only a large batch builds.
        orders = shuffles(len(text), 300, np.random.default_rng(0))
        scores = model.prepare(text)(orders)
        assert np.isfinite(scores).all()
        assert scores[:4] == pytest.approx(
            [model.prepare(text.select(order)).original() for order in orders[:4]], abs=1e-9
        )
    assert (
        np.ptp(model.prepare(texts[0])(shuffles(len(texts[0]), 30, np.random.default_rng(0)))) > 0
        or "0}" in settings
    )


@pytest.mark.parametrize(("name", "settings"), VARIANTS)
def test_insertion_short_cuts_agree_with_scoring_each_order(trained, texts, name, settings):
    model, text = trained(name, settings), texts[-1]
    expected = [model.prepare(text)(insertions(len(text), k)) for k in range(len(text))]
    assert model.prepare(text).inserted(np.arange(len(text))) == pytest.approx(
        np.array(expected), abs=1e-9
    )


@pytest.mark.parametrize("name", ["grid", "discourse-new", "graph", "extended-grid"])
def test_builtin_coreference_is_resolved_again_for_each_order(trained, texts, name):
    text = Discourse.of(texts[2].sentences, resolver=bundled_resolver())
    orders = shuffles(len(text), 3, np.random.default_rng(0))
    anew = [
        Discourse.of([text.sentences[k] for k in order], resolver=bundled_resolver())
        for order in orders
    ]
    assert trained(name).prepare(text)(orders) == pytest.approx(
        [trained(name).prepare(each).original() for each in anew]
    )


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_it_saves_shows_and_serves_in_a_pipeline(trained, texts, name, tmp_path, cli):
    model = trained(name)
    save_model(model, tmp_path)
    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".npz", ".onnx"}
    assert load_model(tmp_path).version == model.version
    shown = cli("show", tmp_path)
    assert shown.code == 0
    assert all(setting in shown.out for setting in model.Settings.model_fields)
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"models": {"mine": str(tmp_path)}})
    doc = nlp(FERRY)
    assert doc._.coherence_raw_scores["mine"] == pytest.approx(model.prepare(texts[0]).original())
    assert 0 <= doc._.coherence_scores["mine"] <= 1
    assert nlp("Run away now! Hurry up!")._.coherence_status == "ok"


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_one_sentence_or_none_is_no_error(trained, texts, name):
    assert trained(name).prepare(texts[0].select([])).original() == 0
    assert np.isfinite(trained(name).prepare(texts[0].select([0])).original())


@pytest.mark.parametrize(
    "name",
    [
        "discourse-new",
        "pronoun",
        "ibm1",
        "neural",
        "extended-grid",
        "extended-grid-cnn",
        "transmodel",
    ],
)
def test_a_model_says_what_a_grid_file_lacks(trained, name):
    with pytest.raises(CoherenceError, match="text or trees"):
        trained(name).prepare(from_grid("A S O"))


@pytest.mark.parametrize("name", sorted(set(MODEL_NAMES) - {"graph", "neural"}))
def test_training_on_nothing_is_a_clear_error(name):
    cls = model_class(name)
    with pytest.raises(CoherenceError, match="training documents have no"):
        (cls.untrained if issubclass(cls, Network) else cls.train)([])


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_a_text_scores_the_same_alone_and_among_others(trained, texts, name):
    some = [texts[0], texts[-1], texts[0].select([2, 0]), texts[1].select([]), texts[2]]
    assert trained(name).text_scores(some) == pytest.approx(
        [trained(name).text_score(text) for text in some]
    )


def test_a_bad_setting_lists_the_good_ones():
    with pytest.raises(CoherenceError, match="histroy.*history, max_salience"):
        model_class("grid").train([], histroy=1)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("arrays.npz", b"PK", "damaged"),
        ("meta.json", b"{", "damaged"),
        ("meta.json", b'{"format": 99}', "newer"),
    ],
)
def test_a_damaged_or_newer_folder_is_named(tmp_path, file, content, message):
    save_model(load_model("grid"), tmp_path)
    (tmp_path / file).write_bytes(content)
    with pytest.raises(CoherenceError, match=f"{tmp_path.name}.*{message}"):
        load_model(tmp_path)
