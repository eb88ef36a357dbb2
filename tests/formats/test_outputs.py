"""Tables that are written: whole, by one run at a time, and with nothing lost."""

import json
import subprocess
import sys

import openpyxl
import pytest
from pyarrow import parquet

from spacy_coherence import CoherenceError
from spacy_coherence.formats import writers
from spacy_coherence.formats.outputs import FORMATS, claimed, write_rows

UNREAD = ("--reader", "none")


def sheets_of(path):
    return [list(sheet.values) for sheet in openpyxl.load_workbook(path)]


@pytest.mark.parametrize("long", ["word " * 14_000, "😀" * 20_000], ids=["words", "emoji"])
def test_a_long_cell_goes_on_beside_itself(tmp_path, long):
    rows = [{"id": "a", "note": long, "mark": 1}, {"id": "b", "note": "short", "mark": 2}]
    write_rows(tmp_path / "t.xlsx", ["id", "note", "mark"], rows.copy)
    [[header, first, second]] = sheets_of(tmp_path / "t.xlsx")
    assert header[:3] == ("id", "note", "note (2)")
    assert "".join(first[1:-1]) == long
    assert max(len(piece.encode("utf-16-le")) // 2 for piece in first[1:-1]) <= 32_767
    assert (first[-1], second[1], second[2], second[-1]) == (1, "short", None, 2)


def test_a_full_sheet_goes_on_in_another(tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "_SHEET_ROWS", 3)
    write_rows(tmp_path / "t.xlsx", ["id"], [{"id": name} for name in "abc"].copy)
    assert sheets_of(tmp_path / "t.xlsx") == [[("id",), ("a",), ("b",)], [("id",), ("c",)]]


def test_a_workbook_keeps_markup_and_long_numbers(tmp_path):
    row = {"id": "<r>a & b</r>", "post": 1234567890123456789}
    write_rows(tmp_path / "t.xlsx", list(row), [row].copy)
    assert sheets_of(tmp_path / "t.xlsx")[0][1] == ("<r>a & b</r>", "1234567890123456789")


@pytest.mark.parametrize("ending", FORMATS)
def test_a_failed_write_names_the_output_and_spares_the_old_one(tmp_path, ending):
    resource = pytest.importorskip("resource")
    path, limits = tmp_path / f"t{ending}", resource.getrlimit(resource.RLIMIT_FSIZE)
    path.write_text("old")
    rows = [{"id": str(k**9)} for k in range(3000)]
    write_rows(tmp_path / f"warm{ending}", ["id"], rows[:1].copy)  # Imports write files too.
    (tmp_path / f"warm{ending}").unlink()
    with pytest.raises(CoherenceError, match=f"cannot write .*t{ending}: .*too large"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, limits[1]))
        try:
            write_rows(path, ["id"], rows.copy)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_output_keeps_its_link_and_its_permissions(tmp_path):
    real, link = tmp_path / "real.jsonl", tmp_path / "link.jsonl"
    real.touch(0o600)
    link.symlink_to(real)
    write_rows(link, ["id"], [{"id": "a"}].copy)
    assert (real.read_text(), real.stat().st_mode & 0o777) == ('{"id": "a"}\n', 0o600)


def test_a_second_run_leaves_the_first_ones_output_alone(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Hello.")
    arguments = ("score", tmp_path / "a.txt", *UNREAD, "-o", tmp_path / "out.csv")
    journal = tmp_path / ".out.csv.journal"
    with claimed(tmp_path / "out.csv"):
        journal.write_text("the first run's\n")
        second = cli(*arguments)
        assert second.code == 1 and "another run is writing" in second.err
        assert journal.read_text() == "the first run's\n"
    assert cli(*arguments).code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "out.csv"]


def test_redirected_output_is_utf8_whatever_the_code_page(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    rows = "\n".join(json.dumps({"id": name, "text": "It rained."}) for name in ("Łucja", "Ann"))
    command = [sys.executable, "-m", "spacy_coherence", "text", "-"]
    done = subprocess.run(command, input=rows.encode(), capture_output=True, check=True)
    assert done.stdout.decode().splitlines()[0] == "Łucja"


def test_parquet_types_are_settled_over_all_the_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "_ROW_GROUP", 1)
    rows = [
        {"mark": 1, "mixed": True, "turns": [], "huge": 1, "bare": {}},
        {"mark": 2.5, "mixed": 2, "turns": [{"role": "user"}], "huge": 2**70, "bare": {}},
    ]
    write_rows(tmp_path / "t.parquet", list(rows[0]), rows.copy, keep_nested=True)
    assert parquet.read_table(tmp_path / "t.parquet").to_pydict() == {
        "mark": [1.0, 2.5],
        "mixed": ["True", "2"],
        "turns": [[], [{"role": "user"}]],
        "huge": ["1", str(2**70)],
        "bare": ["{}", "{}"],
    }
