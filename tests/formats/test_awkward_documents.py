"""Ordinary files and texts that are easily misread. tests/awkward/cases.jsonl has the right values."""

import json
from functools import cache

import pytest
import spacy
from samples import ROOT, sentences

from spacy_coherence import read, score
from spacy_coherence.syntax.sentences import find_sentences

AWKWARD = ROOT / "tests" / "awkward"
CASES = [json.loads(line) for line in (AWKWARD / "cases.jsonl").read_text("utf8").splitlines()]
BLANK = spacy.blank("en")


@cache
def record_of(name):
    (record,) = read(AWKWARD / name)
    return record


@cache
def score_of(name):
    return score([record_of(name)])[0]["score"]


def placed(text, blocks=None):
    return [(s.paragraph, s.words) for s in find_sentences(BLANK(text), blocks)]


@pytest.mark.parametrize("case", [c for c in CASES if "same_as" in c], ids=lambda c: c["file"])
def test_a_file_reads_as_its_clean_text_does(case):
    record, clean = record_of(case["file"]), placed(record_of(case["same_as"]).text)
    assert placed(record.text, record.blocks) == clean
    assert placed(record.text) == clean
    assert score_of(case["file"]) == pytest.approx(score_of(case["same_as"]), abs=0.03)


@pytest.mark.parametrize(
    "case", [c for c in CASES if "sentences" in c], ids=lambda c: c["text"][:20]
)
def test_sentences(nlp, case):
    assert sentences(nlp(case["text"])) == [text.rstrip("¹²") for text in case["sentences"]]
