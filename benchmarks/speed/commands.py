"""Whole processes: each command, several cores, and peak memory."""

import json
from collections.abc import Iterator
from itertools import islice

from scripts import rated_sets

from .bench import Bench, Table, command, python

_FIRST_SCORE = (
    "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('coherence'); "
    "assert nlp('It rained. We left.')._.coherence_score"
)
_PIPE = """
import json, sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("coherence")
texts = (json.loads(line)["text"] for line in open(sys.argv[1]))
docs = nlp.pipe(texts, n_process=int(sys.argv[2]), batch_size=50)
scores = [doc._.coherence_score for doc in docs]
"""
_COMMANDS = (
    "score -o {}/out.csv",
    "score --indices -o {}/out.xlsx",
    "score --by issue -o {}/out.parquet",
    "report -o {}/out.html",
    "text",
    "parse",
    "grid",
    "discriminate",
    "insert",
    "order --steps 100",
)
_ESSAYS = 100


def commands(bench: Bench) -> Table:
    one, many = bench.table("one", bench.essays(1)), bench.table("many", bench.essays(_ESSAYS))
    yield ["Seconds on one core, start-up included", "1 essay", f"{_ESSAYS} essays"]
    for name, code in (
        ("`import spacy` alone", "import spacy"),
        ("First score in Python", _FIRST_SCORE),
    ):
        yield [name, f"{min(python('-c', code).seconds for _ in range(3)):.1f}", ""]
    for line in _COMMANDS:
        arguments = [word.format(bench.scratch) for word in line.split()]
        yield [
            f"`{line.replace('{}/', '')}`",
            *(f"{command(*arguments, path, '--jobs', 1).seconds:.1f}" for path in (one, many)),
        ]
    rated = bench.scratch / "rated.jsonl"
    rated.write_text(
        "\n".join(
            json.dumps({"text": r.text, "rating": r.rating})
            for r in rated_sets.ellipse(bench.corpora)[:_ESSAYS]
        )
    )
    for words in (["evaluate", "ratings"], ["train", "grid"], ["train", "rater"]):
        output = ["-o", bench.scratch / words[1]] * (words[0] == "train")
        yield [
            f"`{' '.join(words)}`",
            "",
            f"{command(*words, rated, *output, '--jobs', 1).seconds:.1f}",
        ]


def processes(bench: Bench) -> Table:
    essays = bench.table("essays", bench.essays(2000))
    yield ["Seconds for 2,000 essays", "One process", "Two", "Ratio"]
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


def memory(bench: Bench) -> Table:
    inputs = {"Moby-Dick as one text": bench.novel()}
    inputs |= {
        f"{n:,} short rows": bench.table(f"rows{n}", islice(_short_rows(bench), n))
        for n in (10_000, 100_000)
    }
    yield ["`score --jobs 1`", "Peak MB", "Seconds"]
    for name, path in inputs.items():
        usage = command("score", path, "-o", bench.scratch / "out.csv", "--jobs", 1)
        yield [name, f"{usage.megabytes:.0f}", f"{usage.seconds:.0f}"]
