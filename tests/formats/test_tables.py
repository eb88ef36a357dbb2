"""Tables as people save them. Nothing here is scored: the records are the result."""

import bz2
import csv
import gzip
import io
import json
import lzma

import openpyxl
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet
from samples import ROOT

from spacy_coherence import read
from spacy_coherence.formats.tables import ColumnError

AWKWARD = ROOT / "tests" / "awkward"
BUS = 'The last bus leaves at seven, so we walk; it takes an hour.\n\nMum says, "Take a taxi," but that costs 1,000 a year.\n\n\tWe need a night bus.'
DOG = "I have a dog. He is brown, and he is old."
OWL = "Owls hunt at night. Their ears find the mice."
QUESTION = "Write about one change that you would make to your town. Give two reasons, and answer one objection."


def delimited(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue().encode()


def workbook(sheets, hidden=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def json_lines(*rows):
    return "\n".join(map(json.dumps, rows)).encode()


def texts(data, name="t.csv", **columns):
    """Each row's text, or None where it is an error."""
    return [record.text for record in read(data, name, **columns)]


@pytest.mark.parametrize(
    ("name", "starts"),
    [
        ("paragraphs.tsv", (["The last bus", "Workers", "Students", "Some", "For these"] * 3)[:12]),
        (
            "unnamed_notes_column.csv",
            ["The last bus", "Workers", "Students", "Some", "For these", "The last bus"],
        ),
        ("open_quote.tsv", ['"Buses matter', "Workers", "Students", "Some"]),
        ("sheets.xlsx", ["The last bus", "Workers", "Students", "Some", "I have a dog"]),
        ("google_forms.csv", ["The last bus"] * 4),
    ],
)
def test_awkward_tables(name, starts):
    found = [record.text for record in read(AWKWARD / name)]
    assert len(found) == len(starts)
    assert [text[: len(start)] for text, start in zip(found, starts, strict=True)] == starts


@given(
    essays=st.lists(
        st.sampled_from([BUS, DOG, OWL, "", "N/A", '"Hi," she said. We left.']), max_size=4
    ),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
    above=st.sampled_from([[], [["Class 9, spring"], []], [["Teacher:", "Mrs Lee"]], [[QUESTION]]]),
    order=st.permutations(range(3)),
    name=st.sampled_from(["t.csv", "t.tsv"]),
)
def test_whatever_a_spreadsheet_writes_is_read_back(
    essays, delimiter, quoting, ending, above, order, name
):
    essays = [*essays, BUS, DOG, OWL]
    rows = [["Name", "Mark", "Their words"], *(["Ruiz, Ana", "3,5", essay] for essay in essays)]
    table = above + [[row[k] for k in order] for row in rows]
    records = read(
        delimited(table, delimiter=delimiter, quoting=quoting, lineterminator=ending), name
    )
    assert [(r.text, r.columns) for r in records] == [
        (essay, {"Name": "Ruiz, Ana", "Mark": "3,5"}) for essay in essays
    ]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ([["essay"], [BUS], [DOG]], [BUS, DOG]),
        ([["What did you do last summer?"], [BUS], [DOG]], [BUS, DOG]),
        ([[BUS], [DOG]], [BUS, DOG]),
        ([["a", DOG], ["b", OWL]], [DOG, OWL]),
        ([["1", "N/A"], ["2", OWL]], ["N/A", OWL]),
        ([["Ann", ""], ["Bo", OWL], ["Cy", DOG]], ["", OWL, DOG]),
        ([["", "composition"], ["0", DOG], ["1", OWL]], [DOG, OWL]),
        ([["Pupil", QUESTION], ["Ann", DOG]], [DOG]),
        ([["Zeitstempel", QUESTION], ["04.03.2025 10:00", DOG]], [DOG]),
        ([["Schüler", "Aufsatz"], ["Ann", "fehlt"], ["Bo", DOG]], ["fehlt", DOG]),
        ([["id", "text"], ["1", DOG], ["id", "text"], ["2", OWL]], [DOG, OWL]),
        ([["student", DOG], ["teacher", OWL], ["student", BUS]], [DOG, OWL, BUS]),
    ],
)
def test_the_header_rule(table, expected):
    assert texts(delimited(table)) == texts(workbook({"A": table}), "t.xlsx") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f'1,"{OWL}\n2,"{DOG}"\n3,{OWL}', [None, DOG, OWL]),
        (f'1,"{OWL}\n2,{OWL}\n3,{OWL}', [None, OWL, OWL]),
        (
            f'1,"He said "go" to me.\n\nSo I went, at last."\n2,"{DOG}\n\n{DOG}"',
            [None, f"{DOG}\n\n{DOG}"],
        ),
        (f'1,"{DOG}"\n2,"{DOG}\n\nIt stops he', [DOG, None]),
        (f'1,"He said \\"go\\" to me."\n2,{OWL}', ['He said "go" to me.', OWL]),
        (f'1, "{DOG}" \n2, {OWL}', [DOG, OWL]),
        (f"1,{DOG}\n2,{OWL}", [None, OWL]),
        (f"1,{DOG}\n2,{DOG}", [None, None]),
        (f"1,We paid 1,000 pounds for it.\n2,{OWL}", [None, OWL]),
        (f'1,"{DOG}",late\n2,{OWL}\n3,{OWL},late', [DOG, OWL, OWL]),
    ],
)
def test_a_broken_row_costs_no_other(body, expected):
    assert texts(f"id,text\n{body}".encode()) == expected


