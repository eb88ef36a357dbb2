"""The `report` and `compare` commands, and the report of a Doc."""

import csv
import html
import json

import docx
import pytest
from bs4 import BeautifulSoup
from reviews import MARKUP
from samples import FERRY, KITE, PHONES

from spacy_coherence import api, score
from spacy_coherence.assessment.results import Move
from spacy_coherence.pipeline.reviews import full_review, review_of

BUS = "The bus was late. It had a flat tyre. We walked to school."
LOOP = "The dog barked at the gate all night. " * 2


def handouts(folder):
    """Each file's name, with its title and its text."""
    pages = {p.name: BeautifulSoup(p.read_text("utf8"), "html.parser") for p in folder.iterdir()}
    return {name: (p.title.text, p.select_one(".text").text.strip()) for name, p in pages.items()}


def hand_in(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, "utf8")


def test_a_late_essay_changes_no_ones_file(cli, tmp_path):
    essays, out = tmp_path / "class", tmp_path / "class" / "handouts"
    hand_in(essays, "Bo Chen/essay.txt", KITE)
    hand_in(essays, "Cy Diaz/essay.txt", BUS)
    hand_in(essays, "Di Eze/essay.docx", "Not a Word file")
    assert cli("report", essays, "--output", out).code == 1
    before = handouts(out)
    assert before == {
        "Bo-Chen.html": ("Feedback for Bo Chen", KITE),
        "Cy-Diaz.html": ("Feedback for Cy Diaz", BUS),
    }
    page = (out / "Bo-Chen.html").read_text("utf8")
    assert "Cy Diaz" not in page and str(tmp_path) not in page

    hand_in(essays, "Ana Ruiz/essay.txt", "Hi")
    cli("report", essays, "--output", out)
    assert handouts(out) == before | {"Ana-Ruiz.html": ("Feedback for Ana Ruiz", "Hi")}


@pytest.mark.parametrize("format", ["html", "docx"])
def test_only_a_students_own_file_is_replaced(cli, tmp_path, format):
    out = tmp_path / "out"
    for folder, text in (("monday", KITE), ("monday", BUS), ("tuesday", KITE)):
        hand_in(tmp_path / folder, "ana.txt", text)
        first = {path: path.read_bytes() for path in out.glob("*")}
        assert cli("report", tmp_path / folder, "-o", out, "--format", format).code == 0
    assert [path.name for path in first] == [f"ana.{format}"] and len(list(out.iterdir())) == 2
    assert all(path.read_bytes() == data for path, data in first.items())


@pytest.mark.parametrize("named", [True, False])
def test_a_row_put_in_above_changes_no_ones_file(cli, tmp_path, named):
    rows = [["Ana Ruiz", KITE], ["Ana Ruiz", BUS]]
    for run in ("first", "second"):
        with (tmp_path / "class.csv").open("w", newline="") as file:
            csv.writer(file).writerows(row[not named :] for row in [["Name", "Essay"], *rows])
        assert cli("report", tmp_path / "class.csv", "-o", tmp_path / run).code == 0
        rows.insert(0, ["Ana Ruiz", LOOP])
    first, second = handouts(tmp_path / "first"), handouts(tmp_path / "second")
    assert len(first) == 2 and all(second[name][1] == text for name, (_, text) in first.items())
    assert all((title == "Feedback for Ana Ruiz") == named for title, _ in first.values())


def test_a_word_file_has_a_comment_for_each_issue(cli, tmp_path):
    hand_in(tmp_path, "dog.txt", LOOP)
    assert cli("report", tmp_path / "dog.txt", "-o", tmp_path / "dog.docx").code == 0
    said = " ".join(comment.text for comment in docx.Document(tmp_path / "dog.docx").comments)
    [row] = score(LOOP)
    assert row["issues"] and all(issue["reason"] in said for issue in row["issues"])


