"""Long runs: killed and resumed, in several processes, and on a cluster."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from samples import ASSETS, GOOD

from spacy_coherence import runtime
from spacy_coherence.assessment.assessor import Assessor
from spacy_coherence.batch import running, scoring, workers
from spacy_coherence.cli import score as command

COMMAND = [sys.executable, "-m", "spacy_coherence"]
UNREAD = ["--reader", "none"]
ROWS = 64 * 8


def read_csv(path):
    return path.read_text("utf8").splitlines()


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def journal_has_rows(folder):
    journal = folder / ".out.csv.journal"
    return journal.exists() and journal.read_bytes().count(b"\n") > 1


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Many rows, and what one core makes of them."""
    folder = tmp_path_factory.mktemp("rows")
    rows = (
        {"id": k, "text": f"{GOOD[k % len(GOOD)][:200]}. That was day {k}."} for k in range(ROWS)
    )
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command.score([folder / "in.jsonl"], folder / "out.csv", reader="none", jobs=1)
    expected = read_csv(folder / "out.csv")
    assert [line.split(",")[0] for line in expected[1:]] == list(map(str, range(ROWS)))
    return folder / "in.jsonl", expected


def test_a_killed_run_goes_on_where_it_stopped(cli, tmp_path, monkeypatch):
    arguments, seen, results = ("score", ASSETS / "rated.csv", *UNREAD, "-o"), [], scoring.results

    def dying(contents, setup, records):
        seen.append(records[0].id)
        if len(seen) == 3:
            raise KeyboardInterrupt
        return results(contents, setup, records)

    cli(*arguments, tmp_path / "whole.csv")
    monkeypatch.setattr(workers, "_ITEMS_AT_ONCE", 4)
    monkeypatch.setattr(scoring, "results", dying)
    assert cli(*arguments, tmp_path / "out.csv").code != 0
    assert not (tmp_path / "out.csv").exists()
    with (tmp_path / ".out.csv.journal").open("a") as journal:
        journal.write('[[{"id": "half a li')
    assert cli(*arguments, tmp_path / "out.csv").code == 0
    assert seen == ["s01", "s05", "s09", "s09"]
    assert read_csv(tmp_path / "out.csv") == read_csv(tmp_path / "whole.csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.csv", "whole.csv"]


@pytest.mark.parametrize("change", ["input", "setting", "code"])
def test_a_stopped_run_starts_afresh_after_a_change(cli, tmp_path, monkeypatch, change):
    source, seen, results = tmp_path / "in.csv", [], scoring.results
    source.write_bytes((ASSETS / "rated.csv").read_bytes())
    arguments = ["score", source, *UNREAD, "-o", tmp_path / "out.csv"]

    def dying(contents, setup, records):
        seen.append(records[0].id)
        if len(seen) == 2:
            raise KeyboardInterrupt
        return results(contents, setup, records)

    monkeypatch.setattr(workers, "_ITEMS_AT_ONCE", 4)
    monkeypatch.setattr(scoring, "results", dying)
    cli(*arguments)
    if change == "input":
        source.write_bytes(source.read_bytes().replace(b" the ", b" a "))
    elif change == "setting":
        arguments.append("--indices")
    else:
        monkeypatch.setattr(Assessor, "version", property(lambda _: "of other code"))
    assert cli(*arguments).code == 0
    assert seen[:3] == ["s01", "s05", "s01"]


def test_two_jobs_killed_midway_leave_nothing_running_and_lose_no_row(table, tmp_path):
    import psutil

    arguments = [*COMMAND, "score", table[0], "-o", tmp_path / "out.csv", "--jobs", "2", *UNREAD]
    with subprocess.Popen(arguments) as process:
        wait_until(lambda: journal_has_rows(tmp_path))
        children = psutil.Process(process.pid).children()
        process.kill()
    assert not (tmp_path / "out.csv").exists()
    assert children or runtime.usable_cpus() == 1
    _, alive = psutil.wait_procs(children, 20)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert (
        "Going on after"
        in subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    )
    assert read_csv(tmp_path / "out.csv") == table[1]


@pytest.mark.parametrize(
    ("cpus", "jobs", "chunks", "expected"),
    [
        (4, None, 3, ("here", None)),
        (4, None, 50, (4, 1)),
        (64, None, 50, (8, 1)),
        (1, None, 50, ("here", None)),
        (4, 1, 50, ("here", 1)),
        (2, 16, 50, (2, 1)),
        (4, 3, 1, ("here", 3)),
    ],
)
def test_processes_and_threads_share_the_cpus_allowed(monkeypatch, cpus, jobs, chunks, expected):
    class Item:
        size = 10**6

    used = ["here"]
    monkeypatch.setattr(workers, "usable_cpus", lambda: cpus)
    monkeypatch.setattr(
        workers, "_in_processes", lambda work, parts, count: used.append(count) or map(work, parts)
    )
    threads = list(
        workers.run(
            lambda setup, items: [setup.threads],
            running.Setup(),
            [Item()] * chunks,
            workers.Workers(jobs),
        )
    )
    assert (used[-1], *set(threads)) == expected and len(threads) == chunks


def test_the_vocabulary_does_not_grow_without_end(cli, table, tmp_path, monkeypatch):
    monkeypatch.setattr(running, "_MOST_STRINGS", 0)
    assert cli("score", table[0], "-o", tmp_path / "out.csv", *UNREAD).code == 0
    assert "ferry" not in running.blank_pipeline().vocab.strings
    assert read_csv(tmp_path / "out.csv") == table[1]


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler's address and its two workers, which run in a folder of their own."""
    from distributed import Client

    folder, dask = tmp_path_factory.mktemp("cluster"), Path(sys.executable).with_name("dask")
    local = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        folder / "address.json",
    ]
    worker = ["worker", "--nthreads", "1", "--no-nanny"]
    processes = [
        subprocess.Popen([dask, *role, *local], cwd=folder)
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with Client(scheduler_file=folder / "address.json", timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_results_though_a_worker_dies(
    cli, figures, table, cluster, tmp_path, monkeypatch
):
    address, (victim, _) = cluster
    with subprocess.Popen(
        [*COMMAND, "score", table[0], "-o", tmp_path / "out.csv", "--scheduler", address, *UNREAD]
    ) as process:
        wait_until(lambda: journal_has_rows(tmp_path))
        victim.kill()
        assert process.poll() is None
    assert process.returncode == 0
    assert read_csv(tmp_path / "out.csv") == table[1]

    # The workers outlive a model that is trained again, and do not share this working directory.
    monkeypatch.chdir(tmp_path)
    seen = []
    for history in (1, 2):
        cli("train", "grid", ASSETS / "essays", "-o", "mine", "--set", f"history={history}")
        running.forget_folders()
        seen.append(figures("insert", ASSETS / "rated.csv", "-m", "mine"))
        assert (
            figures("insert", ASSETS / "rated.csv", "-m", "mine", "--scheduler", address)
            == seen[-1]
        )
    assert seen[0] != seen[1]

    Path("in.jsonl").write_text('{"text": "It stops at the"}\n{"text": "It stops here."}\n')
    counts = figures("filter", "in.jsonl", "-o", "kept.jsonl", "--scheduler", address)
    assert counts == {"read": 2, "kept": 1, "rejected": 1, "cut_off": 1}
    assert Path("kept.jsonl").read_text() == '{"text": "It stops here."}\n'


def test_an_address_that_is_not_a_schedulers(cli):
    outcome = cli("score", ASSETS / "essays", "--scheduler", "nonsense://127.0.0.1")
    assert outcome.code == 1 and "no Dask scheduler answers" in outcome.err
