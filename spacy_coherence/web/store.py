"""A teacher's work in the database. Each change is on disk when its method returns."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from pydantic import TypeAdapter

from ..formats.records import Record
from ..report.choices import Choices
from ..report.html import HANDOUT_MARKS
from ..report.review import Review
from ..syntax.blocks import Block
from .database import Database
from .work import Draft, Group, NotFound, Problem, Progress, Question

T = TypeVar("T")

_REVIEW, _CHOICES = TypeAdapter(Review), TypeAdapter(Choices)
_BLOCKS: TypeAdapter[Sequence[Block] | None] = TypeAdapter(Sequence[Block] | None)
_DRAFTS = "drafts JOIN essays ON essays.id = essay_id"
# A draft's own prompt, from its table's column, comes before its class's.
_WITH_PROMPTS = (
    "SELECT drafts.id, source, text, blocks, coalesce(drafts.prompt, classes.prompt) AS prompt "
    f"FROM {_DRAFTS} JOIN classes ON classes.id = class_id WHERE review IS NULL"
)


def _only(found: Sequence[T], what: str) -> T:
    if not found:
        raise NotFound(f"There is no such {what}. It may have been deleted.")
    return found[0]


def _group(row: sqlite3.Row) -> Group:
    return replace(Group(**dict(row)), kinds_off=frozenset(json.loads(row["kinds_off"])))


def _draft(row: sqlite3.Row) -> Draft:
    review = _REVIEW.validate_json(row["review"]) if row["review"] else None
    choices = _CHOICES.validate_json(row["choices"] or "{}")
    return replace(Draft(**dict(row)), review=review, choices=choices)


class Store(Database):
    def groups(self) -> list[Group]:
        return [_group(row) for row in self.run("SELECT * FROM classes ORDER BY id DESC")]

    def group(self, id: int) -> Group:
        return _group(_only(self.run("SELECT * FROM classes WHERE id = ?", id), "class"))

    def add_group(self, name: str, prompt: str) -> int:
        return self.insert(
            "INSERT INTO classes (name, prompt, handout_marks) VALUES (?, ?, ?)",
            name,
            prompt,
            HANDOUT_MARKS,
        )

    def update_group(self, group: Group) -> None:
        """A new prompt has the class scored again."""
        with self.transaction():
            if self.group(group.id).prompt != group.prompt:
                self.forget_reviews(group.id)
            self.run(
                "UPDATE classes SET name = ?, prompt = ?, kinds_off = ?, handout_marks = ?, "
                "handout_scores = ? WHERE id = ?",
                group.name,
                group.prompt,
                json.dumps(sorted(group.kinds_off)),
                group.handout_marks,
                group.handout_scores,
                group.id,
            )

    def forget_reviews(self, class_id: int) -> None:
        self.run(
            "UPDATE drafts SET review = NULL "
            "WHERE essay_id IN (SELECT id FROM essays WHERE class_id = ?)",
            class_id,
        )

    def forget_review(self, draft_id: int) -> None:
        self.run("UPDATE drafts SET review = NULL WHERE id = ?", draft_id)

    def delete_group(self, id: int) -> None:
        self.run("DELETE FROM classes WHERE id = ?", id)
        self.run("VACUUM")

    def progress(self, class_id: int) -> Progress:
        [row] = self.run(
            "SELECT count(DISTINCT essay_id), count(*), count(*) FILTER (WHERE review IS NULL) "
            f"FROM {_DRAFTS} WHERE class_id = ?",
            class_id,
        )
        return Progress(*row)

    def _drafts(self, column: str, value: int) -> list[Draft]:
        rows = self.run(
            "SELECT drafts.id, essay_id, class_id, name, source, text, review, choices "
            f"FROM {_DRAFTS} WHERE {column} = ? ORDER BY essay_id, position",
            value,
        )
        return [_draft(row) for row in rows]

    def draft(self, id: int) -> Draft:
        return _only(self._drafts("drafts.id", id), "essay")

    def drafts(self, essay_id: int) -> list[Draft]:
        """From the earliest."""
        return self._drafts("essay_id", essay_id)

    def essays(self, class_id: int) -> list[list[Draft]]:
        """Each essay's drafts, by the students' names."""
        drafts = self._drafts("class_id", class_id)
        essays = [list(own) for _, own in groupby(drafts, lambda draft: draft.essay_id)]
        return sorted(essays, key=lambda own: own[0].name.casefold())

    def roll(self, class_id: int) -> list[sqlite3.Row]:
        """Each essay's id and name, and its latest draft's id, by the students' names."""
        rows = self.run(
            "SELECT essay_id, name, drafts.id AS draft_id, max(position) "
            f"FROM {_DRAFTS} WHERE class_id = ? GROUP BY essay_id ORDER BY essay_id",
            class_id,
        )
        return sorted(rows, key=lambda row: row["name"].casefold())

    def add_essay(self, class_id: int, name: str) -> int:
        return self.insert("INSERT INTO essays (class_id, name) VALUES (?, ?)", class_id, name)

    def rename_essay(self, essay_id: int, name: str) -> None:
        self.run("UPDATE essays SET name = ? WHERE id = ?", name, essay_id)

    def _next_position(self, essay_id: int) -> int:
        [[last]] = self.run("SELECT max(position) FROM drafts WHERE essay_id = ?", essay_id)
        return (last or 0) + 1

    def add_draft(self, essay_id: int, record: Record) -> int:
        return self.insert(
            "INSERT INTO drafts (essay_id, position, source, prompt, blocks, text) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            essay_id,
            self._next_position(essay_id),
            record.id,
            record.prompt or None,
            _BLOCKS.dump_json(record.blocks).decode(),
            record.text,
        )

    def own_prompt(self, id: int) -> str | None:
        return _only(self.run("SELECT prompt FROM drafts WHERE id = ?", id), "essay")["prompt"]

    def _drop_empty_essays(self) -> None:
        self.run("DELETE FROM essays WHERE id NOT IN (SELECT essay_id FROM drafts)")

    def move_draft(self, id: int, essay_id: int) -> None:
        """Make it the latest draft of an essay."""
        with self.transaction():
            self.run(
                "UPDATE drafts SET essay_id = ?, position = ? WHERE id = ?",
                essay_id,
                self._next_position(essay_id),
                id,
            )
            self._drop_empty_essays()

    def delete_draft(self, id: int) -> None:
        with self.transaction():
            self.run("DELETE FROM drafts WHERE id = ?", id)
            self._drop_empty_essays()

    @contextmanager
    def choosing(self, id: int) -> Iterator[Draft]:
        """A draft whose choices are saved as they are left."""
        with self.transaction():
            draft = self.draft(id)
            yield draft
            choices = _CHOICES.dump_json(draft.choices).decode()
            self.run("UPDATE drafts SET choices = ? WHERE id = ?", choices, id)

    def next_waiting(self, skipped: Collection[int]) -> tuple[int, Record] | None:
        rows = self.run(f"{_WITH_PROMPTS} ORDER BY drafts.id LIMIT ?", len(skipped) + 1)
        for id, source, text, blocks, prompt in rows:
            if id not in skipped:
                return id, Record(source, text, _BLOCKS.validate_json(blocks), prompt or None)
        return None

    def save_review(self, id: int, review: Review, prompt: str | None) -> bool:
        """Nothing is saved if the draft has gone, or its prompt has changed, in the meantime."""
        with self.transaction():
            rows = self.run(f"{_WITH_PROMPTS} AND drafts.id = ?", id)
            if not rows or (rows[0]["prompt"] or None) != prompt:
                return False
            stored = _REVIEW.dump_json(review).decode()
            self.run("UPDATE drafts SET review = ? WHERE id = ?", stored, id)
            return True

    def _problems(self, column: str, value: int) -> list[Problem]:
        rows = self.run(
            f"SELECT id, class_id, name, cause, question FROM problems WHERE {column} = ?", value
        )
        return [
            Problem(id, class_id, name, cause, question and Question(*json.loads(question)))
            for id, class_id, name, cause, question in rows
        ]

    def problems(self, class_id: int) -> list[Problem]:
        return self._problems("class_id", class_id)

    def problem(self, id: int) -> tuple[Problem, bytes | None]:
        """With the bytes of a table that waits for its columns."""
        with self.transaction():
            problem = _only(self._problems("id", id), "file")
            return problem, self.run("SELECT data FROM problems WHERE id = ?", id)[0][0]

    def add_problem(
        self,
        class_id: int,
        name: str,
        cause: str,
        question: Question | None = None,
        data: bytes | None = None,
    ) -> None:
        self.run(
            "REPLACE INTO problems (class_id, name, cause, question, data) VALUES (?, ?, ?, ?, ?)",
            class_id,
            name,
            cause,
            question and json.dumps(question),
            data,
        )

    def delete_problem(self, class_id: int, name: str) -> None:
        self.run("DELETE FROM problems WHERE class_id = ? AND name = ?", class_id, name)

    def scratch(self) -> tuple[str, str]:
        """The text and the prompt."""
        rows = self.run("SELECT text, prompt FROM scratch")
        return (rows[0]["text"], rows[0]["prompt"]) if rows else ("", "")

    def save_scratch(self, text: str, prompt: str) -> None:
        self.run("REPLACE INTO scratch VALUES (1, ?, ?)", text, prompt)