def test_unquoted_files():
    assert texts(f"essay\n{DOG}\n{DOG}\n".encode()) == [DOG, DOG]
    assert texts(f"sep=;\nid;essay\n1;{DOG}\n".encode()) == [DOG]
    assert texts(f"id, essay\n1, {OWL}\n".encode()) == [OWL]
    speech = '"Go," she said. We went.'
    assert texts(f"id\ttext\n1\t{speech}\n2\t{speech}\n".encode(), "t.tsv") == [speech, speech]


def test_a_later_stray_quote_does_not_close_an_open_one():
    rows = [f'"{OWL}', DOG, f'{OWL}"']
    lines = "".join(
        f"{name}\t{text}\n" for name, text in zip(["Ann", "Bo", "Cy"], rows, strict=True)
    )
    assert texts(f"name\ttext\n{lines}".encode(), "t.tsv") == rows
    steps = f"{DOG}\n1.\t{OWL}\n2.\t{OWL}"
    assert texts(delimited([["id", "text"], [1, steps]], delimiter="\t"), "t.tsv") == [steps]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Assignment", "Mrs Lee's feedback"], BUS),
        (["Composition", "Status"], BUS),
        (["question", "answer"], DOG),
        (["Any other comments?", "Composition"], DOG),
    ],
)
def test_which_of_two_columns_of_writing(names, expected):
    assert texts(delimited([names, [BUS, DOG]])) == [expected]


def test_an_error_row_has_the_tables_columns():
    broken, whole = read(f'class,text\n7A,"{OWL}\n7B,"{DOG}"'.encode(), "t.csv")
    assert (broken.id, broken.columns, whole.columns) == (
        "t.csv:2",
        {"class": None},
        {"class": "7B"},
    )
    assert "quote" in broken.error


def test_prompts_and_comments_are_not_the_text():
    table = [["Task set", "Essay", "Teacher comments"], [QUESTION, DOG, OWL], [QUESTION, BUS, DOG]]
    assert texts(delimited(table)) == [DOG, BUS]
    [record] = read(
        json_lines({"prompt": QUESTION, "response": "Yes"}), "t.jsonl", prompt_column="Prompt"
    )
    assert (record.text, record.prompt) == ("Yes", QUESTION)


def test_two_texts_a_row_are_a_choice():
    data = delimited([["Name", QUESTION, "Draft"], ["Ann", DOG, OWL]])
    with pytest.raises(ColumnError, match="could each be") as raised:
        read(data, "t.csv")
    assert raised.value.columns == ["Name", QUESTION, "Draft"]
    assert texts(data, text_column="write about") == [DOG]


@pytest.mark.parametrize(
    ("header", "options", "label"),
    [
        (["Student Name", "Class"], {}, "Ana"),
        (["First name", "Last name"], {}, "Ana Ruiz"),
        (["Surname", "Forename"], {}, "Ruiz Ana"),
        (["Code", "Name"], {"id_column": "code"}, "Ana"),
        (["Wer", "Was"], {"author_column": "was"}, "Ruiz"),
        (["Wer", "Was"], {}, "t:2"),
    ],
)
def test_labels(header, options, label):
    [record] = read(delimited([[*header, "text"], ["Ana", "Ruiz", DOG]]), "t.csv", **options)
    assert record.label == label


