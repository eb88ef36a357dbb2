"""Folders and zips: every file is read or reported, and has the right name."""

import io
import os
import zipfile

import docx
import pytest

from spacy_coherence import read
from spacy_coherence.formats import archives
from spacy_coherence.formats.inputs import read_paths
from spacy_coherence.formats.records import Columns

DOG = "I have a dog. He is brown."
RECEIPT = """Name: {}
Assignment: Essay 1
Date Submitted: Tuesday, March 4, 2025 10:00:11 AM EST
Current Grade: Needs Grading

Submission Field:
{}

Comments:
There are no student comments for this assignment.

Files:
"""
NOTHING = "There is no student submission text data for this assignment."
ATTEMPT = "Essay 1_{}_attempt_2025-03-04-10-00-11"


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return file.getvalue()


def word_file(text):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(file)
    return file.getvalue()


def unpack(files, folder):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return folder


EXPORTS = {
    "canvas": (
        {
            "itozed_LATE_5214_880413_My Essay-1.docx": word_file(DOG),
            "o'neilsam_5215_880414_scan.jpg": b"\xff\xd8",
            "ruizana_5213_880412_essay.txt": DOG,
            "ruizana_5213_880415_picture.png": b"\x89PNG",
            "wuli_5216_880416_work.zip": zipped({"mine/essay.txt": DOG}),
        },
        [("itozed", DOG), ("o'neilsam", None), ("ruizana", DOG), ("wuli", DOG)],
    ),
    "moodle": (
        {
            "Ana Ruiz_5213_assignsubmission_file_/My summer.txt": DOG,
            "Łukasz Nowak_5214_assignsubmission_file_essay.txt": DOG,
            "__MACOSX/._x.txt": b"\0",
        },
        [("Ana Ruiz", DOG), ("Łukasz Nowak", DOG)],
    ),
    "blackboard": (
        {
            ATTEMPT.format("aruiz") + ".txt": RECEIPT.format("Ana Ruiz (aruiz)", NOTHING),
            ATTEMPT.format("aruiz") + "_essay.txt": DOG,
            ATTEMPT.format("sam") + ".txt": RECEIPT.format("Sam Lee (sam)", NOTHING),
            ATTEMPT.format("zito") + ".txt": RECEIPT.format("Zed Ito (zito)", DOG),
        },
        [("Ana Ruiz", DOG), ("Sam Lee", ""), ("Zed Ito", DOG)],
    ),
    "classroom": (
        {"Essay 1/Ana Ruiz - My town.txt": DOG, "Essay 1/Zed Ito - My town.txt": DOG},
        [("Ana Ruiz", DOG), ("Zed Ito", DOG)],
    ),
    "a folder each": (
        {"7B/ana/essay.txt": DOG, "7B/zed/Final Draft (2).txt": DOG},
        [("ana", DOG), ("zed", DOG)],
    ),
    "a folder a class": (
        {"Period 3/Ana Ruiz.txt": DOG, "Period 4/J. Smith": DOG},
        [("Period 3/Ana Ruiz", DOG), ("Period 4/J. Smith", DOG)],
    ),
    "numbered": (
        {"Mrs Lee/essay1.txt": DOG, "Mrs Lee/essay2.txt": DOG},
        [("essay1", DOG), ("essay2", DOG)],
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_a_class_zipped_or_unpacked(name, tmp_path):
    files, expected = EXPORTS[name]
    for records in (read(zipped(files), "class.zip"), read(unpack(files, tmp_path))):
        assert [(r.label, r.text and r.text.strip()) for r in records] == expected


def test_files_named_one_by_one(tmp_path):
    unpack({"ana/essay.txt": DOG, "Zed Ito/essay.txt": DOG}, tmp_path)
    paths = [tmp_path / "ana" / "essay.txt", tmp_path / "Zed Ito" / "essay.txt"]
    assert [record.label for record in read_paths(paths, Columns())] == ["ana", "Zed Ito"]
    assert [read(path)[0].label for path in paths] == ["essay", "Zed Ito"]
    names = ["Ana Ruiz/essay.txt", "Ana Ruiz/My summer.txt"]
    assert [read(b"", name)[0].label for name in names] == ["Ana Ruiz", "Ana Ruiz/My summer"]


def test_links_and_unreadable_folders(tmp_path, monkeypatch, caplog):
    unpack(
        {"class/a.txt": DOG, "class/locked/b.txt": DOG, "class/p.jpg": "", "late/c.txt": DOG},
        tmp_path,
    )
    folder, scandir = tmp_path / "class", os.scandir
    (folder / "late").symlink_to(tmp_path / "late")
    (folder / "loop").symlink_to(folder)
    (folder / "moved.txt").symlink_to(tmp_path / "gone.txt")
    os.mkfifo(folder / "pipe")

    def guarded(path):
        if path == folder / "locked":  # Permissions do not hold for root, who may run the tests.
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    found = [
        (r.id.removeprefix(f"{folder}/"), r.text or r.error.rpartition(": ")[2])
        for r in read(folder)
    ]
    assert found == [
        ("a.txt", DOG),
        ("late/c.txt", DOG),
        ("locked", "Permission denied"),
        ("moved.txt", "No such file or directory"),
        ("pipe", "it is a pipe or a device, not a file"),
    ]
    assert "p.jpg" in caplog.text


def test_a_damaged_member_costs_no_other():
    data = zipped({"a.docx": b"not one", "b.zip": b"nor this", "../c.txt": DOG})
    assert {r.id: r.text for r in read(data, "z.zip")} == {
        "z.zip/a.docx": None,
        "z.zip/b.zip": None,
        "z.zip/c.txt": DOG,
    }


def test_the_limits_of_a_zip_count_the_zips_inside_it(monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILES", 3)
    monkeypatch.setattr(archives, "MAX_BYTES", 1000)

    def errors(files):
        return " ".join(record.error or "ok" for record in read(zipped(files), "z.zip"))

    assert errors({"a.txt": DOG, "film.mp4": " " * 2000}) == "ok"
    assert "limit of 3 files" in errors(dict.fromkeys("abcd", DOG))
    assert "limit of 3 files" in errors({"a.zip": zipped(dict.fromkeys("abc", DOG))})
    assert "unpacks to more than" in errors({"a.zip": zipped({"a.txt": " " * 1000})})
    assert "inside 2 other zips" in errors({"a.zip": zipped({"b.zip": zipped({"a.txt": DOG})})})


def test_the_contents_tell_the_format_where_the_name_does_not():
    for name in (None, "essay", "essay.doc", "essay.pdf", "essay.rtf", "essay.docm"):
        assert read(word_file(DOG), name)[0].text.strip() == DOG
