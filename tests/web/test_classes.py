"""Classes, drafts and exports, through the app's addresses."""

import csv
import io
import zipfile
from itertools import pairwise

import docx
import openpyxl
import pytest
from bs4 import BeautifulSoup
from samples import KITE
from serving import BUS, LOOP, MENDED

from spacy_coherence.web import limits
from spacy_coherence.web.names import draft_order, without_draft_label


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def unzipped(answer):
    with zipfile.ZipFile(io.BytesIO(answer.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def table(app, group):
    app.scored(group)
    return list(
        csv.DictReader(io.StringIO(app("GET", f"{group}/table.csv").data.decode("utf-8-sig")))
    )


def test_a_file_that_fails_is_named_and_costs_no_other(app):
    members = {
        "Ana Ruiz/essay.txt": BUS,
        "Bo Chen/essay.docx": "Not Word",
        "Cy Diaz/essay.txt": KITE,
        "scan.png": "x",
    }
    files = {
        "class.zip": zipped(members),
        "photo.jpg": b"\xff\xd8\xff",
        ".DS_Store": b"\0",
        "novel.txt": "a " * limits.TEXT_CHARACTERS,
        "Di Eze.txt": "",
    }
    page = app.scored(group := app.new_class(files))
    assert page.texts(".sortable tbody th > a") == ["Ana Ruiz", "Cy Diaz", "Di Eze"]
    causes = dict(line.split(": ", 1) for line in page.texts(".failures li > span"))
    assert sorted(causes) == ["class.zip", "class.zip/Bo Chen/essay.docx", "novel.txt", "photo.jpg"]
    assert "scan.png" in causes["class.zip"] and "200,000" in causes["novel.txt"]
    assert len(table(app, group)) == 7
    assert "photo.jpg" in app("GET", f"{group}/report.html").texts(".sortable tbody th > a")

    app.upload(group, "novel.txt", MENDED)
    assert len(app.scored(group).texts(".failures li")) == 3


def test_a_class_has_a_limit(app, monkeypatch):
    monkeypatch.setattr(limits, "CLASS_TEXTS", 1)
    page = app.scored(app.new_class({"a.txt": "Hi", "b.txt": "Hello"}))
    assert page.texts(".sortable tbody th > a") == ["a"]
    assert "limit of 1 texts" in page.texts(".failures li")[0]


def test_a_later_draft_joins_its_essay_and_a_namesake_does_not(app):
    group = app.new_class({"Ana Ruiz.txt": LOOP})
    [first] = app.drafts(group)
    assert app.upload(group, "Ana Ruiz.txt", LOOP) == {"known": 1}
    assert app.upload(group, "ana_ruiz draft 2.txt", MENDED) == {"later": 1}
    assert app.upload(group, "Ana Ruiz.txt", BUS) == {"new": 1}
    second, namesake = app.drafts(group)
    assert any("Repetition" in line for line in app("GET", f"{second}/changes").texts(".mended li"))
    assert app("GET", f"{first}/changes").status == 404
    handouts = unzipped(app("GET", f"{group}/html.zip"))
    assert len(handouts) == 2 and all(name.startswith("Ana-Ruiz-") for name in handouts)

    assert app("PUT", f"{second}/essay", {"essay": 0}).json == {"go": second}
    assert app.drafts(group) == [first, namesake, second]


def test_a_dismissed_mark_stays_dismissed_in_the_next_draft(app):
    group = app.new_class({"Ana.txt": LOOP})
    [first] = app.drafts(group)
    assert app("DELETE", f"{first}/marks/repetition-38-75").status == 200
    app("POST", f"{first}/texts", {"text": LOOP + " We were tired."})
    [second] = app.drafts(group)
    assert "Repetition" not in app("GET", second).texts(".note b")
    assert "Repetition" not in app("GET", f"{second}/changes").texts(".changes b")


def test_exports_follow_the_teachers_choices(app):
    group = app.new_class({"=Ana.txt": LOOP, "Bo.txt": LOOP, "Cy.txt": LOOP})
    ana, bo, cy = app.drafts(group)
    app("PUT", f"{ana}/marks/repetition-38-75", {"words": "You said this twice."})
    app("DELETE", f"{bo}/marks/repetition-38-75")
    app("POST", f"{bo}/marks", {"start": 4, "end": 7, "words": "Whose dog?"})

    def exports():
        """For each student, the words of the handout, the Word comments and the table's row."""
        pages, documents = (
            unzipped(app("GET", f"{group}/{kind}.zip")) for kind in ("html", "docx")
        )
        return [
            [
                pages[f"{name}.html"].decode().split("</style>")[1],
                " ".join(
                    c.text for c in docx.Document(io.BytesIO(documents[f"{name}.docx"])).comments
                ),
                row["marks"],
            ]
            for name, row in zip(["Ana", "Bo", "Cy"], table(app, group), strict=True)
        ]

    of_ana, of_bo, of_cy = exports()
    assert all("You said this twice." in words for words in of_ana)
    assert all("Whose dog?" in words and "Repetition" not in words for words in of_bo)
    assert all("Repetition" in words for words in of_cy)

    app("PUT", f"{group}/kinds/repetition", {"on": False})
    assert not any("Repetition" in words for student in exports() for words in student)
    assert "Repetition" not in app("GET", f"{group}/report.html").texts("b")

    cell = openpyxl.load_workbook(io.BytesIO(app("GET", f"{group}/table.xlsx").data)).active["A2"]
    assert (cell.value, cell.data_type, table(app, group)[0]["name"]) == ("=Ana", "s", "'=Ana")


def test_a_new_prompt_scores_the_class_again_and_keeps_the_teachers_words(app):
    group = app.new_class({"Ana.txt": BUS})
    [draft] = app.drafts(group)
    app("POST", f"{draft}/marks", {"start": 4, "end": 7, "words": "Which bus?"})
    assert "Relevance" not in app("GET", draft).texts("dt")
    app("PUT", group, {"name": "Year 9", "prompt": "Why were you late?", "handout_marks": 3})
    app.scored(group)
    page = app("GET", draft)
    assert "Relevance" in page.texts("dt") and "Which bus?" in page.texts(".reason")


def test_a_mark_needs_a_place_and_words(app):
    [draft] = app.drafts(app.new_class({"Ana.txt": BUS}))
    for start, end, words in ((4, 999, "Far"), (7, 4, "Backwards"), (3, 4, "Space"), (4, 7, " ")):
        assert (
            app("POST", f"{draft}/marks", {"start": start, "end": end, "words": words}).status
            == 400
        )
    assert app("DELETE", f"{draft}/marks/run_on-0-1").status == 404


def test_a_class_can_keep_the_scores_from_its_students(app):
    group = app.new_class({"Ana.txt": BUS})
    [draft] = app.drafts(group)
    for shown in (False, True):
        app("PUT", group, {"name": "Year 9", "handout_marks": 3, "handout_scores": shown})
        for path in (f"{group}/handouts", f"{draft}/feedback.html"):
            assert bool(app("GET", path).texts(".measure")) == shown
        in_word = docx.Document(io.BytesIO(app("GET", f"{draft}/feedback.docx").data)).comments
        assert any("Scores" in comment.text for comment in in_word) == shown
        assert app("GET", draft).texts(".measure")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Ana Ruiz draft 1", "Ana Ruiz"),
        ("Ana Ruiz - Final Draft", "Ana Ruiz"),
        ("ana_ruiz_v2", "ana_ruiz"),
        ("Ana Ruiz (revised)", "Ana Ruiz"),
        ("Rough draft/Ana Ruiz", "Ana Ruiz"),
        ("Tom Rough", "Tom Rough"),
        ("Ana V.", "Ana V."),
        ("Lia Finaldi", "Lia Finaldi"),
        ("essay final", "essay final"),
    ],
)
def test_a_students_name_does_not_say_which_draft_came_first(name, expected):
    assert without_draft_label(name) == expected


