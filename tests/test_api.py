"""`read`, `score` and the rest, as a Python program calls them."""

import io
import json

import pytest
from samples import ASSETS, FERRY

import spacy_coherence
from spacy_coherence import CoherenceError, api, read, score
from spacy_coherence.batch import running
from spacy_coherence.pipeline.coherence import Coherence

KITE = "Ida bought a kite. The kite tore. She mended it."
LOOP = "The dog barked at the gate. " * 3


def test_score_gives_the_commands_row_and_its_issues(cli, nlp, tmp_path):
    (tmp_path / "a.txt").write_text(LOOP)
    [row] = score(read(tmp_path / "a.txt"), "Describe a dog.")
    options = ("--json", "--prompt", "Describe a dog.")
    issues = cli("score", tmp_path, *options, "--by", "issue").out.splitlines()
    own = row.pop("issues")
    assert row == json.loads(cli("score", tmp_path, *options).out)
    assert own == [{name: json.loads(line)[name] for name in own[0]} for line in issues]
    assert {"sentence": 2, "kind": "repetition", "related": 1}.items() <= own[0].items()
    doc = nlp.make_doc(LOOP)
    doc._.coherence_prompt = "Describe a dog."
    doc = nlp(doc)
    for name in ("score", "language", "relevance", "coverage"):
        assert row[name] == pytest.approx(doc._.get(f"coherence_{name}"), abs=1e-6)


def test_every_row_has_the_same_columns():
    texts = [b"bytes", None, float("nan"), KITE, *read(b"mark,text\n3,It rained all day.", "t.csv")]
    rows = score(texts, reader=None, indices=True)
    assert [row["status"] for row in rows[:4]] == ["error", "too_short", "too_short", "not_read"]
    assert {tuple(row) for row in rows} == {tuple(rows[3])}
    assert (rows[0]["issues"], rows[0]["mark"], rows[4]["mark"]) == ([], None, "3")


def test_texts_in_any_container(nlp):
    [expected] = score(KITE, reader=None)
    for texts in ([KITE], iter([KITE]), {0: KITE}, nlp.make_doc(KITE)):
        assert score(texts, reader=None) == [expected]
    assert score([], reader=None) == []


def test_a_prompt_each():
    rows = score([KITE, KITE], ["What happened to Ida's kite?", None])
    assert 0 <= rows[0]["relevance"] <= 1 and rows[1]["relevance"] is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: score([KITE], ["a", "b"], reader=None), "1 texts but 2 prompts"),
        (lambda: score(ASSETS / "essays", reader=None), r"give `read\(file\)`"),
        (lambda: score([KITE], raeder=None), "'raeder' is not one of the settings: .*reader"),
        (lambda: score([KITE], models={"score": "grid"}), "cannot be named score"),
        (lambda: read(FERRY), "there is no file or folder"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(CoherenceError, match=message):
        call()


def test_a_file_by_path_as_bytes_or_open():
    path = ASSETS / "rated.csv"
    with path.open("rb") as file:
        ways = [read(str(path)), read(path.read_bytes(), "r.csv"), read(file)]
    ways.append(read(io.BytesIO(path.read_bytes())))
    assert len({tuple((record.id, record.text) for record in way) for way in ways}) == 1
    assert ways[0][0].id == "s01"


def test_a_model_that_is_trained_again_is_loaded_again(tmp_path):
    versions = []
    for history in (1, 2):
        assert api.train("grid", [FERRY, KITE], tmp_path, {"history": history})["documents"] == 2
        versions.append(score(KITE, models={"grid": tmp_path}, reader=None)[0]["version"])
    assert versions[0] != versions[1]


@pytest.mark.parametrize("jobs", [[], ["--jobs", "1"]])
def test_the_component_is_built_once(cli, tmp_path, monkeypatch, jobs):
    built, build = [], Coherence.__init__
    monkeypatch.setattr(Coherence, "__init__", lambda *given: built.append(build(*given)))
    running.forget_folders()
    (tmp_path / "a.txt").write_text(KITE)
    output = ("-o", tmp_path / "out.csv", "--reader", "none", "--indices")
    assert cli("score", tmp_path / "a.txt", *output, *jobs).code == 0
    assert len(built) == 1


def test_version(cli):
    assert cli("--version").out == f"spacy-coherence {spacy_coherence.__version__}\n"
