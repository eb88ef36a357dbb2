"""The app: `POST /api/score` under eight clients, one text as it is typed, and a class."""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from .bench import Bench, Table, command, seconds

_CLIENTS, _JOBS = 8, 2
_ESSAYS, _TYPED, _CLASS = 300, 20, 31
_POLL_SECONDS = 0.1
_DIRECT = build_opener(ProxyHandler({}))


def _call(method: str, url: str, body: object = None) -> Any:
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    with _DIRECT.open(Request(url, data, {"Content-Type": "application/json"}, method=method)) as r:
        return json.load(r)


@contextmanager
def _serving(bench: Bench) -> Iterator[str]:
    program = os.environ.get("PLAIN_PYTHON", sys.executable)
    options = ["--no-browser", "--port=0", f"--jobs={_JOBS}", f"--data={bench.scratch / 'app'}"]
    arguments = [program, "-m", "spacy_coherence", "serve", *options]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = process.stderr.readline() if process.stderr else ""
            if not (url := re.search(r"http://\S+", said)):
                raise SystemExit(f"the app did not start: {said}")
            yield url[0]
        finally:
            process.terminate()


def _waits(times: Sequence[float]) -> list[str]:
    return [f"{statistics.median(times):.2f}", f"{statistics.quantiles(times, n=20)[-1]:.2f}"]


def _under_load(url: str, essays: Sequence[str]) -> tuple[float, list[float]]:
    """The seconds that all the requests took, and each one's."""

    def ask(text: str) -> float:
        return seconds(lambda: _call("POST", f"{url}/api/score", {"text": text}))

    with ThreadPoolExecutor(_CLIENTS) as clients:
        start = time.perf_counter()
        times = list(clients.map(ask, essays))
        return time.perf_counter() - start, times


def _add_class(url: str, essays: Sequence[str]) -> None:
    group = url + _call("POST", f"{url}/classes", {"name": "A class"})["go"]
    for k, text in enumerate(essays):
        _call("POST", f"{group}/files?name=student{k}.txt", text.encode())
    while _call("GET", f"{group}/progress")["waiting"]:
        time.sleep(_POLL_SECONDS)


def server(bench: Bench) -> Table:
    """The command's rate leaves out its start, as the server's leaves out its first requests."""
    essays = bench.essays(_ESSAYS)
    tables = bench.table("one", essays[:1]), bench.table("essays", essays)
    start, whole = (
        command("score", table, "-o", bench.scratch / "out.csv", "--jobs", _JOBS).seconds
        for table in tables
    )
    rate = _ESSAYS / (whole - start)
    yield ["On two cores", "Essays a second", "Of the command's", "Median, s", "95th percentile, s"]
    yield [f"`score --jobs {_JOBS}`", f"{rate:.1f}", "", "", ""]
    with _serving(bench) as url:
        _under_load(url, essays[: 2 * _CLIENTS])
        total, times = _under_load(url, essays)
        served = _ESSAYS / total
        name = f"`POST /api/score`, {_CLIENTS} clients"
        yield [name, f"{served:.1f}", f"{served / rate:.0%}", *_waits(times)]

        def edit(text: str) -> float:
            return seconds(lambda: _call("PUT", f"{url}/text", {"text": text}))

        yield ["New marks after an edit", "", "", *_waits(list(map(edit, essays[:_TYPED])))]
        added = _CLASS / seconds(lambda: _add_class(url, essays[:_CLASS]))
        yield [f"A class of {_CLASS}, added and marked", f"{added:.1f}", "", "", ""]
