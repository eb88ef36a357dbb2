"""JSON and JSON lines."""

import json
import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...errors import CoherenceError
from ..sources import Source
from .cells import TEXT_NAMES, Fault, Row, folded, is_text
from .chats import CHAT_NAMES, is_chat
from .lines import table_lines

_INVALID = (ValueError, RecursionError)
_NOT_SPACE = re.compile(r"\S")


def _finite(number: str) -> float | None:
    """Python and pandas write NaN for an empty cell, which is no JSON."""
    return float(number) if math.isfinite(float(number)) else None


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite, strict=False)
_parse = _DECODER.decode


def _values(text: str) -> list[Any]:
    """One value, or several in a row, as jq prints them."""
    values, end = [], 0
    while start := _NOT_SPACE.search(text, end):
        value, end = _DECODER.raw_decode(text, start.start())
        values.append(value)
    return values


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


def _rows_under(whole: dict[str, Any]) -> list[Any]:
    """Those in its lists, also where a web service has wrapped them in another object."""
    rows = []
    for value in whole.values():
        if _holds_rows(value):
            rows += value
        elif isinstance(value, dict) and not any(map(is_text, value.values())):
            rows += _rows_under(value)
    return rows


def _is_one_row(whole: dict[str, Any]) -> bool:
    return any(
        is_chat(value) or folded(name) in TEXT_NAMES and is_text(value)
        for name, value in whole.items()
    )


def _from_objects(whole: dict[str, dict[str, Any]]) -> list[Any]:
    """Rows by their ids or, as pandas writes by default, columns by their names.

    Texts run down a column, so there are fewer columns with texts than rows with them.
    """
    keys = list(dict.fromkeys(key for cells in whole.values() for key in cells))
    if all(key.isdigit() for key in keys):
        return [{name: cells.get(key) for name, cells in whole.items()} for key in keys]
    outer = sum(any(map(is_text, cells.values())) for cells in whole.values())
    inner = {key for cells in whole.values() for key, cell in cells.items() if is_text(cell)}
    is_rectangle = all(len(cells) == len(keys) for cells in whole.values())
    if is_rectangle and outer < len(inner) and not any(folded(key) in TEXT_NAMES for key in keys):
        return [{"id": key} | {name: cells[key] for name, cells in whole.items()} for key in keys]
    return [{"id": key} | row for key, row in whole.items()]


def _listed(whole: Any) -> list[Any]:
    """A file's rows: its list, the lists of objects in it, or its columns side by side."""
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) and not is_chat(whole) else [whole]
    values = list(whole.values())
    if not values or _is_one_row(whole):
        return [whole]
    if rows := _rows_under(whole):
        return rows
    if {"columns", "data"} <= whole.keys():  # As pandas writes with orient="split"
        return [dict(zip(whole["columns"], cells, strict=True)) for cells in whole["data"]]
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(whole, cells, strict=True)) for cells in zip(*values, strict=True)]
    return _from_objects(whole) if all(isinstance(value, dict) for value in values) else [whole]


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
        values = _values(_whole_text(source))
    except _INVALID as error:
        if is_named_lines:
            return _line_rows(source)
        raise CoherenceError(f"it is not valid JSON ({error})") from None
    are_rows = len(values) > 1 or is_named_lines and isinstance(values[0], dict)
    return enumerate(map(_row, values if are_rows else _listed(values[0])), 1)
