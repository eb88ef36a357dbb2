"""One table's rows as records."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ...errors import CoherenceError
from ..records import Columns, Record
from ..sources import Source
from .cells import Fault, Row, is_blank, is_long, listed
from .chats import CHAT_NAMES, as_chat, last_exchange, last_request
from .columns import Roles, find_roles, names_in
from .header import is_unnamed

_SAMPLE = 200


def _prompt(cell: Any) -> str | None:
    if turns := as_chat(cell):
        return last_request(turns)
    return None if is_blank(cell) else str(cell)


class Table:
    """A file's or a sheet's rows, the first few at hand. place: What its rows' ids start with."""

    def __init__(self, source: Source, place: str, rows: Iterator[Row]) -> None:
        self._source, self.place = source, place
        first = list(islice(rows, _SAMPLE))
        self._rows = chain(first, rows)
        self.is_empty = not first
        self.sample = [row for _, row in first if not isinstance(row, Fault)]
        self.names = names_in(self.sample)

    def records(self, asked: Columns) -> Iterator[Record]:
        roles = find_roles(self.sample, asked) if self.sample else None
        for number, row in self._rows:
            place = f"{self.place}:{number}"
            if isinstance(row, Fault):
                empty = _other_cells(dict.fromkeys(self.names), roles) if roles else {}
                yield self._source.record(place, error=f"{place}: {row.cause}", columns=empty)
            else:
                roles = roles or find_roles([row], asked)
                yield self._record(place, row, roles)

    def _record(self, place: str, row: dict[str, Any], roles: Roles) -> Record:
        name = row.get(roles.id or "")
        parts = [str(row[part]).strip() for part in roles.author if not is_blank(row.get(part))]
        try:
            contents = _text_and_prompt(row, roles)
        except CoherenceError as error:
            contents = {"error": f"{place}: {error}"}
        return self._source.record(
            place if is_blank(name) else str(name).strip(),
            author=" ".join(parts),
            columns=_other_cells(row, roles),
            row=row,
            **contents,
        )


def _other_cells(row: dict[str, Any], roles: Roles) -> dict[str, Any]:
    """All but the text, and but a column named `id` whose cell is the row's id."""
    left_out = (roles.text, "id" if roles.id == "id" else None)
    return {name: cell for name, cell in row.items() if name not in left_out}


def _text_and_prompt(row: dict[str, Any], roles: Roles) -> dict[str, str | None]:
    prompt, column = _prompt(row.get(roles.prompt or "")), roles.text
    if row.get(column) is None and column in CHAT_NAMES:  # A corpus may mix the kinds of chat.
        column = next((name for name in CHAT_NAMES if row.get(name)), column)
    cell = row.get(column)
    if turns := as_chat(cell):
        exchange = last_exchange(turns)
        return {"text": exchange.answer, "prompt": prompt or exchange.prompt}
    if isinstance(cell, list) and all(isinstance(part, str) for part in cell):
        cell = "\n\n".join(cell)
    is_missing = column not in row and not is_unnamed(column)
    if is_missing or isinstance(cell, list | dict):
        raise CoherenceError(f"it has no text under {listed([column])!r}")
    if cell is None and roles.id and is_long(row.get(roles.id)):
        raise CoherenceError("it looks like the rest of the row above; put that text in quotes")
    return {"text": "" if cell is None else str(cell), "prompt": prompt}
