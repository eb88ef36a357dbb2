"""What the views say, from reviews written by hand."""

import io
import re
from dataclasses import replace

import docx
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from reviews import MARKUP, review
from samples import FERRY, GARDEN, PHONES

from spacy_coherence import read
from spacy_coherence.assessment.bands import BANDS
from spacy_coherence.report import drafts, files, html, terminal, wording
from spacy_coherence.report.advice import advise
from spacy_coherence.report.choices import Choices
from spacy_coherence.report.overview import overview
from spacy_coherence.report.review import WEAKEST_LINK, KeySentence, Mark, Review
from spacy_coherence.report.typeset import typeset
from spacy_coherence.report.word import word_file

FIVE = {1: "topic_jump", 2: "unclear_pronoun", 4: "off_topic", 7: "run_on", 8: "repetition"}


def lines(shown):
    return [
        (p.marker + " " + "".join(piece.text for piece in p.pieces)).split()
        for p in typeset(shown, shown.marks)
    ]


def comments(data):
    """Each comment with the words that it is anchored to."""
    document = docx.Document(io.BytesIO(data))
    body = document.element.xml
    found = []
    for comment in document.comments:
        id = comment.comment_id
        within = body.split(f'RangeStart w:id="{id}"')[1].split(f'RangeEnd w:id="{id}"')[0]
        found.append(("".join(re.findall(r"<w:t(?: [^>]*)?>([^<]*)", within)), comment.text))
    return found


def test_every_score_is_in_one_band():
    assert wording.band_ranges() == [
        "0.90–1.00",
        "0.70–0.89",
        "0.50–0.69",
        "0.25–0.49",
        "0.00–0.24",
    ]
    for thousandths in range(1001):
        score = thousandths / 1000
        low, high = wording.band_ranges()[wording.verdict(score, "ok").level].split("–")
        assert low <= wording.shown(score) <= high


def test_markup_and_wrapped_lines_do_not_show():
    text = "# My *Trip*\n\nWe saw the **old** [harbour](http://a.b) in the rain.[1] It was\nvery cold &amp; wet.\n\n1. We ate.\n2. We slept.\n"
    assert [" ".join(words) for words in lines(review(text))] == [
        "My Trip",
        "We saw the old harbour in the rain.[1] It was very cold & wet.",
        "1. We ate.",
        "2. We slept.",
    ]


@given(st.lists(st.tuples(st.integers(0, 400), st.integers(1, 120)), max_size=6))
def test_overlapping_marks_cover_their_own_characters(places):
    marks = [Mark(start, start + size, "off_topic", "") for start, size in places]
    pieces = [piece for p in typeset(review(FERRY), marks) for piece in p.pieces]
    assert "".join(piece.text for piece in pieces) == FERRY.strip()
    for number, mark in enumerate(marks, 1):
        covered = "".join(piece.text for piece in pieces if number in piece.marks)
        assert covered == FERRY[mark.start : mark.end]
        assert sum(number in piece.closes for piece in pieces) == 1


@pytest.mark.parametrize(
    "shown",
    [
        review(PHONES, FIVE),
        review(FERRY, score=0.95),
        review(FERRY, dict.fromkeys(range(7), "off_topic"), score=0.1),
        review("We went to the zoo.", score=None, status="too_short"),
    ],
)
def test_everyone_gets_praise_from_their_own_text_and_a_step(shown):
    praise, step = advise(shown, shown.marks)
    assert re.findall("“(.*?)”", praise)[-1] in shown.text
    assert len(step.split()) > 8


def test_a_marked_sentence_is_not_praised_and_the_step_names_the_surest_mark():
    shown = review(PHONES, {0: "off_topic", 3: "run_on"}, outline=[KeySentence(0, "claim")])
    shown = replace(shown, marks=[shown.marks[0], shown.marks[1]._replace(confidence=1.0)])
    praise, step = advise(shown, shown.marks)
    assert "Many students" not in praise
    assert "full stop" in step and "Start with sentence 4 (“When a phone" in step
    assert "Many students bring" in advise(replace(shown, marks=[]), []).praise


