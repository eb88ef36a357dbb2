"""Prints the tables of docs/speed.md: `python -m benchmarks.speed CORPORA`, on an idle machine."""

import os

os.environ["OMP_NUM_THREADS"] = "1"  # Before numpy and torch start their threads

import tempfile  # noqa: E402
from pathlib import Path  # noqa: E402

import typer  # noqa: E402

from . import commands, orders, pipelines, server  # noqa: E402
from .bench import Bench  # noqa: E402

_PARTS = {
    part.__name__: part
    for part in (
        pipelines.peers,
        pipelines.latency,
        pipelines.length,
        orders.orders,
        commands.commands,
        commands.processes,
        commands.memory,
        server.server,
    )
}


def main(
    corpora: Path, only: list[str] | None = None, chart: Path = Path("docs/speed.svg")
) -> None:
    """Needs the [benchmarks] extra, en_core_web_sm and en_core_web_md."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in only or _PARTS:
            for k, cells in enumerate(_PARTS[name](Bench(corpora, Path(scratch), chart))):
                print(
                    f"| {' | '.join(cells)} |",
                    *["|---" * len(cells) + "|"] * (k == 0),
                    sep="\n",
                    flush=True,
                )
            print()


if __name__ == "__main__":
    typer.run(main)
