import codecs
import csv
import datetime
import io
import json
import shutil
import sys
import textwrap
import zipfile

import docx
import fpdf
import openpyxl
import pyarrow
import pytest
from pyarrow import parquet
from samples import ASSETS, FERRY, GARDEN, PHONES

from spacy_coherence import score
from spacy_coherence.formats import records
from spacy_coherence.formats.documents import archives as documents

CAFE = "Lea’s café closed in May.\n\nShe said, “It’s a pity,” and sold the café; then she left."


def rows_of(cli, *arguments):
    outcome = cli("score", *arguments, "--json")
    assert outcome.code == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def read_csv(path):
    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows, encoding="utf8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


@pytest.fixture(scope="module")
def score_of(nlp):
    return lambda text: pytest.approx(nlp(text)._.coherence_score, abs=1e-6)


def test_a_folder_of_every_kind_of_document(cli, tmp_path, score_of):
    (tmp_path / "a.TXT").write_bytes(CAFE.encode("cp1252"))
    (tmp_path / "b.txt").write_bytes(CAFE.replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "c.md").write_text("# Café\n\n" + CAFE.replace("May", "**May**"), "utf8")
    word = docx.Document()
    word.add_heading("The café")
    for paragraph in CAFE.split("\n\n"):
        word.add_paragraph(paragraph)
    word.save(tmp_path / "my essay.docx")
    pdf = fpdf.FPDF()
    pdf.set_font("Times", size=12)
    lines = textwrap.wrap(FERRY, 80)
    for number, page in enumerate((lines[:3], lines[3:]), 1):
        pdf.add_page()
        pdf.multi_cell(0, 10, "\n".join([*page, str(number)]))
    pdf.output(tmp_path / "z.pdf")
    for junk in (".DS_Store", "~$my essay.docx", "photo.jpg"):
        (tmp_path / junk).write_bytes(b"\0")
    assert [row["score"] for row in rows_of(cli, tmp_path)] == [score_of(CAFE)] * 4 + [
        score_of(FERRY)
    ]


@pytest.mark.parametrize(
    ("name", "above", "options"),
    [
        ("t.csv", [], {"encoding": "utf-8-sig"}),
        ("t.CSV", [], {"encoding": "cp1252", "delimiter": ";"}),
        ("t.tsv", [], {"encoding": "utf-16", "delimiter": "\t"}),
        ("t.csv", [["Class 9 essays"], [], ["", "", ""]], {}),
    ],
)
def test_tables_as_people_save_them(cli, tmp_path, score_of, name, above, options):
    table = [
        *above,
        ["id", "Name", "Their words"],
        ["7", "Zoë", CAFE],
        [],
        ["8", "Al", FERRY],
        ["9", "Bo", ""],
    ]
    rows = rows_of(cli, write_csv(tmp_path / name, table, **options))
    assert [(r["id"], r["Name"], r["score"], r["status"]) for r in rows] == [
        ("7", "Zoë", score_of(CAFE), "ok"),
        ("8", "Al", score_of(FERRY), "ok"),
        ("9", "Bo", None, "too_short"),
    ]


@pytest.mark.parametrize(
    "table", [[["essay"], [CAFE], [FERRY]], [[CAFE], [FERRY]], [["a", FERRY], ["b", FERRY]]]
)
def test_no_essay_is_taken_for_a_header(cli, tmp_path, table):
    assert [row["status"] for row in rows_of(cli, write_csv(tmp_path / "t.csv", table))] == [
        "ok",
        "ok",
    ]


def test_a_workbook_with_a_title_and_a_sheet_of_notes(cli, tmp_path, score_of):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    book.active.append(["These were marked by Ann in the spring."])
    sheet = book.create_sheet("Essays")
    for row in (["Spring term"], [], ["Student No", "Essay"], [12, CAFE]):
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    [row] = rows_of(cli, tmp_path / "t.xlsx", "--id-column", "student_no")
    assert (row["id"], row["Student No"], row["score"]) == ("12", 12, score_of(CAFE))


def test_an_unclear_text_column_lists_the_columns(cli, tmp_path, score_of):
    path = write_csv(tmp_path / "t.csv", [["name", "draft", "final"], ["Al", CAFE, FERRY]])
    for options in ([], ["--text-column", "essay"]):
        outcome = cli("score", path, *options)
        assert outcome.code == 1
        assert "--text-column" in outcome.err and "name, draft, final" in outcome.err
    assert rows_of(cli, path, "--text-column", "FINAL")[0]["score"] == score_of(FERRY)


