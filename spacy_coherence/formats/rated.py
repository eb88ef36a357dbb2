"""Texts with people's ratings, and pairs of a better and a worse text."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from unicodedata import normalize

from ..decoding import decode
from ..errors import CoherenceError
from .inputs import read_paths
from .records import Columns, Record
from .tables import find_column

_DECIMAL_COMMA = re.compile(r"-?\d+,(?:\d{1,2}|\d{4,})")
_NO_RATING = frozenset({"", "na", "n/a", "nan", "null", "none", "-"})


def _rating(record: Record, value: Any) -> float | None:
    text = "" if value is None else str(value).strip()
    if text.lower() in _NO_RATING:
        return None
    try:
        rating = float(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)
    except ValueError:
        rating = math.nan
    if not math.isfinite(rating):
        raise CoherenceError(
            f"{record.id}: the rating {text!r} is not a plain number such as 3 or 3.5"
        )
    return rating


class RatedTable:
    """The rows of one or more tables, with their other columns by name."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.records = list(records)
        if failed := next((record for record in self.records if record.error), None):
            raise CoherenceError(failed.error)
        self.names = list(dict.fromkeys(name for record in self.records for name in record.columns))
        if not self.names:
            raise CoherenceError(
                "a table is needed: a CSV, xlsx, JSONL or Parquet file with a text and its "
                "rating or group on each row"
            )

    def ratings(self, name: str) -> list[float | None]:
        column = find_column(name, self.names, "--rating-column")
        return [_rating(record, record.columns.get(column)) for record in self.records]

    def labels(self, name: str, option: str) -> list[str]:
        column = find_column(name, self.names, option)
        labels = [
            "" if (cell := r.columns.get(column)) is None else str(cell).strip()
            for r in self.records
        ]
        if not all(labels):
            raise CoherenceError(f"{self.records[labels.index('')].id}: its {column} is empty")
        # However it is typed, a label is one group: the first spelling stands for the others.
        first: dict[str, str] = {}
        return [
            first.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
            for label in labels
        ]

    def keep_rated(self, name: str) -> tuple[list[float], int]:
        """Drop the rows without a rating; return the others' ratings, and how many were dropped."""
        ratings = self.ratings(name)
        self.records = [
            r for r, rating in zip(self.records, ratings, strict=True) if rating is not None
        ]
        return [rating for rating in ratings if rating is not None], ratings.count(None)


def _listed(pairs_file: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(decode(pairs_file.read_bytes()).splitlines(), 1):
        names = [
            name.strip()
            for name in re.split(
                r"\t" if "\t" in line else r"[,;]" if re.search("[,;]", line) else r"\s+",
                line.strip(),
            )
            if name
        ]
        if len(names) >= 2 and [name.lower() for name in names[:2]] != ["better", "worse"]:
            yield names[0], names[1]
        elif len(names) == 1:
            raise CoherenceError(
                f"{pairs_file}, line {number}: expected the better text's name and the worse one's"
            )


def listed_pairs(
    pairs_file: Path, paths: Sequence[Path], columns: Columns
) -> tuple[list[Record], list[tuple[int, int]]]:
    """The texts that a list names, and its pairs as indices of those.

    A name is a row's id or a file's name, with or without its endings.
    """
    known: dict[str, list[Record]] = {}
    for record in read_paths(paths, columns):
        parts = Path(record.id).name.split(".")
        for name in {record.id, *(".".join(parts[:k]) for k in range(1, len(parts) + 1))}:
            known.setdefault(name, []).append(record)
    pairs = list(_listed(pairs_file))
    if not pairs:
        raise CoherenceError(f"{pairs_file} lists no pairs")
    wanted = list(dict.fromkeys(name for pair in pairs for name in pair))
    for name in wanted:
        if len(found := known.get(name, [])) != 1:
            which = (
                f"could be {' or '.join(record.id for record in found[:3])}"
                if found
                else "is not among the inputs"
            )
            raise CoherenceError(f"{pairs_file}: {name} {which}")
    rows = {name: k for k, name in enumerate(wanted)}
    return [known[name][0] for name in wanted], [
        (rows[better], rows[worse]) for better, worse in pairs
    ]