def test_no_sentence_of_a_marked_paragraph_is_praised():
    first = Mark(0, PHONES.index("Some students say"), "off_prompt", "", sentence=0)
    praise, _ = advise(replace(review(PHONES), marks=[first]), [first])
    assert "Some students say" in praise


def test_a_handout_puts_advice_first_and_says_what_it_leaves_out():
    page = BeautifulSoup(html.handouts([review(PHONES, FIVE)]), "html.parser")
    words = page.main.get_text(" ")
    order = ["Ana Ruiz", "What you did well", "Your next step", "Reason for", "Phones in Class"]
    assert sorted(order, key=words.index) == order
    assert len(page.select(".note")) == 3 and "2 more marks are not shown" in words
    assert all(band.name in words for band in BANDS) and not page.select(".grid")
    assert "not shown" not in html.handouts([review(PHONES, FIVE)], most_marks=None)


def test_a_teachers_choices_reach_handouts_and_word():
    shown, choices = review(PHONES, FIVE), Choices(next_step="See me.")
    choices.dismissed.add(shown.marks[0].key)
    choices.reword(shown.marks[4], "Said twice.")
    start = PHONES.index("last bell")
    choices.add(shown, start, start + 9, "A strong ending.")
    chosen = choices.applied(shown, kinds_off={"run_on"})
    praise, step, scores, *marks = comments(word_file([chosen]))
    assert step[1] == "Your next step. See me." and "Coherence 0.60" in scores[1]
    assert praise[1].startswith("What you did well. ")
    assert marks == [
        (
            PHONES[slice(*shown.sentences[2][:2])],
            "1. Unclear pronoun. Reason for unclear_pronoun in 3.",
        ),
        (PHONES[slice(*shown.sentences[4][:2])], "2. Off topic. Reason for off_topic in 5."),
        (PHONES[slice(*shown.sentences[8][:2])], "3. Repetition. Said twice."),
        ("last bell", "4. Teacher's note. A strong ending."),
    ]
    page = html.handouts([chosen], most_marks=1)
    assert all(words in page for words in ("Said twice.", "A strong ending.", "See me."))
    assert "Reason for" not in page


def test_word_takes_any_characters_and_keeps_each_name_with_its_text():
    odd = review(f"It rang\x0b\x01 twice. We wrote {MARKUP} down.", {0: "run_on"}, name="A\x02 <B>")
    document = docx.Document(
        io.BytesIO(word_file([odd, review(FERRY), Review("Bo", "It is empty")]))
    )
    assert [s.header.paragraphs[0].text for s in document.sections] == ["A  <B>", "Ana Ruiz", "Bo"]
    paragraphs = [paragraph.text for paragraph in document.paragraphs]
    assert FERRY.strip() in paragraphs and "It is empty" in list(document.comments)[-1].text


def test_the_terminal_gives_language_relevance_and_a_cause():
    said = " ".join(terminal.describe(review(FERRY, {3: WEAKEST_LINK}, relevance=0.25)).split())
    assert "Coherence 0.60 of 1" in said and "Language 0.80" in said and "Relevance 0.25" in said
    assert 'Sentence 4: weakest link "The ferry finally sailed' in said
    assert "Relevance" not in terminal.describe(review(FERRY))


def test_the_class_at_a_glance():
    reviews = [
        review(PHONES, {1: "run_on", 2: "run_on", 4: "off_topic"}, score=0.494),
        review(PHONES, {1: "run_on"}, score=0.496, language=0.3),
        review(PHONES, {1: WEAKEST_LINK}, score=0.6),
        review(PHONES, score=0.95, relevance=0.1),
        Review("Unread", "It is empty"),
    ]
    found = overview(reviews)
    assert found.needs == [(0, ["score"]), (1, ["language"]), (3, ["relevance"])]
    assert found.next_in_line == [2] and found.bands == [1, 0, 2, 1, 0]
    assert [each[:3] for each in found.common] == [
        ("run_on", [0, 1], True),
        ("off_topic", [0], False),
    ]


