"""The `serve` command."""

from pathlib import Path
from typing import Annotated

import typer

from ..assessment.reader.model import BUILTIN
from ..batch.running import component, scoring_setup
from ..report.terminal import printable
from ..runtime import usable_cpus
from . import options

# Each worker holds its own copy of the models, beside the server's.
_MAX_DEFAULT_JOBS = 4


def _launcher_arguments(**values: Path | int | None) -> list[str]:
    return [
        f"--{name}={value.absolute() if isinstance(value, Path) else value}"
        for name, value in values.items()
        if value is not None
    ]


def serve(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="By default 8642, or any free port if that is taken."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    shortcut: Annotated[
        bool, typer.Option("--shortcut", help="Put a launcher in the desktop's menu, and end.")
    ] = False,
    data: Annotated[
        Path | None,
        typer.Option(help="The folder that keeps your work. By default, your own data folder."),
    ] = None,
    reader: Annotated[Path | None, typer.Option(help="A folder made by `train reader`.")] = None,
    rater: options.Rater = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, help="Cores to use. By default up to four."),
    ] = None,
) -> None:
    """Open the app in a browser. It runs on this machine alone, and needs no network."""
    if shortcut:
        from ..web.shortcut import NAME, make_shortcut

        arguments = _launcher_arguments(port=port, data=data, reader=reader, rater=rater, jobs=jobs)
        path = make_shortcut(arguments)
        print(printable(f'"{NAME}" is now among your applications: {path}'))
        return
    from ..web import server

    cores = min(jobs or _MAX_DEFAULT_JOBS, usable_cpus())
    setup = scoring_setup(reader=reader or BUILTIN, rater=rater, threads=cores)
    component(setup)
    server.serve(data or server.data_folder(), port, not no_browser, setup, cores)
