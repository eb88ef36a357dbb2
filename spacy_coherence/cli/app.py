"""The command's entry point."""

import io
import logging
import sys
from typing import Annotated

import typer
from tqdm import tqdm

from ..errors import CoherenceError
from ..report.terminal import printable
from ..version import __version__
from . import compare, evaluate, report, score, serve, tasks, train, views
from .filter import filter_rows

app = typer.Typer(
    help="How coherent an English text is, where it breaks, and why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    score.score,
    report.report,
    compare.compare,
    serve.serve,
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
app.command("filter")(filter_rows)
app.add_typer(evaluate.app, name="evaluate")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"spacy-coherence {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the release."
        ),
    ] = False,
) -> None:
    """Only holds the option."""


class _Notices(logging.Handler):
    """The library's notices go to standard error, above any progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(printable(record.getMessage()), file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 if all went well, 1 if any input could not be used, 2 for bad arguments."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in its old code page, which has no "Ł".
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    log, notices = logging.getLogger("spacy_coherence"), _Notices()
    log.setLevel(logging.INFO)
    log.addHandler(notices)
    try:
        app(arguments, prog_name="spacy-coherence")
    except (CoherenceError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
    finally:
        log.removeHandler(notices)
