"""Texts with people's ratings, and pairs of a better and a worse text."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..decoding import decode
from ..entities.discourse import Discourse
from ..errors import CoherenceError
from .inputs import list_files, read_records
from .records import Columns, Record
from .running import Setup, discourses, run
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


def rated_records(
    paths: Sequence[Path], columns: Columns, rating_column: str, group_column: str | None = None
) -> tuple[list[Record], list[float], list[str] | None, int]:
    """The records that have a rating, their ratings and groups, and how many have none."""
    records = list(read_records(list_files(paths), columns))
    if failed := next((record for record in records if record.error), None):
        raise CoherenceError(failed.error)
    names = list(dict.fromkeys(name for record in records for name in record.columns))
    if not names:
        raise CoherenceError(
            "ratings come in a table: a CSV, xlsx or JSONL file with a text and a rating on "
            "each row"
        )
    column = find_column(rating_column, names, "--rating-column")
    rated = [
        (r, rating) for r in records if (rating := _rating(r, r.columns.get(column))) is not None
    ]
    groups = None
    if group_column:
        column = find_column(group_column, names, "--group-column")
        groups = [str(record.columns.get(column)).strip() for record, _ in rated]
    return (
        [record for record, _ in rated],
        [rating for _, rating in rated],
        groups,
        len(records) - len(rated),
    )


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


def read_pairs(
    pairs_file: Path, paths: Sequence[Path], columns: Columns, setup: Setup, jobs: int
) -> list[tuple[Discourse, Discourse]]:
    """A name is a row's id or a file's name, with or without its endings."""
    known: dict[str, list[Record]] = {}
    for record in read_records(list_files(paths), columns):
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
    texts = dict(
        zip(
            wanted,
            run(discourses, setup, [known[name][0] for name in wanted], jobs, len(wanted)),
            strict=True,
        )
    )
    return [(texts[better], texts[worse]) for better, worse in pairs]
