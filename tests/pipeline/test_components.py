import json
import multiprocessing
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import count, islice

import pytest
import spacy
from samples import ASSETS, FERRY, GARDEN, GOOD, KITE, PHONES, results, sentences
from spacy.tokens import Doc, DocBin

from spacy_coherence import CoherenceError, read_treebank
from spacy_coherence.models.registry import load_model, save_model

TEXTS = [GARDEN, "", PHONES, FERRY]


def pipeline(*names, **config):
    nlp = spacy.blank("en")
    for name in names or ["coherence"]:
        nlp.add_pipe(name, config=config)
    return nlp


def test_it_needs_no_import_and_its_own_is_light():
    code = (
        "import spacy, sys; nlp = spacy.blank('en'); "
        "assert not {'onnxruntime', 'tokenizers', 'benepar', 'sklearn'} & set(sys.modules); "
        f"nlp.add_pipe('coherence'); assert nlp({KITE!r})._.coherence_score; "
        "assert not {'benepar', 'transformers', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_scoring_makes_no_network_call(monkeypatch):
    monkeypatch.delattr(socket, "socket")
    assert pipeline(coreference="builtin")(FERRY)._.coherence_status == "ok"


def test_three_components_do_what_one_does(nlp):
    staged = pipeline("coherence_parser", "coherence_entities", "coherence")
    assert [results(doc) for doc in staged.pipe(TEXTS)] == [results(nlp(text)) for text in TEXTS]
    assert not any(staged.analyze_pipes()["problems"].values())


def test_each_stage_gives_only_its_own_results():
    parsed, linked = pipeline("coherence_parser")(KITE), pipeline("coherence_entities")(KITE)
    assert [sent._.parse_tree.words()[0] for sent in parsed.sents] == ["Ida", "The", "She"]
    assert parsed._.entity_grid is None
    assert [(m.text, m.label_, m.id_) for m in linked.spans["coherence_mentions"]] == [
        ("Ida", "S", "ida"),
        ("a kite", "O", "kite"),
        ("The kite", "S", "kite"),
    ]
    assert linked._.coherence_score is None


def test_models_replace_the_default_set_and_absent_results_read_none(nlp):
    fewer, never = pipeline(models={"grid": "grid"})(FERRY), spacy.blank("en")(FERRY)
    assert fewer._.coherence_scores == {"grid": nlp(FERRY)._.coherence_scores["grid"]}
    assert list(fewer._.coherence_raw_scores) == ["grid"]
    assert {
        never._.get(name)
        for name in (
            "coherence_score",
            "coherence_scores",
            "coherence_status",
            "coherence_indices",
            "entity_grid",
        )
    } == {None}
    assert (
        never[:3]._.coherence_score
        is never[:3]._.parse_tree
        is never[:3]._.coherence_reason
        is None
    )


def test_sentences_answer_only_for_themselves(nlp):
    doc = nlp(GARDEN)
    assert [sent._.coherence_score for sent in doc.sents] == [None] + [
        s._.coherence_score for s in doc.spans["coherence_sents"]
    ]
    assert doc[:]._.parse_tree is None
    assert list(doc.sents)[2].as_doc(copy_user_data=True)._.coherence_score is None


def test_batches_and_threads_change_nothing(nlp):
    alone = [results(nlp(text)) for text in GOOD]
    assert [results(doc) for doc in nlp.pipe(GOOD[::-1], batch_size=3)][::-1] == alone
    with ThreadPoolExecutor(4) as pool:
        assert [results(doc) for doc in pool.map(nlp, GOOD)] == alone


def test_pipe_is_lazy(nlp):
    assert len(list(islice(nlp.pipe((KITE for _ in count()), batch_size=2), 3))) == 3


@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods()))
)
def test_two_processes(nlp, method, monkeypatch):
    expected = [results(nlp(text)) for text in TEXTS]
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))
    assert [results(doc) for doc in nlp.pipe(TEXTS, n_process=2, batch_size=1)] == expected


def test_docs_survive_saving(nlp, pipe):
    doc = nlp(PHONES)
    json.dumps(doc.user_data)
    [binned] = (
        DocBin()
        .from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes())
        .get_docs(spacy.blank("en").vocab)
    )
    order = [range(len(sentences(doc)))[::-1]]
    for again in (Doc(nlp.vocab).from_bytes(doc.to_bytes()), binned):
        assert results(again) == results(doc)
        assert again._.coherence_indices == doc._.coherence_indices
        assert pipe.score_orders(again, order) == pipe.score_orders(doc, order)
        assert results(nlp(again)) == results(doc)


