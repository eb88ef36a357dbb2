"""JSON and JSON lines."""

import json
import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...errors import CoherenceError
from ..sources import Source
from .cells import TEXT_NAMES, Fault, Row, folded, is_text
from .chats import CHAT_NAMES, is_chat
from .lines import table_lines

_INVALID = (ValueError, RecursionError)


def _finite(number: str) -> float | None:
    """Python and pandas write NaN for an empty cell, which is no JSON."""
    return float(number) if math.isfinite(float(number)) else None


_parse = json.JSONDecoder(parse_float=_finite, parse_constant=_finite, strict=False).decode


def _row(value: Any) -> dict[str, Any] | Fault:
    if isinstance(value, str):
        return {"text": value}
    if is_chat(value):
        return {CHAT_NAMES[0]: value}
    return value if isinstance(value, dict) else Fault("it is not a JSON object")


def _line_rows(source: Source) -> Iterator[Row]:
    for number, line in enumerate(table_lines(source), 1):
        if line.strip():
            try:
                yield number, _row(_parse(line.removeprefix("\ufeff")))
            except _INVALID as error:
                yield number, Fault(f"it is not valid JSON ({getattr(error, 'msg', error)})")


def _holds_rows(value: Any) -> bool:
    if not isinstance(value, list) or is_chat(value):
        return False
    cells = (cell for row in value if isinstance(row, dict) for cell in row.values())
    return any(is_text(cell) or is_chat(cell) for cell in cells)


def _is_one_row(whole: dict[str, Any]) -> bool:
    return any(
        is_chat(value) or folded(name) in TEXT_NAMES and is_text(value)
        for name, value in whole.items()
    )


def _listed(whole: Any) -> list[Any]:
    """A file's rows: its list, the lists of objects in it, or its columns side by side."""
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) and not is_chat(whole) else [whole]
    values = list(whole.values())
    if not values or _is_one_row(whole):
        return [whole]
    if lists := list(filter(_holds_rows, values)):
        return [row for rows in lists for row in rows]
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(whole, cells, strict=True)) for cells in zip(*values, strict=True)]
    if not all(isinstance(value, dict) for value in values):
        return [whole]
    if all(key.isdigit() for key in values[0]):  # As pandas writes a table by default
        return [{name: cells.get(key) for name, cells in whole.items()} for key in values[0]]
    return [{"id": key} | row for key, row in whole.items()]


def _is_value(line: str) -> bool:
    try:
        _parse(line)
    except _INVALID:
        return False
    return True


def _whole_text(source: Source) -> str:
    source.check_size()
    return "".join(table_lines(source))


def json_rows(source: Source) -> Iterator[Row]:
    """Either ending is used for both kinds of file, so the first lines tell which this is."""
    first = list(islice(filter(str.strip, table_lines(source)), 2))
    if not first or len(first) > 1 and _is_value(first[0]):
        return _line_rows(source)
    is_named_lines = source.ending != ".json"
    if is_named_lines and len(first) > 1 and first[0].strip() not in ("[", "{", "[{"):
        return _line_rows(source)
    try:
        whole = _parse(_whole_text(source))
    except _INVALID as error:
        if is_named_lines:
            return _line_rows(source)
        raise CoherenceError(f"it is not valid JSON ({error})") from None
    is_one_line = is_named_lines and isinstance(whole, dict)
    return enumerate(map(_row, [whole] if is_one_line else _listed(whole)), 1)
