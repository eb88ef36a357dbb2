"""The inputs, and ways to time a call or a process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import spacy

from scripts import rated_sets

# A heading, then rows.
Table = Iterator[list[str]]


@dataclass(frozen=True)
class Bench:
    corpora: Path
    scratch: Path
    chart: Path

    def summaries(self, count: int) -> list[str]:
        return [row.text for row in rated_sets.summeval(self.corpora)[-count:]]

    def essays(self, count: int) -> list[str]:
        return [row.text for row in islice(cycle(rated_sets.ellipse(self.corpora)[::-1]), count)]

    def speeches(self, count: int) -> list[str]:
        return [
            path.read_text("utf8")
            for path in sorted((self.corpora / "sotu").rglob("20*.txt"))[:count]
        ]

    def novel(self) -> Path:
        return self.corpora / "litbank" / "original" / "2489_moby_dick.txt"

    def table(self, name: str, texts: Iterable[str]) -> Path:
        path = self.scratch / f"{name}.jsonl"
        with path.open("w") as file:
            file.writelines(json.dumps({"text": text}) + "\n" for text in texts)
        return path


def coherence(**config: object) -> spacy.Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"threads": 1, **config})
    return nlp


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def python(*arguments: object) -> Usage:
    """Run Python, and give its wall time and its peak resident memory."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: python {' '.join(map(str, arguments))}")
    return Usage(time.perf_counter() - start, usage.ru_maxrss / 1024)


def command(*arguments: object) -> Usage:
    return python("-m", "spacy_coherence", *arguments)
