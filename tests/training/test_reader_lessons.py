"""Labelled records, and the copies of them that the reader is shown."""

import numpy as np
import pytest
import srsly
from samples import ASSETS

from spacy_coherence.assessment.reader.passage import Opening
from spacy_coherence.training.reader import faults, lessons, noise
from spacy_coherence.training.reader.calibrate import rating_line
from spacy_coherence.training.reader.texts import text_of

RECORD = {
    "text": "Tea is good. It calms.\n\n1. Boil water.\n2. Tea is good.",
    "sentences": [[0, 12], [13, 22], [27, 38], [42, 54]],
    "coherence": 80,
    "language": 90,
    "faults": [{"sentence": 3, "kind": "repetition", "other": 0}],
    "second": {"coherence": 60, "faults": [{"sentence": 3, "kind": "repetition", "other": 0}, {"sentence": 2, "kind": "topic_jump"}]},
    "edits": [
        {"sentence": 0, "how": "after", "kind": "contradiction", "other": 0, "text": "Tea is bad."},
        {"sentence": 0, "how": "replace", "kind": None, "text": "Tea is fine."},
        {"sentence": 2, "how": "replace", "kind": None, "text": "Heat water."},
    ],
}  # fmt: skip
WRITTEN = [text_of(r) for r in srsly.read_jsonl(ASSETS / "judged" / "written.jsonl")]


def test_a_record_is_read_with_both_its_labellings():
    text = text_of(RECORD)
    assert (text.coherence, text.language) == (0.7, 0.9)
    assert [(line.text, line.opening, line.faulty) for line in text.lines] == [
        ("Tea is good.", Opening.PARAGRAPH, 0),
        ("It calms.", Opening.NOTHING, 0),
        ("Boil water.", Opening.ITEM, 0.5),
        ("Tea is good.", Opening.ITEM, 1),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"faults": [{"sentence": -1, "kind": "off_topic"}]}, "no sentence -1"),
        ({"faults": [{"sentence": 0, "kind": "dull"}]}, "'dull' is not one of"),
        ({"coherence": 140}, "from 0 to 100"),
    ],
)
def test_bad_labels_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        text_of(RECORD | change)


def test_edits_are_made_once_each_and_never_beside_what_they_lean_on():
    text = text_of(RECORD)
    sets = faults.edit_sets(text, np.random.default_rng(0))
    assert sorted(edit.line.text for own in sets for edit in own) == [
        "Heat water.",
        "Tea is bad.",
        "Tea is fine.",
    ]
    assert not any({text.edits[0], text.edits[1]} <= set(own) for own in sets)
    worse = faults.edited(text, [text.edits[0], text.edits[2]])
    assert worse.passage.sentences[:4] == [
        "Tea is good.",
        "Tea is bad.",
        "It calms.",
        "Heat water.",
    ]
    assert worse.lines[3].opening == Opening.ITEM and worse.coherence < text.coherence


def test_errors_of_language_leave_the_coherence_alone():
    text = next(text for text in WRITTEN if text.language > 0.9 and text.words > 60)
    noised = noise.noised(text, np.random.default_rng(0))
    assert noised.passage.sentences != text.passage.sentences
    assert noised.coherence == text.coherence and noised.language < text.language


def test_a_pass_is_repeatable_and_its_twins_are_worse():
    first, again = (lessons.lessons(WRITTEN[::5], np.random.default_rng(1)) for _ in range(2))
    assert first == again
    pairs = [(lesson.text, twin) for lesson in first for twin in lesson.worse]
    assert len(pairs) > 20 and all(twin.coherence < text.coherence for text, twin in pairs)
    assert all(line.text for lesson in first for text in lesson.texts for line in text.lines)
    assert [lesson for batch in lessons.batches(first) for lesson in batch] == first


def test_the_rating_line_recovers_a_known_one():
    odds = np.linspace(-2, 2, 40)
    ratings = 1 / (1 + np.exp(-(1.5 * odds + 0.25)))
    assert rating_line(odds.tolist(), ratings.tolist()) == pytest.approx((1.5, 0.25), abs=1e-3)
    assert rating_line([0.0, 1.0], [0.5, 0.7]) is None
