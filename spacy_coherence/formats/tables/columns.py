"""Which of a table's columns hold the text, the id, the prompt and the author."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..records import Columns
from . import cells
from .cells import ColumnError, find_column, folded, is_blank, is_long, is_text, listed
from .chats import CHAT_NAMES, as_chat
from .header import is_unnamed

# A column of texts may have many short answers such as "absent".
_SHARE_OF_TEXTS = 0.3
_COMMENTS = re.compile(r"(?<![a-z])(?:comment|feedback|note|remark)s?(?![a-z])", re.IGNORECASE)

Rows = Sequence[dict[str, Any]]


class Roles(NamedTuple):
    """author: The columns that together give a name."""

    text: str
    id: str | None
    prompt: str | None
    author: list[str]


def names_in(rows: Rows) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _filled(rows: Rows, name: str) -> list[Any]:
    return [row[name] for row in rows if not is_blank(row.get(name))]


def _holds_texts(column: Sequence[Any]) -> bool:
    texts = sum(is_text(cell) or bool(as_chat(cell)) for cell in column)
    return texts > 0 and texts >= _SHARE_OF_TEXTS * len(column)


def _is_aside(name: str) -> bool:
    return folded(name) in cells.PROMPT_NAMES or bool(_COMMENTS.search(name))


def likely_text_columns(rows: Rows) -> list[str]:
    """The named columns of writing, apart from prompts and comments; else those named as texts."""
    columns = {name: _filled(rows, name) for name in names_in(rows) if not is_unnamed(name)}
    for name, column in columns.items():
        if folded(name) in CHAT_NAMES and any(map(as_chat, column)):
            return [name]
    called_text = [name for name in columns if folded(name) in cells.TEXT_NAMES]
    written = [name for name in columns if _holds_texts(columns[name]) and not _is_aside(name)]
    if called_text:
        written = [name for name in written if folded(name) not in cells.TASK_NAMES]
    # What is the same on every row is the task, and a line or so beside essays is a remark.
    varied = [name for name in written if any(row.get(name) != rows[0].get(name) for row in rows)]
    written = varied or written
    long = [name for name in written if name in called_text or any(map(is_long, columns[name]))]
    return long or written or called_text


def _text_column(rows: Rows) -> str:
    names = names_in(rows)
    candidates = (
        likely_text_columns(rows)
        or [name for name in names if _holds_texts(_filled(rows, name))]
        or (names if len(names) == 1 else [])
    )
    if len(candidates) == 1:
        return candidates[0]
    cause = "no column looks like text"
    if candidates:
        cause = f"{listed(candidates, ' and ')} could each be the text"
    raise ColumnError(f"{cause}. Choose one with --text-column: {listed(names)}", names)


def _first_of(familiar: Iterable[str], names: Sequence[str]) -> list[str]:
    return [name for wanted in familiar for name in names if folded(name) == wanted][:1]


def _author_columns(names: Sequence[str]) -> list[str]:
    first, last = _first_of(cells.FIRST_NAMES, names), _first_of(cells.LAST_NAMES, names)
    full = _first_of(cells.FULL_NAMES, names)
    if last and (first or [folded(name) for name in full] == ["name"]):
        return (first or full) + last
    return full or first or last or _first_of(cells.ACCOUNT_NAMES, names)


def find_roles(rows: Rows, asked: Columns) -> Roles:
    names = names_in(rows)

    def named(wanted: str | None, option: str) -> str | None:
        return find_column(wanted, names, option) if wanted else None

    id_column, prompt = named(asked.id, "--id-column"), named(asked.prompt, "--prompt-column")
    author = named(asked.author, "--author-column")
    others = [
        {k: v for k, v in row.items() if k not in (id_column, prompt, author)} for row in rows
    ]
    text = named(asked.text, "--text-column") or _text_column(others)
    # Someone who chooses the ids may mean to keep names off the reports.
    authors = [] if id_column else _author_columns([name for name in names if name != text])
    return Roles(
        text,
        id_column or next((name for name in names if name.lower() == "id"), None),
        prompt,
        [author] if author else authors,
    )
