"""Tables with one text a row."""

from collections.abc import Iterator

from ...errors import CoherenceError
from ..records import Columns, Record
from ..sources import Source
from .cells import ColumnError, find_column
from .delimited import delimited_lines
from .header import named_rows
from .json_rows import json_rows
from .lines import table_lines
from .parquet import parquet_rows
from .sheets import workbook_records
from .table import Table

__all__ = ["ENDINGS", "STREAMED", "ColumnError", "find_column", "table_records"]

_DELIMITED = (".csv", ".tsv", ".tab")
_JSON = (".jsonl", ".ndjson", ".json")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
STREAMED = (*_DELIMITED, *_JSON)
ENDINGS = (*STREAMED, *_WORKBOOKS, ".parquet")


def _records(source: Source, asked: Columns) -> Iterator[Record]:
    if source.ending in _WORKBOOKS:
        return workbook_records(source, asked)
    if source.ending in _DELIMITED:
        rows = named_rows(delimited_lines(table_lines(source)), asked.names, source.name)
    else:
        rows = json_rows(source) if source.ending in _JSON else parquet_rows(source)
    return Table(source, source.name, rows).records(asked)


def table_records(source: Source, asked: Columns) -> Iterator[Record]:
    """A record for each row, with its text or with what is wrong with it."""
    is_empty = True
    for record in _records(source, asked):
        is_empty = False
        yield record
    # Spark writes a part for each of its tasks, even for one that had no rows.
    if is_empty and not source.file_name.startswith("part-"):
        raise CoherenceError("it has no rows of texts")
