"""What the component must leave alone in its host's folders, process and training."""

import json
import multiprocessing
import os
import subprocess
import sys

import pytest
import spacy
from samples import FERRY, KITE
from spacy.training import Example
from threadpoolctl import threadpool_info, threadpool_limits

from spacy_coherence import CoherenceError


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"reader": None, **config})
    return nlp


def test_saving_removes_only_what_an_earlier_save_wrote(tmp_path):
    others = [tmp_path / "notes.json", tmp_path / "assessor" / "runs" / "mine.npz"]
    for path in others:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
    pipeline().get_pipe("coherence").to_disk(tmp_path)
    assert (tmp_path / "assessor" / "model2" / "meta.json").exists()
    smaller = {"models": {"grid": "grid", "neural": "neural"}}
    pipeline(**smaller).get_pipe("coherence").to_disk(tmp_path)
    assert [path.read_text() for path in others] == ["mine", "mine"]
    assert not (tmp_path / "assessor" / "model2" / "meta.json").exists()
    loaded = pipeline()
    loaded.get_pipe("coherence").from_disk(tmp_path)
    assert list(loaded(KITE)._.coherence_scores) == ["grid", "neural"]


def test_saving_does_not_overwrite_another_meta_file(tmp_path):
    (tmp_path / "meta.json").write_text(mine := json.dumps({"format": 1, "lang": "en"}))
    with pytest.raises(CoherenceError, match="another meta.json"):
        pipeline().get_pipe("coherence").to_disk(tmp_path)
    assert (tmp_path / "meta.json").read_text() == mine


_IN_A_WORKER_AND_HERE = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("coherence", config={"reader": None})
for n_process in (2, 1):
    [doc] = nlp.pipe(["Ida bought a kite. The kite flew."], n_process=n_process)
    assert doc._.coherence_scores["neural"]
"""


def test_onnxruntime_stores_no_device_id(tmp_path):
    homes = dict.fromkeys(
        ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "LOCALAPPDATA"), str(tmp_path)
    )
    # onnxruntime also keeps quiet wherever it sees a CI service's variables.
    kept = {
        name: os.environ[name]
        for name in ("PATH", "PYTHONPATH", "SYSTEMROOT")
        if name in os.environ
    }
    subprocess.run([sys.executable, "-c", _IN_A_WORKER_AND_HERE], env=kept | homes, check=True)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def score_with_two_threads(results):
    with threadpool_limits(2):
        before = blas_threads()
        pipeline()(KITE)
        results.put((before, blas_threads()))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_child_process_gets_its_blas_threads_back():
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=score_with_two_threads, args=[results])
    child.start()
    before, after = results.get(timeout=120)
    child.join()
    assert after == before


@pytest.mark.parametrize("placement", [{"first": True}, {"source": True}])
def test_training_a_host_leaves_the_component_and_the_hosts_score_alone(placement):
    host = spacy.blank("en")
    host.add_pipe("ner")
    if "source" in placement:
        pipe = host.add_pipe("coherence", source=pipeline())
    else:
        pipe = host.add_pipe("coherence", config={"reader": None}, first=True)
    examples = [Example.from_dict(host.make_doc(FERRY), {"entities": [(0, 11, "DATE")]})]
    optimizer, before = host.initialize(lambda: examples), dict(pipe.assessor.weights)
    losses = host.update(examples, sgd=optimizer)
    assert losses["ner"] > 0 == losses["coherence"]
    assert pipe.assessor.weights == before
    assert host.config["training"]["score_weights"]["ents_f"] == 1

    pipe.initialize(lambda: examples, train={})
    host.update(examples, sgd=optimizer)
    assert pipe.assessor.weights != before
