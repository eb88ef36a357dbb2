import textwrap
import unicodedata

import pytest
import spacy
from samples import FERRY, GARDEN

from spacy_coherence.syntax.sentences import find_sentences

BLANK = spacy.blank("en")
BODY = "The mill will close in June. Its owner blamed the price of wool."


def split(text):
    return ["".join(sentence.words) for sentence in find_sentences(BLANK(text))]


def squeezed(*sentences):
    return ["".join(sentence.split()) for sentence in sentences]


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. Lee met Dr. Shaw at 3 p.m. on Monday.", "They talked."],
        ["She moved to the U.S.", "Her son stayed."],
        ["J. K. Ames paid $3.50 for No. 7.", "It broke."],
        ['"Why?" she asked.', '"Go home!" Tom shouted.', "Nobody moved."],
        ['He said, "It is late."', "We left."],
        ["It rained (again!).", "We stayed in."],
        ["i like school.", "it is fun.", "do you?", "yes i do."],
        ["We bought pens, ink, etc. and left.", "Well... maybe not."],
        ["Visit example.com or open notes.txt today.", "Both work."],
        ["He is older than I.", "Ann is younger."],
    ],
)
def test_boundaries(expected):
    assert split(" ".join(expected)) == squeezed(*expected)


def test_a_stop_without_a_space():
    doc = BLANK("We went home.then we slept.It was late!why not")
    find_sentences(doc)
    assert [sent.text for sent in doc.sents] == [
        "We went home.",
        "then we slept.",
        "It was late!",
        "why not",
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"MILL TO CLOSE\nDUNMORE, May 4 — {BODY}",
        f"MILL TO CLOSE\nDUNMORE, May 4 —\n{BODY}",
        f"Mill to close\n{BODY}",
        f"Should the Mill Close?\n\n{BODY}",
        f"Ann Lee\nMrs. Shaw\nEnglish 9\nMay 4, 2024\n\nThe end of the mill\n\n{BODY}",
        f"Name: ann lee\nDate: 4/5/24\n{BODY}",
        f"Dear Mr. Shaw,\n\n{BODY}\n\nSincerely,\nAnn Lee",
        f"---\ntitle: Mill\n---\n# The mill\n\n{BODY}\n\n```python\nx = 1. \n```\n| a | b |\n|---|---|\n",
        f"The mill\n========\n{BODY}\n\nWorks Cited\nLee, A. Wool. Leeds, 1990.",
        f"**The mill**\n> {BODY}",
        BODY.replace("mill", "**mill**")
        .replace("owner", "[owner](https://example.com/a)")
        .replace("wool", "`wool`")
        .replace("price", "_price_"),
        "- " + BODY.replace(". ", ".\n2. "),
        "\ufeff" + BODY.replace(". ", ".\n\nWhy it closed\n\n"),
    ],
)
def test_only_the_prose_is_scored(text):
    assert split(text) == split(BODY)


def test_accents_may_be_separate_characters():
    text = "We met at the café. It was shut."
    assert split(unicodedata.normalize("NFD", text)) == split(text)


def test_list_items_are_sentences():
    found = find_sentences(BLANK("Bring these things:\n- a warm coat\n- Two pens\n\nThen wait."))
    assert [(" ".join(s.words), s.is_item) for s in found] == [
        ("Bring these things :", False),
        ("a warm coat", True),
        ("Two pens", True),
        ("Then wait .", False),
    ]


@pytest.mark.parametrize("width", [30, 45, 60, 72, 100])
@pytest.mark.parametrize("text", [FERRY, GARDEN])
def test_hard_wrapped_lines_are_not_headings(text, width):
    assert split("\r\n\r\n".join(textwrap.fill(p, width) for p in text.split("\n\n"))) == split(
        text
    )


def test_lines_without_any_stops_are_kept():
    lines = ["I got up late", "The bus had gone", "I walked to school"]
    assert split("\n\n".join(lines)) == squeezed(*lines)


def test_the_hosts_boundaries_are_used_and_kept():
    doc = BLANK("One two. Three four five.\n\nSix seven.")
    for token in doc:
        token.is_sent_start = token.text in ("One", "five")
    assert [s.words[0] for s in find_sentences(doc)] == ["One", "five", "Six"]
    assert [sent[0].text for sent in doc.sents] == ["One", "five"]