def test_their_columns_survive_and_none_becomes_a_formula(cli, tmp_path, score_of):
    cells = {
        "score": "=1+1",
        "input_score": "-3.5",
        "Status": "@home",
        "=name": "+x",
        "code": "007",
    }
    (tmp_path / "t.jsonl").write_text(json.dumps({"id": "=A1", "text": FERRY, **cells}))
    for suffix in ("csv", "xlsx"):
        assert cli("score", tmp_path / "t.jsonl", "--output", tmp_path / f"out.{suffix}").code == 0
    [row] = read_csv(tmp_path / "out.csv")
    assert float(row["score"]) == score_of(FERRY)
    assert [
        row[name]
        for name in ("id", "input_input_score", "input_score", "input_Status", "'=name", "code")
    ] == ["'=A1", "'=1+1", "-3.5", "'@home", "'+x", "007"]
    header, values = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert "f" not in {cell.data_type for cell in (*header, *values)}
    assert [cell.value for cell in values[-5:]] == ["=1+1", -3.5, "@home", "+x", "007"]


def test_thirty_essays_one_corrupt(cli, tmp_path):
    folder = tmp_path / "essays"
    folder.mkdir()
    for k in range(30):
        (folder / f"{k:02}.{'docx' if k == 11 else 'txt'}").write_text(
            f"Ann had {k} hens. The hens laid well."
        )
    written, shown = cli("score", folder, "-o", tmp_path / "out.csv"), cli("score", folder)
    rows = read_csv(tmp_path / "out.csv")
    assert (written.code, shown.code) == (1, 1)
    assert "11.docx" in written.err and "11.docx" in rows[11]["error"]
    assert [row["status"] for row in rows] == ["ok"] * 11 + ["error"] + ["ok"] * 18
    assert rows[11]["score"] == ""
    assert [line.split()[:2] for line in shown.out.splitlines()[1:]] == [
        [r["id"], f"{float(r['score']):.3f}" if r["score"] else "-"] for r in rows
    ]


def test_bad_rows_cost_no_other(cli, tmp_path):
    lines = [
        json.dumps({"text": CAFE}),
        "{broken",
        "",
        "[1]",
        json.dumps({"other": 1}),
        json.dumps({"text": CAFE + "\ud800"}),
    ]
    (tmp_path / "t.jsonl").write_text("\n".join(lines))
    assert cli("score", tmp_path / "t.jsonl", "-o", tmp_path / "out.csv").code == 1
    assert [row["status"] for row in read_csv(tmp_path / "out.csv")] == [
        "ok",
        "error",
        "error",
        "error",
        "ok",
    ]


def test_messages_name_the_file_and_the_remedy(cli, tmp_path):
    assert "holds no files to read; add" in cli("score", tmp_path).err
    assert "absent.txt: No such file" in cli("score", tmp_path / "absent.txt").err
    (tmp_path / "old.doc").write_bytes(b"\0")
    assert "old.doc: .doc files cannot be read; save it as" in cli("score", tmp_path).err