def test_two_drafts():
    later = (
        PHONES.replace(
            "The Amazon river carries more water than any other river in the world. ", ""
        )
        .replace("She told us", "Our teacher told us")
        .replace("Many students bring", "Most of my classmates bring")
        .replace("in a few minutes.\n", "in two minutes.\n")
    ) + "Lockers are made of steel."
    found = drafts.compare(
        review(PHONES, {2: "unclear_pronoun", 4: "off_topic", 7: "run_on", 8: "repetition"}),
        review(later, {6: "topic_jump", 7: "repetition", 9: "off_topic"}, score=0.75),
    )
    assert [(m.mark.kind, m.now) for m in found.mended] == [
        ("unclear_pronoun", 2),
        ("off_topic", None),
        ("run_on", 6),
    ]
    assert [(pair.before.sentence, pair.after.sentence) for pair in found.left] == [(8, 7)]
    assert [mark.sentence for mark in found.new] == [6, 9]
    assert "0.60 -> 0.75  +0.15" in terminal.describe_comparison(found)


def test_an_untouched_sentence_is_not_mended_by_being_named_differently():
    found = drafts.compare(review(PHONES, {4: "off_topic"}), review(PHONES, {4: "topic_jump"}))
    assert (len(found.left), found.mended, found.new) == (1, [], [])


def test_a_mark_that_goes_without_an_edit_is_not_called_rewritten():
    found = drafts.compare(review(PHONES, {4: "off_topic"}), review(PHONES))
    assert "has not changed" in terminal.describe_comparison(found)


def test_a_redraft_is_told_from_another_essay():
    assert drafts.is_redraft(GARDEN, GARDEN.replace("garden", "plot")[:900] + FERRY[:200])
    assert not drafts.is_redraft(GARDEN, PHONES)


def test_file_names_are_safe_and_do_not_depend_on_the_order():
    names, owners = ["Ana Ruiz", "../Łuk/अनु", "ana ruiz", "NUL", "<>"], list("abcde")
    stems = ["Ana-Ruiz-a", "Łuk-अनु", "ana-ruiz-c", "NUL-text", "text"]
    assert files.file_stems(names, owners) == stems
    assert files.file_stems(names[::-1], owners[::-1]) == stems[::-1]


def test_word_keeps_lists_and_code():
    shown = review("We made tea.\n\n1. Boil it.\n2. Pour it.\n\n```\nx = 1\ny = 2\n```\n")
    paragraphs = [p.text.strip() for p in docx.Document(io.BytesIO(word_file([shown]))).paragraphs]
    assert paragraphs[-3:] == ["1.\tBoil it.", "2.\tPour it.", "x = 1\ny = 2"]


def test_a_word_file_that_is_handed_in_again_holds_only_the_students_text():
    shown = review(PHONES, FIVE, prompt="Should phones be banned?")
    [returned] = read(word_file([shown]), "Ana-Ruiz.docx")
    assert returned.text.split() == PHONES.split()
    assert [block.kind for block in returned.blocks] == [block.kind for block in shown.blocks]


def test_the_scores_can_be_left_off_what_a_student_gets():
    shown = review(PHONES, FIVE, score=0.31)

    def said(with_scores):
        page = BeautifulSoup(html.handouts([shown], with_scores=with_scores), "html.parser")
        in_word = comments(word_file([shown], with_scores=with_scores))
        return page.main.text, " ".join(words for _, words in in_word)

    for words in said(True):
        assert "0.31" in words and "0.80" in words
    for words in said(False):
        assert not re.search(r"0\.\d|score|to follow", words)
        assert "Your next step" in words and "some will be wrong" in words