def test_every_sheet_is_read_or_named(caplog):
    sheets = {
        "Read me": [["About"], [QUESTION]],
        "7A": [["Name", "Their words"], ["Ann", BUS]],
        "7B": [["Name", "Their words"], ["Bo", "dogs"]],
        "7C": [["Name", "First", "Second"], ["Cy", DOG, OWL]],
        "7D": [["Name", "Story"], ["Di", OWL]],
        "Marks": [["Name", "Mark"], ["Ann", 4]],
        "Old": [["Name", "Their words"], ["Ed", BUS]],
        "Blank": [],
    }
    records = read(workbook(sheets, hidden=["Old"]), "t.xlsx")
    assert [(r.id, r.text) for r in records] == [
        ("t.xlsx:7A:2", BUS),
        ("t.xlsx:7B:2", "dogs"),
        ("t.xlsx:7C", None),
        ("t.xlsx:7D:2", OWL),
    ]
    assert [name for name in sheets if name in caplog.text] == ["Read me", "Marks", "Old"]
    chosen = read(workbook(sheets, hidden=["Old"]), "t.xlsx", text_column="their words")
    assert [r.id for r in chosen if r.error] == ["t.xlsx:7C", "t.xlsx:7D"]


@pytest.mark.parametrize("name", ["t.json", "t.jsonl"])
def test_json_under_either_ending(name):
    rows = [{"text": DOG, "mark": float("nan")}, {"text": OWL, "mark": 2}]
    for data in (json_lines(*rows), json.dumps(rows).encode(), json.dumps(rows, indent=1).encode()):
        assert [(r.text, r.columns["mark"]) for r in read(data, name)] == [(DOG, None), (OWL, 2)]


@pytest.mark.parametrize(
    "whole",
    [
        [DOG, OWL],
        {"about": QUESTION, "data": [{"text": DOG}, {"text": OWL}]},
        {"train": [{"text": DOG}], "test": [{"text": OWL}]},
        {"text": [DOG, OWL], "mark": [1, 2]},
        {"text": {"0": DOG, "1": OWL}},
        {"ann": {"text": DOG}, "bo": {"text": OWL}},
        {"ann": {"words": DOG}, "bo": {"words": OWL}},
        {"words": {"ann": DOG, "bo": OWL}, "mark": {"ann": 1, "bo": 2}},
        {"columns": ["mark", "text"], "index": [0, 1], "data": [[1, DOG], [2, OWL]]},
        {"status": "ok", "result": {"items": [{"text": DOG}, {"text": OWL}]}},
    ],
)
def test_shapes_of_json(whole):
    assert texts(json.dumps(whole).encode(), "t.json") == [DOG, OWL]


@pytest.mark.parametrize("name", ["t.json", "t.jsonl", "stdin"])
def test_objects_as_jq_prints_them(name):
    data = "\n".join(json.dumps({"text": text}, indent=2) for text in (DOG, OWL))
    assert texts(data.encode(), name) == [DOG, OWL]


@pytest.mark.parametrize(("packer", "ending"), [(gzip, "gz"), (bz2, "bz2"), (lzma, "xz")])
def test_packed_lines(packer, ending):
    data = packer.compress(json_lines({"text": DOG}, {"text": OWL}))
    assert texts(data, f"t.jsonl.{ending}") == [DOG, OWL]


@pytest.mark.parametrize("name", ["class.xls", "class.ods"])
def test_workbooks_as_libreoffice_saves_them(name, caplog):
    records = read(ROOT / "tests" / "formats" / name)
    assert [(r.author, r.text, r.columns["Mark"]) for r in records] == [
        ("Łucja", f"{DOG}\n\n{OWL}", 4),
        ("Bo", "", 2.5),
    ]
    assert "hidden sheet Key" in caplog.text


def test_what_web_sites_call_xls():
    page = f"<table><tr><th>Name<th>Essay<tr><td>Ann<td><p>{DOG}<p>{OWL}<tr><td>Bo<td>dogs</table>"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert texts(page.encode(encoding), "t.xls") == [f"{DOG}\n\n{OWL}", "dogs"]
    assert texts(f"Ann\t{DOG}\nBo\t{OWL}".encode("utf-16"), "t.xls") == [DOG, OWL]
    [record] = read(f"<html><p>{DOG}".encode(), "t.xls")
    assert "not really a workbook" in record.error


def test_a_quiz_whose_question_has_its_marks_beside_it():
    header = ["name", "id", "attempt", f"4821: {QUESTION}", "5.0", "score"]
    rows = [["Ann", 7, 1, DOG, 4, 4], ["Bo", 8, 1, OWL, 3, 3]]
    assert texts(delimited([header, *rows])) == [DOG, OWL]
    assert texts(delimited([["Cy", 6, 1, BUS, "late", "late"], *rows])) == [BUS, DOG, OWL]


def test_a_form_with_spaces_after_its_commas():
    data = f'Timestamp, Name, Class, "{QUESTION}"\n1/2/25, Ann, 7A, "{DOG}\n\n{OWL}"\n1/2/25, Bo, 7B, dogs'
    assert texts(data.encode()) == [f"{DOG}\n\n{OWL}", "dogs"]


