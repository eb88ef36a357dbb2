"""The project's workflows and spaCy's own commands, on the samples."""

import json
import shutil
import subprocess
import sys
import tarfile

import pytest
import spacy
from samples import ASSETS, FERRY, ROOT, results
from spacy.cli import apply, debug_config
from spacy.tokens import DocBin
from spacy.training import Example


def python(*arguments, cwd):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=cwd, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copytree(ASSETS, tmp_path / "assets", ignore=shutil.ignore_patterns("corpora"))
    shutil.copy(ROOT / "project.yml", tmp_path)
    return tmp_path


def test_the_quick_workflow_makes_a_package_that_scores_the_same(project, nlp):
    assert python("-m", "spacy", "project", "assets", cwd=project).count("matching checksum") == 3
    python("-m", "spacy", "project", "run", "quick", cwd=project)
    assert (
        python("-m", "spacy", "project", "run", "quick", cwd=project).count("nothing changed") == 3
    )
    assert (
        0.5
        < json.loads((project / "metrics" / "domain.json").read_text())["coherence"][
            "coherence_accuracy"
        ]
        <= 1
    )
    trained = spacy.load(project / "training" / "domain" / "model-best")(
        FERRY
    )._.coherence_raw_scores
    bundled = nlp(FERRY)._.coherence_raw_scores
    assert trained["grid"] != bundled["grid"] and trained["neural"] == bundled["neural"]

    [wheel] = (project / "packages").rglob("*.whl")
    python(
        "-m",
        "pip",
        "install",
        "--no-index",
        "--no-deps",
        "--target",
        project / "site",
        wheel,
        cwd=project,
    )
    code = f"import spacy, json, en_coherence_domain as m; n = m.load(); print(json.dumps([n({FERRY!r})._.coherence_raw_scores, n.meta['requirements']]))"
    scores, requirements = json.loads(python("-c", code, cwd=project / "site"))
    assert scores == trained
    assert any("coherence" in requirement for requirement in requirements)


def test_assemble_keeps_the_bundled_weights_and_apply_the_scores(tmp_path, nlp):
    python("-m", "spacy", "assemble", ROOT / "configs" / "bundled.cfg", "pipeline", cwd=tmp_path)
    apply(
        ASSETS / "essays" / "ferry.txt",
        tmp_path / "out.spacy",
        str(tmp_path / "pipeline"),
        "text",
        1,
        1,
    )
    [doc] = DocBin().from_disk(tmp_path / "out.spacy").get_docs(nlp.vocab)
    assert results(doc) == results(nlp(FERRY))


@pytest.mark.parametrize("name", ["bundled", "domain"])
def test_the_configs_are_valid(name, capsys):
    debug_config(
        ROOT / "configs" / f"{name}.cfg",
        overrides={"paths.train": str(ASSETS), "paths.dev": str(ASSETS)},
    )
    assert "Config is valid" in capsys.readouterr().out


def test_update_lowers_the_loss():
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"models": {"grid": "grid", "new": "discourse-new"}})
    examples = [Example.from_dict(nlp.make_doc(FERRY), {})]
    optimizer = nlp.initialize(lambda: examples)
    before = nlp.get_pipe("coherence").assessor.weights
    losses = [nlp.update(examples, sgd=optimizer)["coherence"] for _ in range(5)]
    assert losses == sorted(set(losses), reverse=True)
    assert nlp.get_pipe("coherence").assessor.weights != before


def test_corpora_are_fetched_or_copied_and_checked(tmp_path):
    sys.path.append(str(ROOT))
    from scripts.corpora import checksum, fetch

    shutil.copytree(ASSETS / "essays", tmp_path / "local" / "tiny" / "essays")
    with tarfile.open(tmp_path / "repository.tar.gz", "w:gz") as archive:
        archive.add(ASSETS / "essays", "top/essays")
        archive.add(ASSETS / "rated.csv", "top/unwanted.csv")
    sources = [{"url": (tmp_path / "repository.tar.gz").as_uri(), "paths": "^essays/"}]
    entry = {"sha256": checksum(tmp_path / "local" / "tiny"), "sources": sources}
    fetch("tiny", entry, tmp_path / "fetched", None)
    fetch("tiny", {"sha256": entry["sha256"]}, tmp_path / "copied", tmp_path / "local")
    assert (tmp_path / "fetched" / "tiny" / "essays" / "ferry.txt").read_text() == FERRY
    with pytest.raises(SystemExit, match="checksum"):
        fetch("tiny", entry | {"sha256": "0"}, tmp_path / "other", None)
    assert not (tmp_path / "other" / "tiny").exists()
