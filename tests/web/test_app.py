"""The app in a real browser."""

from reviews import MARKUP, NAME
from samples import KITE
from selenium.webdriver import Keys
from serving import BUS, LOOP, MENDED


def test_marks_follow_the_typing(app, browser):
    browser.get(f"{app.url}/text")
    browser.execute_script("typed.value = 'I \\u{1F600} dogs.\\n\\n'")
    browser.one("#typed").send_keys(LOOP)
    browser.until(lambda: browser.execute_script("return isSaved()"))
    assert browser.texts("#backdrop mark.repetition") == ["The dog barked at the gate all night."]
    browser.one(".note.repetition .back").click()
    browser.press(Keys.DELETE)
    browser.until(lambda: not browser.all(".note.repetition"))
    browser.one("[name=prompt]").send_keys("Describe a noisy night.")
    browser.one("#results dt", "Relevance")
    browser.until(lambda: browser.execute_script("return isSaved()"))

    browser.refresh()
    assert browser.one("#typed").get_property("value").split()[3:] == MENDED.split()
    browser.one("#open-keep").click()
    browser.press("Ana Ruiz", Keys.ENTER)
    browser.one(".sortable a", "Ana Ruiz")


def test_a_folder_becomes_a_class(app, browser, tmp_path):
    files = {
        "ana/essay.txt": BUS,
        "cy/essay.txt": KITE,
        f"{NAME}.txt": f"We wrote {MARKUP} down. Then we left.",
        "Bo.pdf": "No",
    }
    for name, text in files.items():
        (tmp_path / "9B" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "9B" / name).write_text(text)
    browser.get(app.url)
    browser.all("#folder")[0].send_keys(str(tmp_path / "9B"))
    browser.one("#export")
    assert browser.texts("h1") == ["9B"] and browser.texts(".failures b") == ["Bo.pdf"]
    assert browser.texts(".sortable tbody a") == [NAME, "ana", "cy"]
    browser.one(".sortable a", NAME).click()
    assert browser.texts("h1") == [NAME] and MARKUP in browser.texts(".text")[0]
    assert not browser.all("main img, main script, [onmouseover]")


def test_a_dropped_table_asks_for_its_columns(app, browser):
    browser.get(app.url + app.new_class())
    browser.execute_script(
        "const dataTransfer = new DataTransfer();"
        "dataTransfer.items.add(new File([arguments[0]], 'forms.csv'));"
        "document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}))",
        f"Who,Task 1,Task 2\nAna,{BUS},{MENDED}\nBo,{LOOP},{KITE} {BUS}\n",
    )
    browser.one("select[name=text]").send_keys("Task 2")
    browser.one("select[name=author]").send_keys("Who")
    browser.one("button", "Add the essays").click()
    browser.one("#export")
    assert browser.texts(".sortable tbody a") == ["Ana", "Bo"] and not browser.all(".question")
    browser.one(".sortable a", "Ana").click()
    assert browser.texts(".text") == [MENDED]


def tab_to(browser, id):
    for _ in range(60):
        browser.press(Keys.TAB)
        if browser.switch_to.active_element.get_attribute("id") == id:
            return browser.press(Keys.ENTER)
    raise AssertionError(f"Tab does not reach {id}")


def save(browser, words):
    box = browser.one("dialog[open] textarea")
    box.send_keys(Keys.CONTROL, "a")
    box.send_keys(words, Keys.CONTROL, Keys.ENTER)


def test_a_teacher_works_by_keyboard(app, browser):
    [draft] = app.drafts(app.new_class({"Ana.txt": LOOP}))
    browser.get(app.url + draft)
    tab_to(browser, "reword-repetition-38-75")
    save(browser, "<i>Twice</i>")
    browser.one(".reason", "<i>Twice</i>")
    assert browser.switch_to.active_element.get_attribute("id") == "reword-repetition-38-75"
    tab_to(browser, "dismiss-repetition-38-75")
    browser.one(".dismissed")
    assert not browser.all("mark.repetition")
    tab_to(browser, "open-new-mark")
    browser.press(Keys.ARROW_DOWN, Keys.ARROW_DOWN)
    save(browser, "A good ending.")
    assert (
        browser.one("mark.teacher")
        and "".join(mark.get_property("textContent") for mark in browser.all("mark.teacher"))
        == "Nobody in our street could sleep."
    )
    tab_to(browser, "open-later")
    save(browser, MENDED)
    browser.one(".mended")
    assert browser.texts(".pair .text") == [LOOP, MENDED]


def test_a_selection_is_marked_where_it_is(app, browser):
    [draft] = app.drafts(
        app.new_class({"Ana.md": "We \U0001f600 had a **very**\r\nslow ride. " + BUS})
    )
    browser.get(app.url + draft)
    assert browser.execute_script(
        "getSelection().collapse(document.querySelector('.text')); return find('a very slow')"
    )
    browser.one("#mark-selection").click()
    browser.press("How slow?")
    browser.one("dialog[open] button", "Add").click()
    browser.one(".reason", "How slow?")
    marked = "".join(mark.get_property("textContent") for mark in browser.all("mark.teacher"))
    assert marked.split() == ["a", "very", "slow"]


def test_a_mark_is_reworded_and_dismissed_from_a_narrow_window(app, browser):
    group = app.new_class({"Ana.txt": f"{LOOP}\n\n{KITE}\n\n{BUS}"})
    [draft] = app.drafts(group)
    with browser.as_phone():
        browser.get(app.url + draft)
        browser.one("mark.repetition").click()
        browser.one(".popup button", "Reword").click()
        save(browser, "Once is enough.")
        browser.one(".marked .reason", "Once is enough.")
        browser.execute_script("scrollTo(0, 0)")
        browser.one("mark.repetition").click()
        browser.one(".popup button", "Dismiss").click()
        browser.one(".dismissed", "repetition")
        browser.get(app.url + group)
        browser.one("#open-class-menu").click()
        browser.one("#open-settings").click()
        browser.one("[name=handout_scores]").click()
        browser.one("dialog[open] button", "Save").click()
        browser.one("#toast", "Saved")
    handout = app("GET", f"{draft}/handout")
    assert not handout.texts(".measure, .repetition") and handout.texts(".advice")


def test_every_page_fits_a_phone_and_a_class_can_be_deleted(app, browser):
    group = app.new_class(
        {"Ana.txt": LOOP, "Ana v2.txt": MENDED, "x" * 90 + ".txt": BUS, "y" * 90 + ".pdf": "No"}
    )
    draft = app.drafts(group)[0]
    with browser.as_phone():
        for path in ("/", "/text", "/help", draft, f"{draft}/changes", group):
            browser.get(app.url + path)
            assert browser.page_width() == 390, path
        browser.one("#open-kinds").click()
        browser.one("#switch-repetition").click()
        browser.one("#toast", "is off")
        assert browser.one("#kinds > div").location["x"] >= 0 and browser.page_width() == 390
    browser.one("#open-class-menu").click()
    browser.one("#open-delete").click()
    browser.one("dialog[open] button", "Delete for good").click()
    browser.one("#new-class")
    assert app("GET", group).status == 404
