"""The report and the handouts in a real browser."""

from dataclasses import replace

import pytest
from reviews import MARKUP, NAME, review
from samples import FERRY, GARDEN, PHONES
from selenium.webdriver import Keys

from spacy_coherence.report import html
from spacy_coherence.report.review import Chain, Mark, Mention, Review

REASON = "This is as long as the longest of the reasons, which quote the writer's words. " * 3


@pytest.fixture
def show(browser, tmp_path):
    def load(page):
        (tmp_path / "page.html").write_text(page, "utf8")
        browser.get((tmp_path / "page.html").as_uri())

    return load


@pytest.fixture
def class_page():
    return html.class_page(
        [
            review(PHONES, {4: "off_topic"}, "Bo", 0.5, relevance=0.9),
            Review("Unread", "It is empty"),
            review(f"We wrote {MARKUP} down.", name=NAME + "x" * 80, score=0.1, prompt=MARKUP),
            review(GARDEN, name="Cy", score=0.95),
        ]
    )


def test_students_words_stay_text(browser, show, class_page):
    show(class_page)
    assert browser.title == "Coherence report"
    assert not browser.all("img, link, [onmouseover]") and len(browser.all("script")) == 1
    assert browser.texts("#text3 h1")[0].startswith(NAME)
    assert MARKUP in browser.texts("#text3 .prompt")[0]


def test_unscored_texts_sort_last_both_ways(browser, show, class_page):
    show(class_page)
    for expected in (["0.10", "0.50", "0.95", "–"], ["0.95", "0.50", "0.10", "–"]):
        browser.one(".sortable thead button", "Coherence").click()
        assert browser.texts(".sortable td:nth-child(2)") == expected


def test_pages_fit_a_phone(browser, show, class_page):
    with browser.as_phone():
        for page in (class_page, html.handouts([review(PHONES, {4: "off_topic"})])):
            show(page)
            assert browser.page_width() == 390


def test_a_mark_opens_its_reason_and_the_reason_leads_back(browser, show):
    text = GARDEN + "\n" + FERRY
    split = text.index("and it would")
    marked = review(text, {2: "run_on"})
    show(html.class_page([replace(marked, marks=[marked.marks[0]._replace(split=split)])]))
    assert browser.texts(".split + mark")[0].startswith("and it would")
    browser.one("mark").click()
    assert browser.is_in_view(browser.one(".note.active"))
    with browser.as_phone():
        browser.one("mark").click()
        assert browser.is_in_view(browser.one(".popup", "Reason for run_on"))
        browser.press(Keys.ESCAPE)
        assert browser.switch_to.active_element == browser.one(".text .badge")
        browser.one(".marked .back").click()
        assert browser.is_in_view(browser.one("mark"))


def test_what_lights_up_is_brought_into_view(browser, show):
    text = "\n".join([PHONES, GARDEN, GARDEN])
    chain = Chain("students", [Mention(text.index("students"), text.index("students") + 8, 0, "S")])
    show(html.class_page([review(text, chains=[chain])]))
    browser.one("summary", "entity grid").click()
    browser.one(".grid button").click()
    assert browser.texts(".lit") == ["students"] and browser.is_in_view(browser.one(".lit"))


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_400_words_fit_one_sheet_and_every_sheet_has_the_name(browser, show, paper):
    text = "\n".join([GARDEN, FERRY, PHONES])
    assert len(text.split()) > 400
    marks = [Mark(start, start + 60, "topic_jump", REASON) for start in range(100, 1000, 200)]
    short = review(text, prompt="Should our school have a garden? Give reasons.")
    long = review(text * 4, name="Bo Chen")
    show(html.handouts([replace(short, marks=marks), long]))
    first, *others = browser.sheets(paper)
    assert "Ana Ruiz" in first and "last bell" in first and "not a grade" in first
    assert len(others) > 1 and all("Bo Chen" in sheet and "Ana" not in sheet for sheet in others)
