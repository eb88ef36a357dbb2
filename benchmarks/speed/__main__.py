"""Prints the tables of docs/speed.md: `python -m benchmarks.speed CORPORA`, on an idle machine."""

import os

os.environ["OMP_NUM_THREADS"] = "1"  # Before numpy and torch start their threads

import tempfile  # noqa: E402
from pathlib import Path  # noqa: E402

import typer  # noqa: E402

from . import commands, orders, peers, pipelines, server  # noqa: E402
from .bench import Bench  # noqa: E402

_QUICK = (
    peers.peers,
    peers.bartscore,
    commands.start,
    commands.commands,
    pipelines.latency,
)
_SLOW = (
    pipelines.length,
    commands.other_commands,
    commands.processes,
    server.server,
    commands.novel,
    commands.rows,
    orders.orders,
)
_PARTS = {part.__name__: part for part in (*_QUICK, *_SLOW)}


def main(
    corpora: Path,
    only: list[str] | None = None,
    quick: bool = False,
    chart: Path = Path("docs/speed.svg"),
) -> None:
    """Needs the [benchmarks] extra, en_core_web_sm and en_core_web_md. --quick takes minutes."""
    names = only or ([part.__name__ for part in _QUICK] if quick else list(_PARTS))
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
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
