"""Loops, cuts and denials, through the pipeline."""

import pytest
from samples import ASSETS
from spacy.tokens import Doc

CAPITAL = "The capital of Australia is Canberra. It was chosen in 1908 as a compromise between Sydney and Melbourne."


def marked(doc, kind):
    return [issue for issue in doc.spans["coherence_issues"] if issue.label_ == kind]


@pytest.mark.parametrize("loop", ["\n\nThank you" * 40, "\n\n## Summary" * 40, "!" * 400])
def test_a_loop_sinks_the_score(nlp, loop):
    doc = nlp(CAPITAL + loop)
    assert doc._.coherence_score < 0.1 < 0.5 < nlp(CAPITAL)._.coherence_score
    assert marked(doc, "repetition")[-1].end_char == len(doc.text)
    assert not marked(doc, "cut_off")


@pytest.mark.parametrize("text", ["the " * 59, "ha" * 50])
def test_a_loop_is_never_too_short(nlp, text):
    doc = nlp(text)
    assert doc._.coherence_status == "ok" and doc._.coherence_score < 0.1
    assert len(marked(doc, "repetition")) == 1
    assert "times in a row" in doc._.coherence_report._repr_html_() and doc._.coherence_indices


def test_a_loop_without_any_prose_is_marked_though_not_scored(nlp):
    doc = nlp("## Summary\n" * 20)
    [issue] = doc.spans["coherence_issues"]
    assert (doc._.coherence_score, issue.label_) == (None, "repetition")
    copy = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert "20 times" in copy.spans["coherence_issues"][0]._.coherence_reason
    assert "20 times" in doc._.coherence_report._repr_html_()


def test_a_refrain_is_no_repetition(nlp):
    chorus = "\n\nChorus:\nHaul the heavy rope away, my boys\nAnd sail for home again"
    song = f"We left the bay at break of day{chorus}\n\nThe storm came down at noon{chorus}"
    assert not marked(nlp(song), "repetition")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CAPITAL + " It was later expanded by the", "It was later expanded by the"),
        (CAPITAL + " It was later expanded to make room for", "It was later expanded to make room for"),
        ("The capital of Australia is located between", "The capital of Australia is located between"),
        (CAPITAL + "\n\n```python\nprint(city", "print(city"),
        (CAPITAL + "<|im_end|>", "<|im_end|>"),
    ],
)  # fmt: skip
def test_cut_off(nlp, text, words):
    [issue] = marked(nlp(text), "cut_off")
    assert issue.text.endswith(words) and issue.start_char >= text.rfind(words) - len("Melbourne.")


@pytest.mark.parametrize(
    "text",
    [
        "I like my school. The teachers is kind and i have many friends there",
        CAPITAL + " Its sights are:\n\n- The lake\n- The national gallery",
        (ASSETS / "essays" / "ferry.txt").read_text().strip().removesuffix("."),
    ],
)
def test_a_missing_last_stop_is_no_cut(nlp, text):
    assert not marked(nlp(text), "cut_off")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The capital of Australia is Canberra.", "The capital of Australia is not Canberra."),
        ("Cats don't need a daily walk.", "Cats need a daily walk."),
    ],
)
def test_a_denial_is_a_contradiction(nlp, first, second):
    doc = nlp(f"{first} {second}")
    [issue] = doc.spans["coherence_issues"]
    assert (issue.label_, issue.text) == ("contradiction", second)
    assert issue._.coherence_related.text == first
