import string
import textwrap

import pytest
import spacy
from samples import FERRY, GARDEN

from spacy_coherence.pipeline.state import give_blocks
from spacy_coherence.syntax.blocks import Block, Kind
from spacy_coherence.syntax.layout import find_blocks
from spacy_coherence.syntax.layout.hyphens import keeps_hyphen
from spacy_coherence.syntax.sentences import find_sentences

BLANK = spacy.blank("en")
FIRST, SECOND = "The mill will close in June.", "Its owner blamed the price of wool."
BODY = f"{FIRST} {SECOND}"


def words(text):
    return [sentence.words for sentence in find_sentences(BLANK(text))]


def placed(text):
    return [(s.paragraph, s.words) for s in find_sentences(BLANK(text))]


def blocks(text):
    return [(kind, text[start:end].strip()) for kind, start, end in find_blocks(text)]


@pytest.mark.parametrize(
    "above",
    [
        "MILL TO CLOSE\nDUNMORE, May 4 — ",
        "MILL TO CLOSE\nDUNMORE, May 4 —\n",
        "Mill to close\n",
        "the mill\n\n",
        "Should the Mill Close?\n\n",
        "The End of the Mill.\n\n",
        "Ann Lee\nMrs. Shaw\nEnglish 9\nMay 4, 2024\n\nThe end of the mill\n\n",
        "Name: ann lee\nDate: 4/5/24\n",
        "Dear Mr. Shaw,\n\n",
        "Hello everyone,\n",
        "Principal Shaw,\n",
        "Contents\n1. The mill 1\n2. References 4\n\n",
        "Table of Contents\nThe mill ........ 1\nSources ........ 4\n\n",
        "---\ntitle: Mill\n---\n# The mill.\n\n",
        "The mill\n========\n",
        "**The mill**\n> ",
        "**Mill news.** ",
        "\ufeff",
    ],
)
def test_what_stands_above_the_prose_is_left_out(above):
    assert words(above + BODY) == words(BODY)


@pytest.mark.parametrize(
    "between",
    [
        "Why it closed",
        "Sources",
        "References\n\nLee, A. (1990). Wool, and why it is dear. Leeds.\n\nhttps://example.com/wool",
        "Chapter 2. The owner.",
        "2. Why it closed",
        "Conclusion.",
        "~~~",
        "* * *",
        "```",
        "```python\nx = 1. \n\n# It is set.\n```",
        "~~~\nx = 1\n~~~",
        "```python\nx = (",
        "import os\nfor (i = 0; i < 9; i++) {\n}",
        "| a | b |\n|---|---|\n| It is. | It was. |",
        "a | b\n--- | ---\nIt is. | It was.",
        "Year\tPrice\n1990\tIt rose.",
        "\\[\nx = \\text{the price}\n\\]",
        "12 × 3 = 36",
        "Figure 1. The mill in its last year.",
        "[^1]: A note on the mill, which is old.",
    ],
)
def test_only_what_stands_between_paragraphs_is_left_out(between):
    assert words(f"{FIRST}\n\n{between}\n\n{SECOND}") == words(BODY)


@pytest.mark.parametrize(
    "below",
    [
        "\n\nSincerely,\nAnn Lee",
        "\n\nYours sincerely,\n\nyour student",
        "\n\nWorks Cited\nLee, Ann. Wool. Leeds, 1990.\n“Why the mills are closing.” The Post, 4 May 2021.",
        "[1]\n\n[1] He said so to me at the gate.",
        "\n\nWord count: 13",
        "\n---",
    ],
)
def test_what_stands_below_the_prose_is_left_out(below):
    assert words(BODY + below) == words(BODY)


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\n\n~~~\n\nIt is old.\n\n~~~\n\n{SECOND}",
        f"```markdown\n# The mill\n{FIRST} It is old. {SECOND}\n```",
        f"{FIRST}\n\n\tIt is old.\n\n        {SECOND}",
        f"<h1>The mill.</h1><p>{FIRST}<br>It is <b>old</b>.</p><table><tr><td>It is.</td></tr></table><p>{SECOND}</p>",
        "The mill will\fclose in June. It is old. Its owner blamed the\n\n2\n\fprice of wool.",
        f"{FIRST} It is old. Its owner blamed the\n\nprice of wool.",
    ],
)
def test_prose_is_kept_whatever_surrounds_it(text):
    assert words(text) == words(f"{FIRST} It is old. {SECOND}")


@pytest.mark.parametrize(
    "text",
    [
        "To sum up,\nwe need a bus. It is cheap.",
        "Topic: Dogs are good. They bark. They run.",
        "Smith, J. (2020), argues that buses are good. I agree with him.",
    ],
)
def test_prose_that_opens_like_a_label_is_kept(text):
    assert "".join(map("".join, words(text))) == "".join(text.split())


def test_tags_that_a_text_only_mentions_stay():
    text = 'We typed <b>bold</b> and <img src="a"> and <script>go(1)</script> in a <p> tag.'
    assert "".join(words(text)[0]) == text.replace(" ", "")


