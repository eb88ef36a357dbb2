"""python -m benchmarks.generated CORPORA [PARTS]: what `filter` and relevance get right."""

from pathlib import Path
from typing import Annotated

import typer

from . import filtering, relevance

PARTS = {
    "filter": filtering.decisions,
    "endings": filtering.essay_endings,
    "relevance": relevance.answers,
    "essays": relevance.essays,
}


def main(corpora: Path, parts: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Print the named parts' tables, by default all: filter, endings, relevance and essays."""
    for part in parts or PARTS:
        for row in PARTS[part](corpora):
            print(f"| {' | '.join(row)} |" if row else "", flush=True)
        print()


typer.run(main)
