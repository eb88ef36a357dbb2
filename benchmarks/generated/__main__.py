"""Prints the tables of docs/generated.md: `python -m benchmarks.generated CORPORA [PARTS]`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..speed.bench import Table
from . import filtering, relevance, speed

_QUALITY = {
    "filter": filtering.decisions,
    "endings": filtering.essay_endings,
    "relevance": relevance.answers,
    "essays": relevance.essays,
}


def main(
    corpora: Path, parts: Annotated[list[str] | None, typer.Argument()] = None, answers: int = 3000
) -> None:
    """The parts are filter, endings, relevance and essays; and, only if named, speed and memory.

    The first two depend on the reader. --answers: How many are timed.
    """
    timed = partial(speed.speed, count=answers)
    known: dict[str, Callable[[Path], Table]] = {**_QUALITY, "speed": timed, "memory": speed.memory}
    for part in parts or _QUALITY:
        for row in known[part](corpora):
            print(f"| {' | '.join(row)} |" if row else "", flush=True)
        print()


if __name__ == "__main__":
    typer.run(main)
