"""The time and the memory that the `filter` command takes."""

import json
import resource
import tempfile
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import srsly

from ..speed.bench import Table, command

_SHORT_WORDS = 8
_SOUND_EVERY = 10


def _answers(corpora: Path) -> list[dict[str, str]]:
    """Real answers with their prompts, in a fixed random order."""
    records = srsly.read_jsonl(corpora / "unlabelled" / "texts.jsonl")
    rows = [{"prompt": r["prompt"], "text": r["text"]} for r in records if r.get("prompt")]
    return [rows[k] for k in np.random.default_rng(0).permutation(len(rows))]


def _short_rows(corpora: Path) -> Iterator[dict[str, str]]:
    """Runs of the answers' words, so that new ones keep coming. Nine in ten are cut off."""
    words = [word for row in _answers(corpora) for word in row["text"].split() if word.isalpha()]
    for k, at in enumerate(cycle(range(0, len(words) - _SHORT_WORDS, _SHORT_WORDS // 2))):
        ending = " and the" if k % _SOUND_EVERY else "."
        yield {"text": " ".join(words[at : at + _SHORT_WORDS]) + ending}


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _measured(inputs: dict[str, Iterable[dict[str, str]]]) -> Table:
    yield ["`filter --jobs 1`", "Words", "Processor seconds", "Peak MB", "Kept"]
    with tempfile.TemporaryDirectory() as scratch:
        source, kept = Path(scratch, "rows.jsonl"), Path(scratch, "kept.jsonl")
        for name, given in inputs.items():
            rows, before = list(given), _processor_seconds()
            source.write_text("".join(json.dumps(row) + "\n" for row in rows))
            asked = ["--prompt-column", "prompt"] if "prompt" in rows[0] else []
            usage = command("filter", source, "-o", kept, "--jobs", 1, *asked)
            yield [
                name,
                f"{sum(len(row['text'].split()) for row in rows):,}",
                f"{_processor_seconds() - before:.0f}",
                f"{usage.megabytes:.0f}",
                f"{len(kept.read_bytes().splitlines()) / len(rows):.1%}",
            ]


def speed(corpora: Path, count: int = 3000) -> Table:
    rows = _answers(corpora)[:count]
    looped = [row | {"text": row["text"] + "\nThank you" * 20} for row in rows]
    return _measured({f"{count:,} real answers": rows, "The same, each with a loop": looped})


def memory(corpora: Path) -> Table:
    sizes = (10_000, 100_000)
    return _measured({f"{n:,} short rows": islice(_short_rows(corpora), n) for n in sizes})
