"""Files and pasted texts, into a class's essays and drafts."""

import logging
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath

from .. import api, formats
from ..errors import CoherenceError
from ..formats.authors import with_authors
from ..formats.folders import is_litter
from ..formats.readers import is_known
from ..formats.records import Columns, Record
from ..formats.sources import Source
from ..formats.tables import ColumnError
from ..report.drafts import is_redraft
from . import limits
from .names import draft_order, keys_within, name_key, without_draft_label
from .store import Store
from .work import Question

_COLUMN_OPTION = re.compile(r"Choose one with --text-column.*", re.DOTALL)
NEW, LATER, KNOWN, FAILED = "new", "later", "known", "failed"


def _storable(text: str) -> str:
    """Half of a surrogate pair, as JSON can hold, becomes "?". Offsets are kept."""
    return text.encode(errors="replace").decode()


def _cause(record: Record) -> str | None:
    """Why the record cannot be an essay, without its name in front."""
    if record.error:
        cause = record.error.removeprefix(f"{record.id}: ").removeprefix(f"{record.file}: ")
        return _COLUMN_OPTION.sub("Add this table as a file of its own, to choose one", cause)
    if record.text is None:
        return "it holds trees or a grid, not text"
    if len(record.text) > limits.TEXT_CHARACTERS:
        return f"it is over the limit of {limits.TEXT_CHARACTERS:,} characters"
    return None


def _cleaned(record: Record) -> Record:
    cells = {name.casefold(): cell for name, cell in record.columns.items()}
    prompt = _storable(record.prompt or str(cells.get("prompt") or ""))[: limits.PROMPT_CHARACTERS]
    return replace(
        record, id=_storable(record.id), text=_storable(record.text or ""), prompt=prompt
    )


def _check_room(store: Store, class_id: int, count: int) -> None:
    if store.progress(class_id).drafts + count > limits.CLASS_TEXTS:
        raise CoherenceError(
            f"the class would be over the limit of {limits.CLASS_TEXTS:,} texts; start another"
        )


def _place(store: Store, class_id: int, by_name: dict[str, list[int]], record: Record) -> str:
    """A text is a later draft only if both its name and most of its words are an essay's."""
    text = _storable(record.text or "")
    name = _storable(record.label)[: limits.NAME_CHARACTERS]
    namesakes = [essay_id for key in keys_within(name) for essay_id in by_name.get(key, ())]
    essays = {essay_id: store.drafts(essay_id) for essay_id in namesakes}
    if any(draft.text == text for drafts in essays.values() for draft in drafts):
        return KNOWN
    for essay_id, drafts in essays.items():
        if is_redraft(drafts[-1].text, text):
            store.add_draft(essay_id, _cleaned(record))
            return LATER
    essay_id = store.add_essay(class_id, name if record.author else without_draft_label(name))
    by_name[name_key(name)].append(essay_id)
    store.add_draft(essay_id, _cleaned(record))
    return NEW


def add_records(store: Store, class_id: int, records: Sequence[Record]) -> Counter[str]:
    """How many were new essays, later drafts, known already, or failed."""
    outcomes: Counter[str] = Counter()
    with store.transaction():
        store.group(class_id)
        _check_room(store, class_id, len(records))
        by_name = defaultdict(list)
        for row in store.roll(class_id):
            by_name[name_key(row["name"])].append(row["essay_id"])
        for record in sorted(records, key=lambda record: draft_order(record.id)):
            if cause := _cause(record):
                store.add_problem(class_id, _storable(record.id), _storable(cause))
                outcomes[FAILED] += 1
            else:
                store.delete_problem(class_id, _storable(record.id))
                outcomes[_place(store, class_id, by_name, record)] += 1
    return outcomes


@contextmanager
def _notices() -> Iterator[list[str]]:
    """What this thread's readers log, such as the files of a zip that they pass over."""
    said: list[str] = []
    thread = threading.get_ident()

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                said.append(record.getMessage())

    log, listener = logging.getLogger(formats.__name__), Listener(logging.WARNING)
    log.addHandler(listener)
    try:
        yield said
    finally:
        log.removeHandler(listener)


def _read(name: str, data: bytes, columns: Columns) -> list[Record]:
    if not is_known(source := Source.in_memory(data, name)):
        raise CoherenceError(f"{source.ending} files cannot be read; ask for .docx or .pdf")
    return api.read(
        data,
        name,
        text_column=columns.text,
        prompt_column=columns.prompt,
        author_column=columns.author,
    )


def _question_of_names(records: Sequence[Record], chosen: Columns) -> Question | None:
    """A table's rows should not go by their numbers if one of its columns may name them."""
    if not records or not all(r.row and r.is_numbered and not r.author for r in records):
        return None
    columns = list(dict.fromkeys(name for record in records for name in record.columns))
    is_one_table = len({record.file for record in records}) == 1
    if not (columns and is_one_table):
        return None
    return Question(columns, False, chosen.text or "", chosen.prompt or "")


def _is_litter(name: str) -> bool:
    return any(map(is_litter, PurePosixPath(name).parts))


def in_turn(names: Sequence[str]) -> list[tuple[int, str]]:
    """Each file's place in the list, earlier drafts first, and whose it is if the names tell."""
    sources = [Source.in_memory(b"", name) for name in names if not _is_litter(name)]
    authors = {source.name: source.author for source in with_authors(sources)}
    order = sorted(range(len(names)), key=lambda k: draft_order(names[k]))
    return [(k, authors.get(names[k]) or "") for k in order]


def add_file(
    store: Store,
    class_id: int,
    name: str,
    data: bytes,
    chosen: Columns | None = None,
    author: str | None = None,
    asks_names: bool = True,
) -> Counter[str]:
    """A file that fails, or whose columns must be chosen, is listed among the class's problems."""
    store.group(class_id)
    if _is_litter(name):
        return Counter()
    chosen = chosen or Columns()
    try:
        with _notices() as notices:
            records = _read(name, data, chosen)
        if author and len(records) == 1:
            records = [replace(records[0], author=records[0].author or author)]
        if asks_names and (question := _question_of_names(records, chosen)):
            store.add_problem(class_id, name, "Whose is each row?", question, data)
            return Counter()
        with store.transaction():
            store.delete_problem(class_id, name)
            if notices:
                said = "; ".join(notice.removeprefix(name).lstrip(":/ ") for notice in notices)
                store.add_problem(class_id, name, _storable(said))
            return add_records(store, class_id, records)
    except ColumnError as error:
        question = Question([_storable(column) for column in error.columns], needs_text=True)
        store.add_problem(class_id, name, "Which column holds the essays?", question, data)
        return Counter()
    except CoherenceError as error:
        store.add_problem(class_id, name, _storable(str(error)).removeprefix(f"{name}: "))
        return Counter([FAILED])


def add_later_draft(store: Store, essay_id: int, record: Record) -> int:
    if cause := _cause(record):
        raise CoherenceError(f"{record.id}: {cause}")
    with store.transaction():
        _check_room(store, store.drafts(essay_id)[0].class_id, 1)
        return store.add_draft(essay_id, _cleaned(record))


def only_record(name: str, data: bytes) -> Record:
    try:
        records = _read(name, data, Columns())
    except ColumnError:
        records = []
    if len(records) != 1:
        raise CoherenceError(f"{name} must hold one text; add a table or a zip on the class's page")
    return records[0]