def test_a_survey_with_three_rows_of_header():
    rows = [
        ["StartDate", "Q1"],
        ["Start Date", QUESTION],
        ['{"ImportId":"startDate"}', '{"ImportId":"QID1_TEXT"}'],
        ["2025-03-04 10:05:01", DOG],
    ]
    assert texts(delimited(rows)) == [DOG]


def test_chats():
    def turn(role, content):
        return {"role": role, "content": content}

    parts = [{"type": "text", "text": DOG}, {"type": "image_url"}, {"type": "text", "text": OWL}]
    rows = [
        {
            "messages": [
                turn("system", QUESTION),
                turn("user", "A?"),
                turn("assistant", BUS),
                turn("user", "B?"),
                turn("assistant", DOG),
                turn("user", "Thanks"),
            ]
        },
        {
            "messages": [
                turn("user", "C?"),
                turn("assistant", None),
                turn("tool", "42"),
                turn("assistant", parts),
            ]
        },
        {"conversations": [{"from": "human", "value": "D?"}, {"from": "gpt", "value": OWL}]},
        [turn("assistant", OWL)],
        {"messages": [turn("user", "E?")]},
    ]
    records = read(json_lines(*rows), "t.jsonl")
    assert [(r.prompt, r.text) for r in records] == [
        ("B?", DOG),
        ("C?", f"{DOG}\n\n{OWL}"),
        ("D?", OWL),
        (None, OWL),
        (None, None),
    ]
    assert "no turn of the assistant" in records[-1].error
    assert records[0].row == rows[0]
    assert texts(delimited([["id", "messages"], [1, json.dumps(rows[0]["messages"])]])) == [DOG]


def test_parquet_as_spark_and_pandas_write_it(tmp_path):
    moment = pyarrow.array([1_700_000_000_123_456_789], pyarrow.timestamp("ns"))
    nested = pyarrow.StructArray.from_arrays([moment], ["at"])
    table = pyarrow.table({"text": [DOG], "at": moment, "meta": nested})
    parquet.write_table(table, tmp_path / "part-0.snappy.parquet")
    parquet.write_table(table.slice(0, 0), tmp_path / "part-1.snappy.parquet")
    for marker in ("_SUCCESS", "_metadata", "_committed_12", ".part-0.snappy.parquet.crc"):
        (tmp_path / marker).write_bytes(b"\0")
    [record] = read(tmp_path)
    shown = "2023-11-14 22:13:20.123456789"
    assert (record.text, record.columns) == (DOG, {"at": shown, "meta": {"at": shown}})


@pytest.mark.parametrize(
    "data",
    [
        delimited([["id", "text"], [1, BUS], [2, DOG]]),
        delimited([["Name", "Their words"], ["Ann", BUS], ["Bo", DOG]], delimiter="\t"),
        delimited([[1, BUS], [2, DOG]], delimiter=";"),
        delimited([["text"], [BUS], [DOG]]),
        json_lines({"text": BUS}, {"text": DOG}),
        workbook({"A": [["text"], [BUS], [DOG]]}),
    ],
    ids=["csv", "tsv", "no header", "one column", "jsonl", "xlsx"],
)
def test_a_table_without_a_name(data):
    assert texts(data, None) == [BUS, DOG]


@pytest.mark.parametrize(
    "essay",
    [
        BUS,
        f"Name:\tAna\nClass:\t7B\n\n\t{DOG}\n\t{OWL}\n",
        f"1.\t{DOG}\n2.\t{OWL}\n",
        f'Essay\n"Go," she said.\n{DOG}\n',
        f"|a|b|\n|-|-|\n|{DOG}|{OWL}|\n",
        f"[1] {DOG}",
        "my dog is big,he likes to run,we go to the park\nhe eats a lot,then he sleeps,i love him\n",
        "My Dog,By Ana\nMy dog is big,and he likes to run.We go to the park every day.\n",
    ],
)
def test_an_essay_is_not_taken_for_a_table(essay):
    assert texts(essay.encode(), None) == texts(essay.encode(), "a.txt") == [essay]


def test_totals_units_and_fences_are_nobodys_rows(caplog):
    table = [["name", "mark", "text"], ["", "(of 5)", ""], ["Mean", "3", DOG], ["Total", "3", ""]]
    assert texts(b"```csv\n" + delimited(table) + b"```\n") == [DOG]
    assert "t.csv:3: passing over" in caplog.text and "t.csv:5: passing over" in caplog.text
    assert texts(b"```json\n" + json_lines({"text": DOG}) + b"\n```", "t.json") == [DOG]
