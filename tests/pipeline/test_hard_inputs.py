"""Small inputs that break parsers and coherence scorers."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import FERRY, GARDEN, issues, results, sentences

from spacy_coherence.syntax.treebank import read_tree
from spacy_coherence.syntax.words import FUNCTION_WORDS


@pytest.mark.parametrize(
    "text", ["The ferry  left.\n\nIt was\r\nlate. ", "\n\tThe\u00a0ferry\tleft.   It was late.\n\n"]
)
def test_white_space_changes_nothing(nlp, text):
    doc = nlp(text)
    assert results(doc) == results(nlp("The ferry left. It was late."))
    assert doc.text == text
    assert [text[s.start_char : s.end_char] for s in doc.spans["coherence_mentions"]] == [
        text.strip()[:9]
    ]


def test_a_sentence_a_line_does_not_change_the_score(nlp):
    assert nlp(FERRY.replace(". ", ".\n\n"))._.coherence_score == nlp(FERRY)._.coherence_score


def test_a_very_long_sentence_is_parsed_whole_and_flagged(nlp):
    doc = nlp("The race began. " + "and then they ran " * 200 + ". The race ended.")
    middle = doc.spans["coherence_sents"][1]
    assert middle._.parse_tree.words() == [token.text for token in middle]
    assert len(middle) == 801
    assert [span.text for span in issues(doc, "run_on")] == [middle.text]


@pytest.mark.parametrize("text", ["", "\n", "Hello", "?!", "The ferry left the harbour at noon."])
def test_too_little_text(nlp, pipe, text):
    doc = nlp(text)
    assert (doc._.coherence_score, doc._.coherence_status) == (None, "too_short")
    assert (
        set(doc._.coherence_scores.values()) == set(doc._.coherence_raw_scores.values()) == {None}
    )
    assert not issues(doc)
    assert doc._.coherence_indices.keys() == nlp(FERRY)._.coherence_indices.keys()
    assert pipe.reorder(doc) == list(range(len(sentences(doc))))
    assert "too little" in doc._.coherence_report.to_html()


def test_a_model_with_nothing_to_judge_gives_none(nlp):
    doc = nlp("Run! Hurry!")
    assert [doc._.coherence_scores[name] for name in ("grid", "discourse_new", "pronoun")] == [
        None
    ] * 3
    assert doc._.coherence_raw_scores["pronoun"] is None


def test_brackets(nlp):
    doc = nlp("Nora (my aunt) signed the form(s) :)")
    [span] = doc.spans["coherence_sents"]
    written = str(span._.parse_tree)
    assert "form-LRB-s" in written
    assert read_tree(written).words() == [token.text for token in span]
    assert str(read_tree(written)) == written


def test_a_headline_and_dateline_change_nothing(nlp):
    assert results(nlp("MILL TO CLOSE\nDUNMORE, May 4 — " + FERRY)) == results(nlp(FERRY))


@pytest.mark.parametrize(
    "text",
    [
        "El ferry salió del puerto a las doce. La lluvia había parado y el camino estaba seco.",
        "Die Fähre verließ den Hafen um zwölf. Der Regen hatte aufgehört und der Weg war trocken.",
        "Паром вышел из порта в полдень. Дождь уже кончился.",
        "渡轮中午离开了港口。 雨已经停了。",
        "def f(x):\n    y = x + 1.\n    return {y: x}\n\nfor i in range(3):\n    total_count = f(i)[0];\n",
        "1990 12.5 13.1 9.\n1991 14.2 11.0 8.\n1992 15.9 10.4 7.",
    ],
)
def test_what_is_not_english_prose_has_no_score(nlp, text):
    assert (nlp(text)._.coherence_score, nlp(text)._.coherence_status) == (
        None,
        "not_english_prose",
    )


def test_a_text_of_many_stretches(nlp, pipe):
    doc = nlp("\n\n".join([GARDEN, FERRY] * 3))
    assert len(sentences(doc)) == 63
    assert 0 < doc._.coherence_score < 1
    assert sorted(pipe.reorder(doc)) == list(range(63))
    assert pipe.score_orders(doc, [range(63)], "neural")[0] == pytest.approx(
        doc._.coherence_raw_scores["neural"]
    )


@given(
    st.lists(
        st.one_of(
            st.text(max_size=12),
            st.sampled_from(
                ["The dog ran. ", "it.then", "\n\n", "# ", "**", '"', "- ", "He left", "? ", "("]
            ),
        ),
        max_size=12,
    )
)
def test_any_text_gets_a_score_or_a_reason(nlp, parts):
    doc = nlp("".join(parts))
    assert doc.text == "".join(parts)
    assert (doc._.coherence_score is None) == (doc._.coherence_status != "ok")
    assert doc._.coherence_score is None or 0 <= doc._.coherence_score <= 1
    assert all(span._.parse_tree is not None for span in doc.spans["coherence_sents"])
    assert all(span._.coherence_reason for span in issues(doc))
    assert doc._.entity_grid.shape[0] == len(sentences(doc))


def test_jumbles_of_function_words_are_scored(nlp):
    rng, words = (
        random.Random(0),
        [*sorted(FUNCTION_WORDS), *["itself", "dog", "ran", ",", '"'] * 6],
    )
    texts = [
        ". ".join(" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(3))
        for _ in range(300)
    ]
    assert all(
        doc._.coherence_score is not None or doc._.coherence_status != "ok"
        for doc in nlp.pipe(texts)
    )
