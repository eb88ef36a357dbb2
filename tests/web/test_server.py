"""The API, the guards, the limits, and starting and stopping."""

import configparser
import multiprocessing
import os
import re
import shlex
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from serving import BUS, LOOP, Client, serving

from spacy_coherence import score
from spacy_coherence.web import database, limits


def without_floats(row):
    """Threads may round the last digits differently."""
    if isinstance(row, dict):
        return {name: without_floats(cell) for name, cell in row.items()}
    if isinstance(row, list):
        return list(map(without_floats, row))
    return pytest.approx(row, abs=1e-4) if isinstance(row, float) else row


@pytest.mark.parametrize(
    "asked", [{"text": LOOP}, {"text": BUS, "prompt": "Why were you late?"}, {"text": ""}]
)
def test_the_api_returns_what_score_does(app, asked):
    [expected] = score([asked["text"]], asked.get("prompt"))
    assert app("POST", "/api/score", asked).json == without_floats(expected)


def test_worker_processes_answer_many_clients_and_outlive_a_killed_one(tmp_path):
    texts, others = [BUS, LOOP] * 4, set(multiprocessing.active_children())
    expected = without_floats([score(text)[0] for text in texts[:2]]) * 4
    with serving(tmp_path, jobs=2) as app, ThreadPoolExecutor(8) as clients:

        def ask(text):
            return app("POST", "/api/score", {"text": text}).json

        assert list(clients.map(ask, texts)) == expected
        (set(multiprocessing.active_children()) - others).pop().kill()
        assert ask(BUS) == expected[0]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "text: Field required"),
        ({"text": 3}, "text: Input should be a valid string"),
        ({"text": BUS, "promt": "?"}, "promt"),
        ({"text": "\ud800"}, "text"),
        ({"text": "a" * (limits.TEXT_CHARACTERS + 1)}, "200000 characters"),
    ],
)
def test_a_bad_request_is_told_why(app, body, cause):
    answer = app("POST", "/api/score", body)
    assert answer.status == 422 and cause in answer.json["detail"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "school.example"},
        {"Host": "127.0.0.1.school.example"},
        {"Origin": "https://school.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ],
)
def test_other_sites_are_refused(app, headers):
    group = app.new_class()
    for method, path in (("GET", "/"), ("GET", "/static/app.js"), ("DELETE", group)):
        assert app(method, path, headers=headers).status in (400, 403)
    assert app("GET", group, headers={"Origin": app.url}).status == 200


def test_what_is_too_large_is_refused_before_it_is_read(app):
    for path, megabytes in (("/api/score", 3), (f"{app.new_class()}/files?name=a.txt", 100)):
        answer = app("POST", path, headers={"Content-Length": str(megabytes * 10**6 + 1)})
        assert (answer.status, answer.json["detail"]) == (
            413,
            f"This is over the limit of {megabytes} MB.",
        )
    unannounced = iter([b" " * limits.REQUEST_BYTES, b" "])
    assert app("POST", "/api/score", unannounced).status == 413
    assert "100 MB" in app("GET", "/").data.decode()


def test_the_api_page_needs_no_network(app, browser):
    browser.get(f"{app.url}/docs")
    browser.one(".opblock-summary", "/api/score")
    loaded = browser.execute_script(
        "return performance.getEntriesByType('resource').map(e => e.name)"
    )
    assert loaded and all(address.startswith(app.url) for address in loaded)
    assert list(app("GET", "/openapi.json").json["paths"]) == ["/api/score"]


def test_work_survives_a_crash_and_a_second_start_finds_the_first(cli, tmp_path):
    arguments = ["serve", "--no-browser", "--data", str(tmp_path), "--jobs", "1"]
    command = [sys.executable, "-m", "spacy_coherence", *arguments, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            assert f"already running at {url}" in cli(*arguments).err
            app = Client(url)
            group = app.new_class({"Ana.txt": LOOP})
            [draft] = app.drafts(group)
            app("POST", f"{draft}/marks", {"start": 4, "end": 7, "words": "Whose dog?"})
            app.upload(
                group, "more.csv", "name,text\n" + "".join(f"P{k},{BUS}\n" for k in range(12))
            )
        finally:
            process.kill()
    with serving(tmp_path) as app:
        assert "–" not in app.scored(group).texts(".sortable .figure")
        assert len(app.drafts(group)) == 13 and "Whose dog?" in app("GET", draft).texts(".reason")


def test_a_deleted_class_is_gone_from_the_disk(tmp_path):
    def on_disk():
        return b"".join(path.read_bytes() for path in tmp_path.iterdir())

    with serving(tmp_path) as app:
        kept, group = app.new_class({"Bo.txt": BUS}), app.new_class({"Quillfeather.txt": LOOP})
        [draft] = app.drafts(group)
        app("PUT", "/text", {"text": LOOP})
        assert b"Quillfeather" in on_disk() and b"barked" in on_disk()
        app("DELETE", group)
        assert b"Quillfeather" not in on_disk() and b"barked" not in on_disk()
        assert app("GET", draft).status == app("GET", group).status == 404
        assert len(app.drafts(kept)) == 1 and app.new_class() != group
    assert os.name == "nt" or (tmp_path / database.FILE_NAME).stat().st_mode & 0o077 == 0


def test_a_database_of_the_first_format_is_upgraded(tmp_path):
    with serving(tmp_path) as app:
        app.scored(group := app.new_class({"Ana.txt": BUS}))
    connection = sqlite3.connect(tmp_path / database.FILE_NAME)
    connection.executescript("ALTER TABLE classes DROP handout_scores; PRAGMA user_version = 1")
    connection.close()
    with serving(tmp_path) as app:
        handouts = app("GET", f"{group}/handouts")
        assert handouts.texts(".text") == [BUS] and "Coherence" in handouts.texts("dt")


def test_a_newer_or_damaged_database_is_left_alone(cli, tmp_path):
    path = tmp_path / database.FILE_NAME
    connection = sqlite3.connect(path)
    connection.execute(f"PRAGMA user_version = {database.FORMAT + 1}")
    connection.close()
    for data, cause in ((path.read_bytes(), "newer"), (b"Not a database" * 99, "cannot be opened")):
        path.write_bytes(data)
        outcome = cli("serve", "--no-browser", "--data", tmp_path, "--port", 0)
        assert (outcome.code, path.read_bytes()) == (1, data) and cause in outcome.err


def test_a_port_in_use_is_named(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        outcome = cli("serve", "--no-browser", "--data", tmp_path, "--port", port)
    assert outcome.code == 1 and f"port {port} is in use" in outcome.err


@pytest.mark.skipif(sys.platform != "linux", reason="It reads a desktop entry")
def test_the_shortcut(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SUDO_USER", raising=False)
    monkeypatch.setattr(sys, "executable", python := str(tmp_path / "My Programs" / "python"))
    assert cli("serve", "--shortcut", "--data", tmp_path / "Year 9; B").code == 0
    [launcher] = (tmp_path / ".local" / "share" / "applications").iterdir()
    (parser := configparser.ConfigParser()).read(launcher)
    entry = parser["Desktop Entry"]
    expected = [python, "-m", "spacy_coherence", "serve", f"--data={tmp_path}/Year 9; B"]
    assert shlex.split(entry["Exec"]) == expected
    assert entry["Terminal"] == "false" and "spacy_coherence" in entry["Icon"]
