"""Parquet files, read a few rows at a time."""

import math
from collections.abc import Iterator
from typing import Any

from ..sources import Source
from .cells import Row

_ROWS_AT_ONCE = 200
_BUFFER_BYTES = 1 << 20


def _without_nanoseconds(kind: Any) -> Any:
    """Python's own times stop at microseconds, so finer ones are read as text."""
    import pyarrow as pa

    def field(inner: Any) -> Any:
        return inner.with_type(_without_nanoseconds(inner.type))

    if pa.types.is_struct(kind):
        return pa.struct(map(field, kind))
    if pa.types.is_map(kind):
        return pa.map_(field(kind.key_field), field(kind.item_field))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(field(kind.value_field))
    return pa.string() if getattr(kind, "unit", None) == "ns" else kind


def _plain(cell: Any) -> Any:
    """A cell as a JSON value."""
    if isinstance(cell, dict):
        return {key: _plain(value) for key, value in cell.items()}
    if isinstance(cell, list | tuple):
        return list(map(_plain, cell))
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    return cell if cell is None or isinstance(cell, str | int) else str(cell)


def parquet_rows(source: Source) -> Iterator[Row]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with source.open() as file:
        table = ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        schema = pa.schema(_without_nanoseconds(pa.struct(table.schema_arrow)))
        batches = table.iter_batches(_ROWS_AT_ONCE, use_threads=False)
        rows = (row for batch in batches for row in batch.cast(schema).to_pylist())
        yield from enumerate(map(_plain, rows), 1)
