"""The reader's input, its score and its outline."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from samples import FERRY, GARDEN, GOOD, KITE, PARAGRAPHS, PHONES, issues, results

from spacy_coherence import CoherenceError, storage
from spacy_coherence.assessment import assessor
from spacy_coherence.assessment.bands import band_of
from spacy_coherence.assessment.reader.features import FeatureMaker
from spacy_coherence.assessment.reader.model import bundled_reader
from spacy_coherence.assessment.reader.passage import MAX_WINDOW, Opening, pooling, spaced_words

NONSENSE = (
    "Schools should ban phones. Phones help students in every lesson. Distracted students get "
    "higher grades. A ban would ruin those grades. Schools should therefore never ban phones."
)
LEARNER = (
    "School should to ban phone. Phones distracts student in every lessons. Distracted student "
    "gets more low grade. A ban will raising this grades. So school should bans phone in this year."
)
PROOFREAD = (
    "Schools should ban phones. Phones distract students in every lesson. Distracted students "
    "get lower grades. A ban will raise those grades. So schools should ban phones this year."
)


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config=config)
    return nlp


@pytest.mark.parametrize(
    "typed",
    [
        'She said, "I don\'t know (yet)."',
        "She said ,  “ I do n’t know ( yet ) . ”",
        'She said,"I don\'t know(yet)."',
    ],
)
def test_spacing_and_quotation_marks_are_made_plain(typed):
    assert "".join(spaced_words(typed)) == '▁She▁said,▁"I▁don\'t▁know▁(yet)."'


@given(st.lists(st.tuples(st.integers(1, 700), st.sampled_from(Opening)), min_size=1, max_size=12))
def test_windows_hold_every_piece_once(sentences):
    pieces = [list(range(1000 * k + 300, 1000 * k + 300 + n)) for k, (n, _) in enumerate(sentences)]
    windows = bundled_reader().vocabulary.windows(pieces, [opening for _, opening in sentences])
    assert max(len(window.ids) for window in windows) <= MAX_WINDOW
    chosen, sizes = pooling(windows)
    rows = np.split(np.concatenate([w.ids for w in windows])[chosen], sizes.cumsum()[:-1])
    expected = [*pieces, *(own[:2] for own in pieces), *(own[-1:] for own in pieces)]
    assert [row.tolist() for row in rows] == expected


def test_shared_words_are_found_whatever_their_endings():
    vocabulary = bundled_reader().vocabulary
    pieces = list(map(vocabulary.split, ["Teachers swim", "violin", "swim teacher"]))
    likeness = FeatureMaker(vocabulary)(pieces, [Opening.NOTHING] * 3).pairs[:, :, 0]
    assert likeness.round(3).tolist() == [[0, 0, 1], [0, 0, 0], [1, 0, 0]]


@pytest.mark.parametrize(
    ("score", "lowest"),
    [(1, 0.9), (0.896, 0.9), (0.894, 0.7), (0.5, 0.5), (0.25, 0.25), (0.244, 0)],
)
def test_a_band_follows_the_score_as_shown(score, lowest):
    assert band_of(score).lowest == lowest


def test_sense_counts_and_grammar_does_not(nlp):
    nonsense, learner, proofread = nlp.pipe([NONSENSE, LEARNER, PROOFREAD])
    assert learner._.coherence_score > nonsense._.coherence_score + 0.1
    assert abs(proofread._.coherence_score - learner._.coherence_score) < 0.15
    assert learner._.coherence_language < nonsense._.coherence_language - 0.3
    assert issues(nonsense, "contradiction") and not issues(learner)


@pytest.mark.parametrize(
    "text",
    [
        "Banana. Carburettor. Tuesday. Sadness.",
        "Banana. Carburettor. Tuesday. Sadness. Velvet. Eleven. Norway.",
        "Idk. Whatever.",
        "Thank you\n" * 100,
    ],
)
def test_no_thread_is_low_or_absent(nlp, text):
    assert (nlp(text)._.coherence_score or 0) <= 0.3


# What the bundled weights gave when they were committed
PINNED = [
    (FERRY, 0.876, 0.963),
    (GARDEN, 0.852, 0.930),
    (PHONES, 0.384, 0.727),
    (NONSENSE, 0.391, 0.993),
    (LEARNER, 0.860, 0.290),
]


@pytest.mark.parametrize(("text", "score", "language"), PINNED, ids=lambda value: str(value)[:12])
def test_bundled_scores_do_not_drift(nlp, text, score, language):
    doc = nlp(text)
    found = (doc._.coherence_score, doc._.coherence_language)
    assert found == pytest.approx((score, language), abs=0.02)


def test_a_text_is_read_the_same_alone_in_a_batch_and_on_threads(nlp):
    texts = [KITE, PHONES, "", NONSENSE]
    together = pipeline(threads=2).pipe(texts)
    assert [results(doc) for doc in together] == [results(nlp(text)) for text in texts]


def test_a_long_text_scores_as_its_parts_do(nlp):
    """Each of these essays has a section or less; together they have several."""
    parts = [GARDEN, *GOOD, *PARAGRAPHS[7:9]]
    doc = nlp("\n\n".join(parts))
    scores = [sentence._.coherence_score for sentence in doc.spans["coherence_sents"]]
    assert len(scores) > 48 and all(0 <= score <= 1 for score in scores)
    assert 0.25 < doc._.coherence_score < max(nlp(part)._.coherence_score for part in parts[:3])


def test_reversed_paragraphs_score_lower(nlp):
    _, *paragraphs = GARDEN.strip().split("\n\n")
    reversal = "\n\n".join(reversed(paragraphs))
    assert nlp(reversal)._.coherence_score < nlp(GARDEN)._.coherence_score


def test_the_outline_has_a_sentence_for_each_paragraph(nlp):
    doc = nlp(GARDEN)
    outline = doc.spans["coherence_outline"]
    assert [span.label_ for span in outline] == ["claim", "point", "point", "conclusion"]
    assert outline[0].text.startswith("I believe the school should")


def test_a_text_under_the_top_band_has_a_cause(nlp):
    docs = list(nlp.pipe(PARAGRAPHS))
    for doc in docs:
        has_issue = any(span.label_ != "run_on" for span in issues(doc))
        is_top = band_of(doc._.coherence_score).lowest == 0.9
        weakest = min(doc.spans["coherence_sents"], key=lambda span: span._.coherence_score)
        assert doc._.coherence_weakest_link == (None if has_issue or is_top else weakest)
    assert any(doc._.coherence_weakest_link for doc in docs)


def test_without_a_reader_the_models_still_score(nlp, tmp_path):
    pipeline(reader=None).to_disk(tmp_path)
    doc, read = spacy.load(tmp_path)(FERRY), nlp(FERRY)
    assert (doc._.coherence_status, doc._.coherence_score) == ("not_read", None)
    assert doc._.coherence_language is None and not issues(doc)
    assert doc._.coherence_scores == read._.coherence_scores
    assert doc._.coherence_indices == read._.coherence_indices
    assert doc._.coherence_version != read._.coherence_version


def test_a_calibration_is_saved_and_is_part_of_the_version(nlp, tmp_path):
    reader = bundled_reader()
    slope, intercept = reader.calibration.coherence
    harsher = reader.with_calibration(reader.calibration._replace(coherence=(slope, intercept - 1)))
    storage.write_folder(tmp_path, pickle.loads(pickle.dumps(harsher)).files)
    doc, bundled = pipeline(reader=str(tmp_path))(KITE), nlp(KITE)
    odds = [d._.coherence_score / (1 - d._.coherence_score) for d in (doc, bundled)]
    assert odds[0] == pytest.approx(odds[1] / np.e)
    assert doc._.coherence_version != bundled._.coherence_version

    (tmp_path / "heads.onnx").write_bytes(b"cut short")
    with pytest.raises(CoherenceError, match="damaged"):
        pipeline(reader=str(tmp_path))


def test_the_scoring_code_is_part_of_the_version(tmp_path, monkeypatch):
    rules = tmp_path / "assessment" / "rules.py"
    rules.parent.mkdir()
    monkeypatch.setattr(assessor, "__file__", str(rules))
    monkeypatch.setattr(assessor, "_code_version", assessor._code_version.__wrapped__)
    versions = set()
    for code in ("LIMIT = 60", "LIMIT = 61"):
        rules.write_text(code)
        versions.add(replace(assessor.bundled_assessor()).version)
    assert len(versions) == 2


def test_another_kind_of_folder_is_no_reader():
    with pytest.raises(CoherenceError, match="not a reader"):
        pipeline(reader=str(storage.BUNDLED / "grid"))
