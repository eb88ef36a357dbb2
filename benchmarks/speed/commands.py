"""Whole processes: each command, several cores, and peak memory."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from .bench import Bench, Table, command, python

_FIRST_SCORE = (
    "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('coherence', config={}); "
    "assert nlp('Ida bought a kite. It flew well.')._.coherence_scores['neural']"
)
_PIPE = """
import json, sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("coherence")
texts = (json.loads(line)["text"] for line in open(sys.argv[1]))
docs = nlp.pipe(texts, n_process=int(sys.argv[2]), batch_size=50)
scores = [doc._.coherence_score for doc in docs]
"""
_READING = ("score -o {}/out.csv", "filter -o {}/kept.jsonl", "report -o {}/out.html")
_OTHERS = (
    "score --indices -o {}/out.xlsx",
    "parse",
    "grid",
    "discriminate",
    "insert",
    "order --steps 100",
    "train grid -o {}/grid",
)
_ESSAYS = 25


def start(bench: Bench) -> Table:
    yield ["From a cold start, the best of three", "CPU seconds"]
    for name, code in (
        ("`import spacy` alone", "import spacy"),
        ("First score in Python", _FIRST_SCORE.format({})),
        ("The same with `reader=None`", _FIRST_SCORE.format({"reader": None})),
    ):
        yield [name, f"{min(python('-c', code).cpu_seconds for _ in range(3)):.2f}"]


def _timed(bench: Bench, lines: Sequence[str], inputs: Sequence[Path]) -> Table:
    for line in lines:
        arguments = [word.format(bench.scratch) for word in line.split()]
        times = (command(*arguments, path, "--jobs", 1).cpu_seconds for path in inputs)
        yield [f"`{line.replace('{}/', '')}`", *(f"{time:.1f}" for time in times)]


def commands(bench: Bench) -> Table:
    inputs = bench.table("one", bench.essays(1)), bench.table("many", bench.essays(_ESSAYS))
    yield ["CPU seconds with `--jobs 1`, start-up included", "1 essay", f"{_ESSAYS} essays"]
    yield ["`nlp.pipe`", *(f"{python('-c', _PIPE, path, 1).cpu_seconds:.1f}" for path in inputs)]
    yield from _timed(bench, _READING, inputs)


def other_commands(bench: Bench) -> Table:
    yield ["CPU seconds with `--jobs 1`, start-up included", f"{_ESSAYS} essays"]
    yield from _timed(bench, _OTHERS, [bench.table("many", bench.essays(_ESSAYS))])


def processes(bench: Bench) -> Table:
    essays = bench.table("essays", bench.essays(200))
    yield ["Seconds for 200 essays", "One process", "Two", "Ratio"]
    for name, times in (
        (
            "`score --jobs`",
            (
                command("score", essays, "-o", bench.scratch / "out.csv", "--jobs", n)
                for n in (1, 2)
            ),
        ),
        ("`nlp.pipe(n_process=...)`", (python("-c", _PIPE, essays, n) for n in (1, 2))),
    ):
        one, two = (usage.seconds for usage in times)
        yield [name, f"{one:.0f}", f"{two:.0f}", f"{one / two:.2f}"]


def _short_rows(bench: Bench) -> Iterator[str]:
    """Two short sentences a row, cut from novels so that new words keep coming."""
    for path in sorted(bench.novel().parent.glob("*.txt")):
        words = [word.strip(".!?") for word in path.read_text("utf8").split()]
        for at in range(0, len(words) - 10, 20):
            yield f"{' '.join(words[at : at + 5])}. {' '.join(words[at + 5 : at + 10])}."


def _peaks(bench: Bench, inputs: Mapping[str, Path]) -> Table:
    yield ["`score --jobs 1`", "Peak MB", "CPU seconds"]
    for name, path in inputs.items():
        usage = command("score", path, "-o", bench.scratch / "out.csv", "--jobs", 1)
        yield [name, f"{usage.megabytes:.0f}", f"{usage.cpu_seconds:.0f}"]


def novel(bench: Bench) -> Table:
    return _peaks(bench, {"Moby-Dick as one text": bench.novel()})


def rows(bench: Bench) -> Table:
    inputs = {
        f"{n:,} short rows": bench.table(f"rows{n}", islice(_short_rows(bench), n))
        for n in (2_000, 20_000)
    }
    return _peaks(bench, inputs)
