"""Writes the replication table: `python -m benchmarks.replication CORPORA WORK PAGE.md`."""

import logging
from pathlib import Path

import typer

from ..lab import Lab
from . import classic, downstream, networks, summaries

_PARTS = {
    part.__name__: part
    for part in (
        networks.wsj_grids,
        classic.wsj_sample,
        classic.accidents,
        classic.multiple_ranks,
        networks.prose,
        networks.accident_sentences,
        summaries.duc_grids,
        summaries.duc_trees,
        downstream.abstractive,
        downstream.translation,
        downstream.dialogue,
    )
}
_HEADER = (
    "| Data | Model | Measure | Published | Ours | 95% interval |\n|---|---|---|---|---|---|\n"
)


def main(corpora: Path, work: Path, page: Path, only: list[str] | None = None) -> None:
    """Replace the table at the end of the page. Finished parts and models are kept in WORK."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    work.mkdir(parents=True, exist_ok=True)
    files = {name: work / f"{name}.md" for name in _PARTS}
    for name in only or [name for name, file in files.items() if not file.exists()]:
        lines = []
        for row in _PARTS[name](Lab(corpora, work)):
            logging.info("%s", row)
            lines.append(f"{row}\n")
        files[name].write_text("".join(lines), "utf8")
    if all(file.exists() for file in files.values()):
        introduction = page.read_text("utf8").split(_HEADER)[0] if page.exists() else ""
        page.write_text(
            introduction + _HEADER + "".join(file.read_text("utf8") for file in files.values()),
            "utf8",
        )


typer.run(main)
