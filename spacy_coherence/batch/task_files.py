"""The files of the downstream tasks, which `evaluate` and `train --task` both read."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..formats.inputs import list_sources, read_paths
from ..formats.rated import RatedTable
from ..formats.records import Columns, Record
from ..formats.tables import find_column
from ..formats.tables.cells import Fault
from ..formats.tables.json_rows import json_rows
from ..tasks.downstream import Dialogue, Group, continuations, grouped
from .running import Setup, blank_pipeline, discourses
from .workers import Workers, run

_KEYS = ("context", "answer", "distractors")


class Task(StrEnum):
    summaries = "summaries"
    translations = "translations"
    next_utterance = "next-utterance"


class Versions(NamedTuple):
    """A table's texts, and how they compare within groups.

    preferred: By what the task counts as better. rated: By people's ratings, if it has any.
    """

    records: list[Record]
    preferred: list[Group]
    rated: list[Group]


class TaskColumns(NamedTuple):
    """rating: None for a column named "rating", which translations may lack.

    ranks: Whether a lower rating is better. reference: How a reference's system name begins.
    """

    text: str | None = None
    group: str = "group"
    rating: str | None = None
    ranks: bool = False
    system: str = "system"
    reference: str = "ref"


def read_versions(task: Task, paths: Sequence[Path], columns: TaskColumns) -> Versions:
    table = RatedTable(read_paths(paths, Columns(columns.text)))
    groups, rated = table.labels(columns.group, "--group-column"), []
    if (
        task == Task.summaries
        or columns.rating
        or columns.ranks
        or "rating" in map(str.lower, table.names)
    ):
        ratings = table.ratings(columns.rating or "rating")
        rated = grouped(
            groups, [rating and -rating for rating in ratings] if columns.ranks else ratings
        )
    if task == Task.summaries:
        return Versions(table.records, rated, rated)
    systems = table.labels(columns.system, "--system-column")
    is_reference = [
        float(name.casefold().startswith(columns.reference.casefold())) for name in systems
    ]
    if not any(is_reference):
        raise CoherenceError(
            f"no system's name begins with {columns.reference!r}. Name the reference with "
            f"--reference: {', '.join(sorted(set(systems))[:20])}"
        )
    return Versions(table.records, grouped(groups, is_reference), rated)


class DialogueRow(NamedTuple):
    context: list[str]
    replies: list[str]

    @property
    def size(self) -> int:
        return sum(map(len, self.context + self.replies))


def _dialogue(row: dict[str, Any]) -> DialogueRow:
    context, answer, distractors = (row[find_column(key, row, "the key")] for key in _KEYS)
    context = [context] if isinstance(context, str) else context
    if not (
        isinstance(context, list) and isinstance(distractors, list) and context and distractors
    ):
        raise CoherenceError("context and distractors must each be a list of utterances")
    if not all(isinstance(each, str) and each.strip() for each in (*context, answer, *distractors)):
        raise CoherenceError("every utterance must be a string with words in it")
    return DialogueRow(context, [answer, *distractors])


def read_dialogues(paths: Sequence[Path]) -> Iterator[DialogueRow]:
    for source in list_sources(paths):
        for number, row in json_rows(source):
            try:
                if isinstance(row, Fault):
                    raise CoherenceError(
                        f"{row.cause}; each line needs the keys {', '.join(_KEYS)}"
                    )
                yield _dialogue(row)
            except CoherenceError as error:
                raise CoherenceError(f"{source.name}:{number}: {error}") from None


def dialogue_texts(rows: Sequence[DialogueRow]) -> Iterator[list[Discourse]]:
    """For each row, the context with each reply, the true one first."""
    nlp = blank_pipeline()

    def words(utterances: Sequence[str]) -> list[list[str]]:
        docs = (nlp.make_doc(each.encode(errors="replace").decode()) for each in utterances)
        return [[token.text for token in doc if not token.is_space] for doc in docs]

    return continuations([Dialogue(words(row.context), words(row.replies)) for row in rows])


def _dialogue_texts(setup: Setup, rows: Sequence[DialogueRow]) -> list[list[Discourse]]:
    return list(dialogue_texts(rows))


def text_pairs(
    records: Sequence[Record], pairs: Iterable[tuple[int, int]], setup: Setup, workers: Workers
) -> list[tuple[Discourse, Discourse]]:
    """pairs: Indices of the records, each of which is parsed once."""
    texts = list(run(discourses, setup, records, workers, len(records)))
    return [(texts[better], texts[worse]) for better, worse in pairs]


def task_pairs(
    task: Task, paths: Sequence[Path], columns: TaskColumns, setup: Setup, workers: Workers
) -> list[tuple[Discourse, Discourse]]:
    """Every better text of a task's files with every worse one."""
    if task == Task.next_utterance:
        if setup != Setup():
            raise CoherenceError("next-utterance takes neither --parser nor --coreference")
        cases = run(_dialogue_texts, setup, read_dialogues(paths), workers)
        return [(true, false) for true, *others in cases for false in others]
    records, groups, _ = read_versions(task, paths, columns)
    return text_pairs(records, (pair for group in groups for pair in group.pairs()), setup, workers)