def test_a_chatbots_answer():
    answer = textwrap.dedent("""\
        Here is how:

        ### Steps
        1. **Cost.** A pen is $2.
        2. **Count:** There are three.
        3. **Add the tax.** It is a tenth.
        4. **Check**
           - Use a calculator:
             ```python
        print(6 * 1.1)
             ```
        Total = 6 + 0.6 dollars
        Change = 10 - 6.6 dollars

        **Answer: $6.60**""")
    assert blocks(answer) == [
        (Kind.PARAGRAPH, "Here is how:"),
        (Kind.HEADING, "Steps"),
        (Kind.HEADING, "**Cost.**"),
        (Kind.ITEM, "A pen is $2."),
        (Kind.ITEM, "**Count:** There are three."),
        (Kind.ITEM, "**Add the tax.** It is a tenth."),
        (Kind.HEADING, "4. **Check**"),
        (Kind.ITEM, "Use a calculator:"),
        (Kind.CODE, "```python\nprint(6 * 1.1)\n     ```"),
        (Kind.PARAGRAPH, "Total = 6 + 0.6 dollars"),
        (Kind.PARAGRAPH, "Change = 10 - 6.6 dollars"),
        (Kind.PARAGRAPH, "**Answer: $6.60**"),
    ]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Bring these:\n- a warm coat\n- Two pens\n\nThen wait.", ["a warm coat", "Two pens"]),
        ("1.) Dig a hole 2.) Plant the tree", ["Dig a hole", "Plant the tree"]),
        ("a. Dig a hole b. Plant it c. Water it", ["Dig a hole", "Plant it", "Water it"]),
        ("• 9. Dig a hole • 10. Plant it", ["Dig a hole", "Plant it"]),
        ("Do this: 1) dig a hole. 2) plant it.", ["dig a hole.", "plant it."]),
        ("Try these:  - Dig a hole. - Plant it.", ["Dig a hole.", "Plant it."]),
        ("1. Set the dial to 2. Then wait.", ["Set the dial to 2. Then wait."]),
        ("I scored 1. He scored 2. We won.", []),
        ("It is (1) cheap and (2) fast.", []),
        ("Bring: 1) a pot and 2) tea. Then: 1. Boil it. 2. Wait.", ["Boil it.", "Wait."]),
    ],
)
def test_list_items(text, items):
    assert [own for kind, own in blocks(text) if kind is Kind.ITEM] == items


@pytest.mark.parametrize("width", [30, 45, 60, 72, 100])
@pytest.mark.parametrize("text", [FERRY, GARDEN])
@pytest.mark.parametrize(
    ("line_end", "gap"), [("\r\n", "\r\n\r\n"), ("\n\n", "\n\n\n\n"), ("\n", "\n\t")]
)
def test_wrapped_lines_give_the_same_paragraphs(text, width, line_end, gap):
    wrapped = [line_end.join(textwrap.wrap(p, width)) for p in text.split("\n\n")]
    assert placed("Ann Lee\nThe Title\n" + gap.join(wrapped)) == placed(text)


@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_where_nothing_else_parts_paragraphs_a_short_line_does(line_end):
    lines = [
        "The mill will close in June, and nobody who",
        "works there has been told of another post.",
        "Wool is too dear.",
        "The town is angry, and it has asked for a",
        "meeting.",
    ]
    assert [paragraph for paragraph, _ in placed(line_end.join(lines))] == [0, 0, 1]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_lines_without_any_stops_are_kept_apart(gap, case):
    lines = [case(line) for line in ("I got up late", "The bus had gone", "I walked to school")]
    assert words(gap.join(lines)) == [line.split() for line in lines]


@pytest.mark.parametrize(
    "text",
    [
        "Hello everyone. I am Robin.",
        "Hi my name is Robin\n\nI like dogs.",
        "Dear diary. It rained.",
    ],
)
def test_a_greeting_that_is_a_sentence_is_kept(text):
    assert len(words(text)) == 2


@pytest.mark.parametrize("case", [str.upper, string.capwords])
def test_a_writer_who_starts_every_word_with_a_capital(case):
    lines = [case(FERRY), case("We Went Home."), case(BODY)]
    assert len(words("\n\n".join(lines))) == len(words(FERRY)) + 3
    assert words("\n\n".join(textwrap.fill(line, 60) for line in lines)) == words(
        "\n\n".join(lines)
    )


def test_a_hyphen_at_the_end_of_a_line():
    compounds = ["well-known", "long-term", "twenty-one", "e-mail", "anti-German", "10-year"]
    broken = ["stu-dents", "with-out", "neigh-bouring", "embank-ment", "coun-cillors", "IM-PORTANT"]
    assert [w for w in compounds + broken if keeps_hyphen(*w.split("-"))] == compounds


def test_coverage_and_given_blocks():
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence_parser")
    assert nlp(BODY)._.coherence_coverage == 1
    assert nlp(f"# Bad **news** today\n\n- {BODY}[1]")._.coherence_coverage == 13 / 16
    assert nlp("")._.coherence_coverage is nlp.make_doc(BODY)._.coherence_coverage is None

    doc = nlp.make_doc(BODY)
    give_blocks(doc, [Block(Kind.NOTE, 0, len(FIRST)), Block(Kind.ITEM, len(FIRST) + 1, len(BODY))])
    doc = nlp(doc)
    assert [span.text for span in doc.spans["coherence_sents"]] == [SECOND]
    assert doc._.coherence_coverage == 7 / 13
