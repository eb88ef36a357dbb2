import html
import json
import os
import shutil

import pytest
from samples import FERRY, GARDEN, GOOD, PHONES, sentences

MARKUP = "<img src=x onerror=\"document.title='hacked'\"> <script>document.title='hacked'</script>"
NAME = "<b onmouseover=x>&amp;.txt"


@pytest.fixture
def essays(tmp_path, nlp):
    folder = tmp_path / "class"
    folder.mkdir()
    backwards = " ".join(sentences(nlp(GOOD[1]))[::-1])
    for name, text in {
        "garden.txt": GARDEN,
        "phones.txt": PHONES,
        NAME: f"{FERRY} We wrote {MARKUP} on a card.",
        "back.txt": backwards,
        "short.txt": "Hi",
    }.items():
        (folder / name).write_text(text, "utf8")
    return folder


@pytest.fixture
def browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("Chromium and its driver are not installed")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "headless",
        "disable-gpu",
        "disable-quic",
        "disable-background-networking",
        "disable-component-update",
        "disable-sync",
    ):
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def test_the_page_in_a_browser(cli, essays, tmp_path, browser):
    assert cli("report", essays, "--output", tmp_path / "class.html").code == 0
    browser.get((tmp_path / "class.html").as_uri())

    def find(selector):
        return browser.find_elements("css selector", selector)

    assert browser.title == "Coherence report"
    assert not find("img, b, link, script[src]") and len(find("script")) == 1
    assert find("#text1 h2")[0].text.endswith(NAME)
    assert MARKUP in find("#text1 .text")[0].text
    assert find("#text4 .text")[0].get_attribute("textContent") == PHONES
    assert len(find("#text4 .issue")) == len(find("#text4 .text .note")) > 2
    assert find("#text2 .order") and not find("#text3 .order")

    scores = sorted(
        json.loads(line)["score"] or -1 for line in cli("score", essays, "--json").out.splitlines()
    )
    for expected in (scores, scores[::-1]):
        find(".sortable th button")[1].click()
        assert [
            float(cell.get_attribute("data-value")) for cell in find(".sortable td:nth-child(2)")
        ] == pytest.approx(expected, abs=1e-5)

    [garden] = [button for button in find("#text3 [data-chain]") if button.text == "garden"]
    garden.click()
    assert [word.text for word in find(".lit")] == ["garden"] * 4
    garden.click()
    assert not find(".lit")

    browser.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride",
        {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": True},
    )
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


def test_handouts_say_nothing_of_classmates(cli, essays, tmp_path):
    (essays / "garden.md").write_text(FERRY)
    (essays / "broken.docx").write_text("")
    assert cli("report", essays, "--output", tmp_path / "handouts").code == 1
    assert len(list((tmp_path / "handouts").iterdir())) == 6
    page = (tmp_path / "handouts" / "phones.html").read_text("utf8")
    assert page.count('class="issue"') == 3
    assert "not a grade" in page
    assert not any(other in page for other in ("garden", "median", str(tmp_path)))


def test_in_a_notebook(nlp):
    report = nlp(f"{PHONES} We wrote {MARKUP} on a card.")._.coherence_report
    assert "<img" not in report.to_html()
    assert html.escape(report.to_html()) in report._repr_html_()
    assert "unclear pronoun" in repr(report)
