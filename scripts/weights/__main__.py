"""Rebuilds the weights in `spacy_coherence/data`, a step at a time."""

import logging
from pathlib import Path

import typer

from . import assessment, classic, encoder, entities, reader, relevance
from .workspace import Workspace

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.command()
def prose(corpora: Path, work: Path) -> None:
    """Split the permitted corpora into sentences."""
    Workspace(corpora, work).write_prose()


@app.command()
def label(
    corpora: Path, work: Path, epochs: int = 5, passages: int = 2000, warm_start: bool = False
) -> None:
    """Parse some of the prose: with a new teacher, or with --warm-start the bundled parser."""
    encoder.label(Workspace(corpora, work), epochs, passages, warm_start)


@app.command("encoder")
def train_encoder(corpora: Path, work: Path, steps: int = 9000, warm_start: bool = False) -> None:
    """Train and export the encoder; with --warm-start, go on from the bundled weights."""
    encoder.train(Workspace(corpora, work), steps, warm_start)


@app.command("reader")
def train_reader(corpora: Path, work: Path, steps: int = 3200, warm_start: bool = False) -> None:
    """Train, export and calibrate the reader; with --warm-start, go on from the bundled one."""
    reader.train(corpora, work, steps, warm_start)


@app.command("relevance")
def train_relevance(corpora: Path, work: Path) -> None:
    """Train the relevance head alone; `dependents` includes it."""
    relevance.build(Workspace(corpora, work))


@app.command()
def dependents(corpora: Path, work: Path) -> None:
    """Train, or calibrate again, everything that depends on the encoder."""
    for step in (entities, classic, relevance, assessment):
        step.build(Workspace(corpora, work))


logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
app()
