import unicodedata

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_coherence.syntax import tokens
from spacy_coherence.syntax.sentences import find_sentences

BLANK = spacy.blank("en")


def words(text):
    return [sentence.words for sentence in find_sentences(BLANK(text))]


def spans(text):
    doc = BLANK(text)
    return [doc[s.tokens[0] : s.tokens[-1] + 1].text for s in find_sentences(doc)]


# Each sentence ends at a bar.
@pytest.mark.parametrize(
    "text",
    [
        # Abbreviations and initials
        "Mr. Lee met Dr. Shaw at 3 p.m. on Monday.| They talked.",
        "She moved to the U.S.| Her son stayed.",
        "The U.S. Navy left the U.K. in May.",
        "In the U.S. I drive a van.",
        "At 6 a.m. Mrs. Roe woke.| She slept again at 9 p.m.| Mr. Roe did not.",
        "We meet at 9 a.m. Monday in the hall.",
        "J. K. Ames paid $3.50 for No. 7.| It broke.",
        "Ames, Roe & Co. sold it.| The buyer was Lee & Co.| It has since shut.",
        "St. Anne's stands on Elm St.| It is old.",
        "We bought pens, ink, etc. and left.| We wanted glue, tape, etc.| Shops were shut.",
        "Lee et al. (2020) agree, e.g. on p. 4 and in Fig. [2] of vol. 3.",
        "Limes hold vitamin C.| Sailors ate them.",
        "I got an A.| Mum was glad.",
        "He is older than I.| Ann is younger.| Have you met Otto I. Roe?",
        "They found E. coli in it.",
        "Step 1. Boil it.| Then wait.",
        # Quotations and brackets
        '"Why?" she asked.| "Go home!" Tom shouted.| Nobody moved.',
        '"It is shut." she said.| "No." said Ann.| “Is it?” the boy asked.',
        '"Because."| He said nothing more.',
        'He said, "It is late."| We left.',
        "She wrote, 'We are well.' and nothing else.",
        '"Be yourself." is all he told me.| "Try harder."| that was his advice.',
        'He said, "It is late. "| We left.',
        "It rained (again!).| We stayed in.",
        "The roof (it was new in May.) leaks.| (We knew.)| nobody came.",
        'It was "wet all year." (Roe 55)| Nobody came.',
        "He writes for Okay! in the evenings.| I love Paris!| it is big.",
        "What?!| No!!| Really??| Yes 😀! 🎉| Good.",
        # Ellipses
        "Well... maybe not.| We waited....| I left.",
        '"The sea [...] Rose [...]" is all we have.',
        "It was . . . well . . . I forget.| It ended . . . .| Then it began.",
        # Addresses and code
        "Visit example.com or open notes.txt today.| Both work.",
        "Write to Ann.Roe@example.com.| She reads https://example.com/a.Html daily.",
        "Call json.load() or os.path.join on it.| It works.",
        "Type `ls. Then` and wait.| It is `df.head`, I think.",
        # Learners
        "i like school.| it is fun.| do you?| yes i do.| so do i.| we agree.",
        "We went home.|then we slept.|It was late!|why not",
        "We went home .|Then we slept .|a dog barked.",
        "I was 10.|Then we moved to see Mr.Roe.",
        'He said "go."|We went.',
        'He spoke.|"Go," he said.',
    ],
)
def test_boundaries(text):
    assert spans(text.replace("|", "")) == [sentence.strip() for sentence in text.split("|")]


def test_a_doc_is_given_the_boundaries():
    doc = BLANK("Title\n\nWe went home.then we slept.[1] **It** was late!why not")
    find_sentences(doc)
    assert [sent.text for sent in doc.sents] == [
        "Title\n\n",
        "We went home.",
        "then we slept.[1]",
        "**It** was late!",
        "why not",
    ]


@pytest.mark.parametrize(
    "mark",
    [
        "[1]",
        "[1][2]",
        "[3, 4]",
        " [12]",
        "[^1]",
        "[^a]",
        "[a]",
        "¹",
        "¹²",
        "¹,²",
        "4",
        "【1†a】",
        "[1](http://a.b/c)",
        "<sup>2</sup>",
        "\u200b",
    ],
)
def test_a_citation_mark_is_no_word(mark):
    text = "We had no car.{} It wasn't far.{} We walked.{}"
    assert words(text.format(mark, mark, mark)) == words(text.format("", "", ""))


def test_powers_and_marks_that_are_words_stay():
    assert spans("It is 5 m². It is 10³ times that. See [3] or No.2 Mill.") == [
        "It is 5 m².",
        "It is 10³ times that.",
        "See [3] or No.2 Mill.",
    ]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("It&#39;s &quot;late.&quot;&nbsp;We<br>don&rsquo;t mind.", 'It\'s "late." We don’t mind.'),
        ("The ﬁrst of\u00adfice is shut.", "The first office is shut."),
        (
            "The stu-\ndents had a well-\nknown plan for pre-\nand post-war days.",
            "The students had a well-known plan for pre- and post-war days.",
        ),
        (
            "It is ***not*** ~~so~~ _bad_: 2*3*4 is 2 * 12, f**k it.",
            "It is not so bad: 2*3*4 is 2 * 12, f**k it.",
        ),
        (
            "She had 8/2 = <<8/2=4>>4 pens, so \\(x\\) is small.",
            "She had 8/2 = 4 pens, so x is small.",
        ),
        (
            unicodedata.normalize("NFD", "We met at the café. It was shut."),
            "We met at the café. It was shut.",
        ),
    ],
)
def test_the_words_are_those_of_the_clean_text(typed, clean):
    assert sum(words(typed), []) == [token.text for token in BLANK(clean)]


def test_the_hosts_tokens_and_boundaries_are_used_and_kept():
    doc = BLANK("One two. Three four five.[1]\n\nSix seven.then")
    for token in doc:
        token.is_sent_start = token.text in ("One", "four")
    before = [token.text for token in doc]
    assert [s.words for s in find_sentences(doc)] == [
        ["One", "two", ".", "Three"],
        ["four", "five", "."],
        ["Six", "seven.then"],
    ]
    assert [sent[0].text for sent in doc.sents] == ["One", "four"]
    assert [token.text for token in doc] == before


def test_words_are_right_where_too_many_tokens_would_be_split(monkeypatch):
    text = "We ran.we hid.we won."
    expected = words(text)
    monkeypatch.setattr(tokens, "_MAX_SPLITS_TIMES_TOKENS", 0)
    assert words(text) == expected == [["We", "ran", "."], ["we", "hid", "."], ["we", "won", "."]]


def test_a_long_run_of_marks_is_one_token_and_stays_so_when_saved():
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence_parser")
    loaded = spacy.blank("en").tokenizer.from_bytes(nlp.tokenizer.to_bytes())
    for tokenizer in (nlp.tokenizer, loaded):
        assert [len(token) for token in tokenizer("Go!! " + "!" * 8000)] == [2, 1, 1, 8000]


PIECES = [
    *"!?.\"'()[]*_`#|-<>&$\\ \n\r\t\f1¹•\0\u200b",
    "The bus left.",
    " it was late",
    "\n\n",
    "1. ",
    "**",
    "<p>",
    "</p>",
    "```\n",
    "&amp;",
    "a-\n",
    "[1]",
]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_text_keeps_its_characters_and_gives_words_in_order(text):
    doc = BLANK(text)
    found = find_sentences(doc)
    indices = [i for sentence in found for i in sentence.tokens]
    assert doc.text == text and indices == sorted(set(indices))
    assert all(word.split() == [word] and "\0" not in word for s in found for word in s.words)
