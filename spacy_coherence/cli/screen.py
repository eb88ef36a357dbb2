"""Tables and figures on the terminal."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ..report.terminal import printable


def _shown(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}"
    return "-" if cell is None else printable(str(cell))


def print_table(names: Sequence[str], rows: Sequence[Mapping[str, Any]]) -> None:
    """Aligned columns, with nothing cut short."""
    table = [
        list(map(printable, names)),
        *([_shown(row.get(name)) for name in names] for row in rows),
    ]
    widths = [min(60, max(map(len, column))) for column in zip(*table, strict=True)]
    for cells in table:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip()
        )


def print_figures(figures: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(figures, allow_nan=False))
        return
    width = max(map(len, figures))
    for name, value in figures.items():
        shown = (
            " to ".join(f"{v:.4f}" for v in value)
            if isinstance(value, list)
            else f"{value:.4f}"
            if isinstance(value, float)
            else value
        )
        print(f"{name.ljust(width)}  {shown}")
