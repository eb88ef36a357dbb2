import re
from importlib import import_module
from itertools import product

import pytest
import srsly
from samples import ROOT

from spacy_coherence import __version__
from spacy_coherence.assessment.indices import index_names
from spacy_coherence.models.registry import MODEL_NAMES


@pytest.fixture
def taaco(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return import_module("benchmarks.taaco")


def test_the_names_of_the_first_release_are_kept():
    parts = [
        (["noun", "argument", "verb", "content"], ["_overlap_"], ["sentences", "paragraphs"], ["", "_binary"]),
        (["similarity_sentences", "similarity_paragraphs", "givenness_semantic"], ["", "_sd"]),
        (["givenness_"], ["repeated_content", "pronouns", "pronouns_to_nouns", "demonstratives"]),
        (["connectives_"], ["all", "additive", "contrastive", "causal", "temporal"]),
        (["connectives_"], ["enumerating", "exemplifying", "concluding"]),
        (["transition"], ["_s", "_o", "_x", "_none"], ["_s", "_o", "_x", "_none"]),
        (["signal_"], ["order", "flow", "focus", "givenness", "reference", "wording"]),
        (["signal_"], ["soundness", "punctuation", "progress"]),
        (["n_words", "n_paragraphs"],),
    ]  # fmt: skip
    names = {"".join(pieces) for choices in parts for pieces in product(*choices)}
    assert names - set(index_names()) == set()


def test_the_page_has_the_benchmarks_mappings_and_marks_the_weak_ones(taaco):
    page = (ROOT / "docs" / "indices.md").read_text("utf8")
    assert set(taaco.NEAREST.values()) <= set(index_names())
    assert f"give {len(index_names())} measures" in page
    rows = re.findall(r"^\| `(\w+)` \| `(\w+)` \| (-?[\d.]+)(†?) \|$", page, re.MULTILINE)
    assert taaco.OVERLAPS | {theirs: ours for theirs, ours, _, _ in rows} == taaco.NEAREST
    cells = re.findall(r"\| (-?[\d.]+)(†?) \([\d.]+†?\)", page)
    assert len(cells) == len(taaco.OVERLAPS)
    for r, dagger in [*cells, *(row[2:] for row in rows)]:
        assert (float(r) < 0.8) == bool(dagger)


def test_the_benchmark_skips_undefined_values_and_rounds_down(taaco):
    ours = [{"word_ttr": value} for value in (1, 2, 3, None)]
    theirs = [{"Filename": "", "lemma_ttr": value} for value in ("1", "1", "2", "0")]
    assert taaco.correlations(ours, theirs) == {"lemma_ttr": 0.86}  # The root of 3/4 is 0.866.


def test_the_citation_is_of_this_release():
    assert srsly.read_yaml(ROOT / "CITATION.cff")["version"] == __version__


def test_the_bibliography_names_every_model():
    text = (ROOT / "docs" / "references.bib").read_text("utf8")
    notes = " ".join(re.findall(r"^% (.*)\n@", text, re.MULTILINE))
    assert set(MODEL_NAMES) - set(re.findall(r"[\w-]+", notes)) == set()