def test_drafts_are_ordered_by_what_their_names_say():
    names = ["A rough draft", "A", "A second draft", "A_v3", "A v10", "A revised", "A FINAL"]
    assert all(draft_order(first) < draft_order(second) for first, second in pairwise(names))


def test_drafts_that_come_together_end_with_the_final_one(app):
    files = {"Ana Ruiz final.txt": MENDED, "Ana Ruiz v1.txt": LOOP}
    group = app.new_class({"all.zip": zipped(files)})
    [row] = table(app, group)
    assert (row["name"], row["draft"], row["file"]) == (
        "Ana Ruiz",
        "2",
        "all.zip/Ana Ruiz final.txt",
    )
    assert app("POST", "/turns", {"names": list(files)}).json == [[1, ""], [0, ""]]
    assert app.upload(group, "Ana Ruiz - The dog.txt", f"{MENDED} We left.") == {"later": 1}


def test_a_folder_names_its_student_and_an_essay_without_a_name_is_pointed_out(app):
    files = {"9B/Ana Ruiz/The Late Bus.txt": "Hi", "9B/Bo Chen/kites.txt": "Hello"}
    page = app.scored(app.new_class({"all.zip": zipped(files), "Untitled document.txt": "Hey"}))
    assert page.texts(".sortable tbody th > a") == ["Ana Ruiz", "Bo Chen", "Untitled document"]
    assert page.texts(".nameless a") == ["Untitled document"]


def test_names_that_are_not_found_are_asked_for_after_the_essays(app):
    rows = f"Wer,Task 1,Task 2\nAna,{BUS},{MENDED}\nBo,{LOOP},{KITE} {BUS}\n"
    group = app.new_class({"forms.csv": rows})
    for heading, answer in (("essays", {"text": "Task 2"}), ("Whose", {"author": "Wer"})):
        card = BeautifulSoup(app("GET", group).data, "html.parser").select_one(".question")
        assert heading in card.h2.text
        fields = {each["name"]: each["value"] for each in card.form.select("input")}
        app(*card.form["data-send"].split(), fields | answer)
    ana = app("GET", app.drafts(group)[0])
    assert ana.texts("h1, .text") == ["Ana", MENDED]