def test_a_word_file_that_the_teacher_has_edited_is_kept(cli, tmp_path):
    essays, out = tmp_path / "class", tmp_path / "out"
    for name in ("Ana", "Bo"):
        hand_in(essays, f"{name}.txt", BUS)
    cli("report", essays, "-o", out, "--format", "docx")
    edited = docx.Document(out / "Ana.docx")
    assert any("Scores" in comment.text for comment in edited.comments)
    next(iter(edited.comments)).add_paragraph("Well done, Ana.")
    edited.save(out / "Ana.docx")
    saved = (out / "Ana.docx").read_bytes()
    outcome = cli("report", essays, "-o", out, "--format", "docx", "--no-scores")
    assert (out / "Ana.docx").read_bytes() == saved and "Ana.docx has been edited" in outcome.err
    assert not any("Scores" in comment.text for comment in docx.Document(out / "Bo.docx").comments)


def test_the_report_does_not_write_over_its_input(cli, tmp_path):
    document = docx.Document()
    document.add_paragraph(KITE)
    document.save(essay := tmp_path / "ana.docx")
    saved = essay.read_bytes()
    assert cli("report", essay, "-o", essay).code == 1
    assert cli("report", essay, "-o", tmp_path, "--format", "docx").code == 0
    assert essay.read_bytes() == saved and len(list(tmp_path.glob("*.docx"))) == 2


def test_chains_join_plurals_and_pronouns_and_leave_the_scores():
    text = "Maria bought a phone. She says that phones help her learn. There is a rule against phones, and that is fair."
    [shown], [row] = api.reviews(text), score(text)
    chains = [[text[m.start : m.end] for m in chain.mentions] for chain in shown.chains]
    assert sorted(chains) == [["Maria", "She", "her"], ["phone", "phones", "phones"]]
    assert (shown.score, shown.language) == pytest.approx((row["score"], row["language"]), abs=1e-6)


def test_a_move_is_the_components_alone(nlp):
    class Mover:
        def better_move(self, doc):
            return Move(3, 1)

    doc = nlp(FERRY)
    [move] = [mark for mark in full_review(doc, "", Mover()).marks if mark.kind == "move"]
    assert FERRY[move.start : move.end] == "The ferry finally sailed at one o'clock."
    assert "before sentence 2" in move.reason
    assert "move" not in [mark.kind for mark in full_review(doc).marks]


def test_a_score_under_the_top_band_has_a_cause(nlp):
    shown = [review_of(doc) for doc in nlp.pipe([KITE, BUS, "Owls hunt mice. Rent rose. I swim."])]
    under = [each for each in shown if round(each.score, 2) < 0.9]
    assert under and all(each.marks for each in under)


def test_compare(cli, tmp_path):
    hand_in(tmp_path, "one.txt", LOOP + "Nobody could sleep.")
    hand_in(tmp_path, "two.txt", "The dog barked at the gate all night. Nobody could sleep.")
    drafts = tmp_path / "one.txt", tmp_path / "two.txt"
    found = json.loads(cli("compare", *drafts, "--json").out)
    assert "repetition" in [issue["kind"] for issue in found["mended"]]
    assert found["change"]["score"] == pytest.approx(
        found["after"]["score"] - found["before"]["score"]
    )
    outcome = cli("compare", *drafts[::-1], "-o", tmp_path / "both.html")
    assert "repetition" in outcome.out.split("New: ")[1]
    assert "Later draft" in (tmp_path / "both.html").read_text("utf8")
    assert "holds 3 texts" in cli("compare", tmp_path, drafts[0]).err
    assert cli("compare", drafts[0], tmp_path / "missing.txt").code == 1


def test_in_a_notebook(nlp):
    report = nlp(f"{PHONES} We wrote {MARKUP} on a card.")._.coherence_report
    assert "<img" not in report.to_html()
    assert html.escape(report.to_html()) in report._repr_html_()
    assert repr(report).startswith("Coherence 0.")