def test_limits(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MAX_CHARACTERS", 100)
    monkeypatch.setattr(documents, "MAX_XML_BYTES", 100)
    (tmp_path / "long.txt").write_text(FERRY)
    with zipfile.ZipFile(tmp_path / "big.docx", "w") as archive:
        archive.writestr("word/document.xml", " " * 101)
    message = cli("score", tmp_path).err
    assert "over the limit" in message and "it unpacks to" in message


def test_an_input_is_never_overwritten(cli, tmp_path):
    path = shutil.copy(ASSETS / "rated.csv", tmp_path)
    for source in (path, tmp_path):
        assert "one of the inputs" in cli("score", source, "--output", path).err
    assert (tmp_path / "rated.csv").read_bytes() == (ASSETS / "rated.csv").read_bytes()


def test_rows_by_sentence_and_by_issue(cli, nlp):
    path, doc = ASSETS / "essays" / "phones.txt", nlp(PHONES)
    by_sentence, by_issue = (rows_of(cli, path, "--by", unit) for unit in ("sentence", "issue"))
    assert [row["text"] for row in by_sentence] == [
        span.text for span in doc.spans["coherence_sents"]
    ]
    assert (
        [(r["kind"], r["reason"]) for r in by_issue]
        == [(s.label_, s._.coherence_reason) for s in doc.spans["coherence_issues"]]
        != []
    )
    assert all(
        PHONES[row["start"] : row["end"]] == row["text"]
        and row["version"] == doc._.coherence_version
        for row in by_sentence + by_issue
    )


def test_indices(cli, nlp):
    [row], expected = (
        rows_of(cli, ASSETS / "essays" / "garden.txt", "--indices"),
        nlp(GARDEN)._.coherence_indices,
    )
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_one_text_from_standard_input_is_explained(cli, monkeypatch):
    monkeypatch.setattr(
        sys,
        "stdin",
        io.TextIOWrapper(io.BytesIO(("The \x1b[2Jdog barked at the gate. " * 2).encode())),
    )
    shown = cli("score", "-").out
    assert "Coherence 0." in shown and "Sentence 2" in shown and "dog barked" in shown
    assert "\x1b" not in shown


def test_parquet_in_and_out(cli, tmp_path, score_of):
    theirs = {
        "year": [7, None],
        "score": [2.5, 3.0],
        "tags": [["a"], []],
        "day": [datetime.date(2024, 5, 1)] * 2,
    }
    parquet.write_table(pyarrow.table({"essay": [FERRY, None], **theirs}), tmp_path / "in.parquet")
    assert cli("score", tmp_path / "in.parquet", "-o", tmp_path / "out.parquet").code == 0
    table = parquet.read_table(tmp_path / "out.parquet").to_pydict()
    assert table["score"] == [score_of(FERRY), None] and table["status"] == ["ok", "too_short"]
    assert [table[name] for name in ("year", "input_score", "tags", "day")] == [
        [7, None],
        [2.5, 3.0],
        ['["a"]', "[]"],
        ["2024-05-01"] * 2,
    ]
    (tmp_path / "in.parquet").write_bytes(b"PAR1")
    assert "damaged" in cli("score", tmp_path / "in.parquet").err


def test_fail_under(cli, nlp, tmp_path):
    (tmp_path / "a.txt").write_text(CAFE, "utf8")
    (tmp_path / "b.txt").write_text("Hello")
    own = nlp(CAFE)._.coherence_score
    assert cli("score", tmp_path, "--fail-under", own * 0.99).code == 0
    failed = cli("score", tmp_path, "--fail-under", (own + 1) / 2, "-o", tmp_path / ".o" / "t.csv")
    assert failed.code == 3 and "a.txt scores" in failed.err and "1 of 2" in failed.err
    assert len(read_csv(tmp_path / ".o" / "t.csv")) == 2


def test_a_rows_own_prompt_comes_before_the_common_one(cli, tmp_path):
    own, common = "Why did the café close?", "How do volcanoes form?"
    path = write_csv(tmp_path / "t.csv", [["task", "text"], [own, CAFE], ["", CAFE]])
    rows = rows_of(cli, path, "--prompt-column", "task", "--prompt", common)
    assert [row["relevance"] for row in rows] == [
        r["relevance"] for r in score([CAFE] * 2, [own, common])
    ]
    assert rows[0]["relevance"] != rows[1]["relevance"]


def test_much_left_out_is_said(cli, tmp_path):
    (tmp_path / "a.md").write_text(
        "It rained. We stayed in.\n\n```\n"
        + " ".join(f"word{k}" for k in "abcdefghijklmno")
        + "\n```"
    )
    (tmp_path / "b.md").write_text("It rained. We stayed in.")
    outcome = cli("score", tmp_path)
    assert "a.md: only 25% of its words were scored" in outcome.err and "b.md" not in outcome.err


def test_a_piped_table_has_its_rows_and_names(cli, monkeypatch):
    data = b'Name,Essay\nAnn,"It rained, so we stayed in. We read."\nBo,It snowed. We went out.\n'
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    lines = [line.split() for line in cli("score", "-", "--reader", "none").out.splitlines()]
    assert [(line[0], line[-1]) for line in lines] == [
        ("id", "author"),
        ("stdin:2", "Ann"),
        ("stdin:3", "Bo"),
    ]
