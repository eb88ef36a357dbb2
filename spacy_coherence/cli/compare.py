"""The `compare` command."""

import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from .. import api
from ..batch import reports
from ..errors import CoherenceError
from ..formats.inputs import list_sources, read_records
from ..formats.outputs import check_output
from ..formats.records import Columns, Record
from ..formats.sources import Source
from ..report import html
from ..report.drafts import as_data
from ..report.terminal import describe_comparison
from . import options

log = logging.getLogger(__name__)


def _only_text(path: Path, sources: list[Source]) -> Record:
    records = list(read_records(sources, Columns()))
    if len(records) != 1:
        raise CoherenceError(f"{path} holds {len(records)} texts; compare takes one a draft")
    return records[0]


def compare(
    earlier: Annotated[Path, typer.Argument(help="The earlier draft.", show_default=False)],
    later: Annotated[Path, typer.Argument(help="The later draft.", show_default=False)],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Also write the two side by side, as an .html file."),
    ] = None,
    as_json: options.Json = False,
    prompt: options.Prompt = None,
    reader: options.Reader = "builtin",
) -> None:
    """Compare two drafts: the change in the scores, and the issues mended, left and new."""
    first, second = list_sources([earlier]), list_sources([later])
    if output:
        check_output(output, [*first, *second], reports.PAGES)
    drafts = _only_text(earlier, first), _only_text(later, second)
    comparison = api.compare(*drafts, prompt, reader=options.reader_source(reader))
    print(json.dumps(as_data(comparison)) if as_json else describe_comparison(comparison))
    if output:
        reports.write_file(output, html.comparison_page(comparison))
        log.info("Wrote %s", output)
