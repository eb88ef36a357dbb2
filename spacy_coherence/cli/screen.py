"""Tables and figures on the terminal."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..report.terminal import printable


def _shown(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}"
    return "-" if cell is None else printable(str(cell))


def print_table(names: Sequence[str], rows: Callable[[], Iterable[Mapping[str, Any]]]) -> None:
    """Aligned columns, with nothing cut short. rows: Gives the rows, as often as it is called."""

    def table() -> Iterator[list[str]]:
        yield list(map(printable, names))
        yield from ([_shown(row.get(name)) for name in names] for row in rows())

    widths = [0] * len(names)
    for cells in table():
        widths = [max(width, min(60, len(cell))) for width, cell in zip(widths, cells, strict=True)]
    for cells in table():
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
