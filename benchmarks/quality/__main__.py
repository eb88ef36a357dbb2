"""`python -m benchmarks.quality CORPORA OUTPUT.json`, with `--only PART` for some of the parts."""

import json
import logging
from pathlib import Path

import typer

from . import essays, news, people
from .study import Figures, Study

_PARTS = (
    people.generated,
    people.marked_sentences,
    people.learners,
    people.rater,
    essays.marks,
    essays.grammar,
    essays.damage,
    essays.bands,
    news.order_models,
    news.shuffles,
    news.intruders,
    news.length,
    people.peers,
)


def main(
    corpora: Path, output: Path, only: list[str] | None = None, reader: str = "builtin"
) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    study = Study(corpora, output.parent, reader)
    parts = {part.__name__: part for part in _PARTS}
    figures: Figures = {"version": study.assessor.version}
    for name in only or parts:
        found = json.dumps(parts[name](study))
        figures[name] = json.loads(found, parse_float=lambda value: round(float(value), 3))
        logging.info("%s: %s", name, json.dumps(figures[name]))
    output.write_text(json.dumps(figures, indent=1) + "\n")


typer.run(main)
