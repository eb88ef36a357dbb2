"""Tables and figures on the terminal."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..report.terminal import printable

# A longer cell pushes the rest of its row along, so that it does not widen every other row.
_WIDEST_COLUMN = 60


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
        widths = list(map(max, widths, map(len, cells)))
    widths = [min(width, _WIDEST_COLUMN) for width in widths]
    for cells in table():
        print("  ".join(map(str.ljust, cells, widths)).rstrip())


def _figure(value: Any) -> str:
    """A list is an interval."""
    if isinstance(value, list):
        return " to ".join(f"{bound:.4f}" for bound in value)
    return f"{value:.4f}" if isinstance(value, float) else str(value)


def print_figures(figures: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(figures, allow_nan=False))
        return
    width = max(map(len, figures))
    for name, value in figures.items():
        print(f"{name.ljust(width)}  {_figure(value)}")
