"""The command's entry point."""

import io
import logging
import sys

import typer

from ..errors import CoherenceError
from ..report.terminal import printable
from . import evaluate, report, score, tasks, train, views

app = typer.Typer(
    help="How coherent an English text is, where it breaks, and why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    score.score,
    report.report,
    views.grid,
    views.text,
    views.parse,
    views.docbin,
    train.train,
    train.show,
    tasks.discriminate,
    tasks.insert,
    tasks.order,
):
    app.command()(command)
app.add_typer(evaluate.app, name="evaluate")


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 if all went well, 1 if any input could not be used, 2 for bad arguments."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("spacy_coherence").setLevel(logging.INFO)
    try:
        app(arguments, prog_name="spacy-coherence")
    except (CoherenceError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
