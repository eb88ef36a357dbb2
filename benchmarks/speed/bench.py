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
WARM_UP = "The first call loads the weights. It is not timed."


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

    def articles(self, count: int, words: int) -> list[str]:
        paths = sorted((self.corpora / "onestopenglish").rglob("*-adv.txt"))[:count]
        return [" ".join(path.read_text("utf-8-sig").split()[:words]) for path in paths]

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


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


# A child's peak memory starts from its parent's, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def python(*arguments: object) -> Usage:
    """Run Python, and give its wall time, CPU time and peak resident memory on Linux.

    PLAIN_PYTHON may name the Python of an install without torch, which spaCy would import.
    """
    program = [plain, "-E"] if (plain := os.environ.get("PLAIN_PYTHON")) else [sys.executable]
    printed = subprocess.check_output(
        [sys.executable, "-c", _MEASURE, *program, *map(str, arguments)]
    )
    return Usage(*map(float, printed.split()))


def command(*arguments: object) -> Usage:
    return python("-m", "spacy_coherence", *arguments)