def test_a_weakest_link_on_an_issue_takes_neither_its_colour_nor_anothers_place():
    shown = review(PHONES, dict.fromkeys([1, 3, 5], "run_on"))

    def handout(sentence):
        link = Mark(*shown.sentences[sentence][:2], WEAKEST_LINK, "", 0.0, sentence)
        return replace(shown, marks=[*shown.marks, link])

    assert [mark.sentence for mark in handout(3).main_marks(3)] == [1, 3, 5]
    assert [mark.sentence for mark in handout(7).main_marks(3)] == [1, 3, 7]
    page = BeautifulSoup(html.handouts([handout(3)], None), "html.parser")
    assert {mark["class"][0] for mark in page.select("mark")} == {"run_on"}


def test_a_sentence_that_has_a_link_is_not_asked_to_add_one():
    assert "Add a few words" in wording.weakest_link_reason(2)
    assert 'Is "As a result" the right link' in wording.weakest_link_reason(2, "As a result")


def test_a_handout_says_what_the_split_sign_is():
    shown = review(PHONES, {7: "run_on", 8: "repetition"})
    marks = [shown.marks[0]._replace(split=PHONES.index("the staff there")), shown.marks[1]]
    page = BeautifulSoup(html.handouts([replace(shown, marks=marks)]), "html.parser")
    assert [len(part.select(".split")) for part in page.select(".note, .text")] == [1, 0, 1]


def test_two_drafts_show_the_words_taken_out_and_put_in():
    later = PHONES.replace("She told", "Our teacher told").replace("the whole row of ", "") + "Yes."
    found = drafts.compare(review(PHONES, {2: "unclear_pronoun"}), review(later))
    before, after = BeautifulSoup(html.comparison_page(found), "html.parser").select(".pair .text")
    assert [each.text for each in before.select("del")] == ["She", "the whole row of"]
    assert [each.text for each in after.select("ins")] == ["Our teacher", "Yes."]
    assert before.text.split() == PHONES.split() and after.text.split() == later.split()


def test_the_overview_names_those_who_wrote_too_little_and_only_real_issues():
    reviews = [
        review(FERRY, {1: WEAKEST_LINK}, "Ana", 0.8),
        review("I agree.", name="Bo", score=None, status="too_short"),
        review("", name="Cy", score=None, status="too_short"),
        Review("Di", "It is damaged"),
    ]
    page = BeautifulSoup(html.class_page(reviews), "html.parser")
    assert [each.text for each in page.select(".needs li")] == ["Bo too short", "Cy no text"]
    assert "Weakest link" not in page.select_one(".sortable").text


def test_a_run_on_that_was_split_is_shown_in_all_its_parts():
    found = drafts.compare(
        review(PHONES, {7: "run_on"}), review(PHONES.replace("office the", "office. The"))
    )
    assert [each["now"] for each in drafts.as_data(found)["mended"]] == [
        "Parents can always call the school office. The staff there can find any student in a few minutes."
    ]


def test_the_next_step_starts_at_the_first_mark_of_its_kind():
    shown = review(PHONES, {1: "repetition", 3: "run_on", 7: "run_on"})
    marks = [*shown.marks[:2], shown.marks[2]._replace(confidence=1.0)]
    assert "Start with sentence 4 " in advise(replace(shown, marks=marks), marks).next_step


def test_a_teachers_note_is_not_counted_as_an_issue():
    shown, choices = review(PHONES, {4: "off_topic"}), Choices()
    choices.add(shown, 0, 6, "A good title.")
    assert [mark.kind for mark in choices.applied(shown).issues] == ["off_topic"]


def test_a_long_mark_is_not_a_block_of_colour():
    marks = [Mark(0, 400, "run_on", ""), Mark(4, 9, "unclear_pronoun", "")]
    page = BeautifulSoup(html.handouts([replace(review(FERRY), marks=marks)]), "html.parser")
    assert [mark.text for mark in page.select("mark:not(.long)")] == [FERRY[4:9]]
