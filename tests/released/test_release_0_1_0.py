"""0.1.0.zip holds a pipeline with a rater, a Doc and its results, as that release saved them.

Its large files are left out, since the package still has them: bundled.json says where.
"""

import hashlib
import json
import zipfile
from pathlib import Path

import pytest
import spacy
from samples import issues
from spacy.tokens import DocBin

from spacy_coherence import storage


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with zipfile.ZipFile(Path(__file__).with_name("0.1.0.zip")) as archive:
        archive.extractall(folder)
    for name, (source, checksum) in json.loads((folder / "bundled.json").read_text()).items():
        content = (storage.BUNDLED / source).read_bytes()
        assert hashlib.sha256(content).hexdigest() == checksum
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(scope="module")
def then(saved):
    return json.loads((saved / "results.json").read_text())


@pytest.fixture
def doc(saved, nlp):
    [stored] = DocBin().from_disk(saved / "docs.spacy").get_docs(nlp.vocab)
    return stored


def signals(doc):
    return {name: v for name, v in doc._.coherence_indices.items() if name.startswith("signal_")}


def test_a_doc_keeps_its_results(doc, then):
    for name in ("score", "scores", "raw_scores", "rating", "version"):
        assert doc._.get(f"coherence_{name}") == then[name]
    assert [s._.coherence_score for s in doc.spans["coherence_sents"]] == then["sentence_scores"]
    assert [[s.label_, s.text, s._.coherence_reason] for s in issues(doc)] == then["issues"]
    assert signals(doc) == then["signals"]
    assert doc._.coherence_language is None and doc._.coherence_weakest_link is None
    assert [issue._.coherence_related for issue in issues(doc)] == [None] * len(then["issues"])
    assert "Amazon" in str(doc._.coherence_report) and "Amazon" in doc._.coherence_report.to_html()


def test_a_doc_can_be_scored_again(doc, nlp):
    assert nlp(doc)._.coherence_score == nlp(doc.text)._.coherence_score


def test_a_pipeline_gains_the_reader_and_keeps_its_models(saved, doc, then, nlp, tmp_path):
    pipeline = spacy.load(saved / "pipeline")
    scored = pipeline(doc.text)
    assert scored._.coherence_score == nlp(doc.text)._.coherence_score
    # Processors differ a little in the encoder's arithmetic.
    assert scored._.coherence_scores == pytest.approx(then["scores"], abs=0.02)
    assert scored._.coherence_raw_scores == pytest.approx(then["raw_scores"], rel=0.02)
    assert signals(scored) == pytest.approx(then["signals"], abs=0.02)
    assert scored._.coherence_rating == pytest.approx(then["rating"], abs=0.1)

    pipeline.to_disk(tmp_path)
    assert spacy.load(tmp_path)(doc.text)._.coherence_rating == scored._.coherence_rating


def test_a_rater_opens_by_itself(saved, doc, then):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("coherence", config={"rater": str(saved / "pipeline/coherence/rater")})
    assert pipeline(doc.text)._.coherence_rating == pytest.approx(then["rating"], abs=0.1)