def test_a_saved_pipeline_carries_its_weights(tmp_path):
    save_model(load_model("relaxed-grid"), tmp_path / "model")
    nlp = pipeline(
        models={"grid": str(tmp_path / "model"), "neural": "neural"}, coreference="builtin"
    )
    pipeline().to_disk(tmp_path / "pipeline")  # An earlier one must leave nothing behind.
    nlp.to_disk(tmp_path / "pipeline")
    assert results(
        pipeline(models={"grid": "grid"}, coreference="builtin").from_bytes(nlp.to_bytes())(FERRY)
    ) == results(nlp(FERRY))
    shutil.rmtree(tmp_path / "model")
    loaded = spacy.load(tmp_path / "pipeline")
    assert results(loaded(FERRY)) == results(nlp(FERRY))
    assert (
        loaded(FERRY)._.coherence_version
        == nlp(FERRY)._.coherence_version
        != pipeline()(FERRY)._.coherence_version
    )
    [encoder] = (tmp_path / "pipeline").rglob("neural/encoder/*.onnx")
    encoder.write_bytes(encoder.read_bytes()[:-9])
    with pytest.raises(CoherenceError, match="pipeline.*damaged"):
        spacy.load(tmp_path / "pipeline")


def test_the_hosts_annotation_is_left_alone(nlp):
    doc = Doc(
        nlp.vocab,
        ["Ann", "went", "home.then", "slept", "She", "woke"],
        tags=list("ABCDEF"),
        heads=[1, 1, 1, 1, 5, 5],
        deps=["a", "ROOT", "b", "c", "d", "ROOT"],
        ents=["B-PERSON", "O", "O", "O", "O", "O"],
    )
    before = doc.to_json()
    assert {key: value for key, value in nlp(doc).to_json().items() if key != "spans"} == before
    assert sentences(doc) == ["Ann went home.then slept", "She woke"]


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="en_core_web_sm is not installed")
def test_after_a_trained_pipeline():
    host = spacy.load("en_core_web_sm")
    before = host(GARDEN).to_json()
    host.add_pipe("coherence")
    doc = host(GARDEN)
    assert doc.to_json()["tokens"] == before["tokens"]
    assert doc._.coherence_score == pytest.approx(pipeline()(GARDEN)._.coherence_score, abs=0.05)


def test_tokens_may_be_merged_afterwards(nlp):
    doc = nlp(PHONES)
    expected = results(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:6])
    assert results(doc) == expected


def test_treebank_trees_are_kept(nlp):
    docs = [nlp(doc) for doc in read_treebank(ASSETS, nlp.vocab)]
    assert [str(sent._.parse_tree) for doc in docs for sent in doc.sents] == [
        line for line in (ASSETS / "trees.mrg").read_text().splitlines() if line
    ]
    assert all(doc._.coherence_scores["neural"] is not None for doc in docs)
    assert docs[0]._.coherence_indices["similarity_sentences"] > 0


def test_one_bad_doc_costs_no_other():
    nlp, failed = pipeline(coreference="gold"), []
    first, second = read_treebank(ASSETS / "trees.mrg", nlp.vocab)
    with pytest.raises(CoherenceError, match="NP#-1"):
        list(nlp.pipe([KITE]))
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    assert list(nlp.pipe([first, nlp.make_doc(KITE), second])) == [first, second]
    assert [doc.text for doc in failed] == [KITE]


@pytest.mark.parametrize("model", ["grid", "discourse_new", "pronoun", "neural"])
def test_an_order_scores_as_the_reordered_text(nlp, pipe, model):
    doc, order = nlp(FERRY), [3, 0, 6, 1, 5, 2, 4]
    reordered = nlp(" ".join(sentences(doc)[k] for k in order))
    assert pipe.score_orders(doc, [range(7), order], model) == pytest.approx(
        [d._.coherence_raw_scores[model] for d in (doc, reordered)]
    )


@pytest.mark.parametrize(
    "orders", [[0, 1, 2], [[0, 1]], [[0, 1, 1]], [[1, 2, 3]], [[0, 1, 2], [0]], [["a", "b", "c"]]]
)
def test_bad_orders(nlp, pipe, orders):
    with pytest.raises(CoherenceError, match="permutation of the 3"):
        pipe.score_orders(nlp(KITE), orders)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"coreference": "best"}, "same_head"),
        ({"models": {"a": "gird"}}, "neither a model folder"),
        ({"models": {"a": "ibm1"}}, "spacy-coherence train ibm1"),
        ({"rater": "nowhere"}, "nowhere"),
        ({"threads": 0}, "at least 1"),
    ],
)
def test_bad_settings_fail_at_add_pipe(config, message):
    with pytest.raises(CoherenceError, match=message):
        pipeline(**config)
