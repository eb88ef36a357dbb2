"""The SQLite file: its format, and transactions on it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path

from ..errors import CoherenceError

FORMAT = 2
# What brings a file of each earlier format up to this one
_UPGRADES = {1: "ALTER TABLE classes ADD COLUMN handout_scores INTEGER NOT NULL DEFAULT 1;"}
FILE_NAME = "classes.sqlite3"
_BUSY_SECONDS = 30


class Database:
    """One connection, which the app's threads take in turn."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.RLock()
        self.path.touch(mode=0o600)
        self._connection = sqlite3.connect(
            self.path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._connection.row_factory = sqlite3.Row
        try:
            self._prepare()
        except sqlite3.DatabaseError as error:
            raise CoherenceError(
                f"{self.path} cannot be opened ({error}); put a backup in its place, or move it "
                "away to start afresh"
            ) from None

    def _prepare(self) -> None:
        [[version]] = self.run("PRAGMA user_version")
        if version > FORMAT:
            raise CoherenceError(
                f"{self.path} was saved by a newer spacy-coherence; upgrade the package"
            )
        self.run("PRAGMA foreign_keys = ON")
        # What is deleted is overwritten, and not only marked as free.
        self.run("PRAGMA secure_delete = ON")
        if version < FORMAT:
            schema = (resources.files(__package__) / "schema.sql").read_text("utf8")
            script = _UPGRADES.get(version, schema)
            self._connection.executescript(
                f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {FORMAT}; COMMIT;"
            )

    def run(self, statement: str, *values: object) -> list[sqlite3.Row]:
        with self._lock:
            return self._connection.execute(statement, values).fetchall()

    def insert(self, statement: str, *values: object) -> int:
        """The new row's id."""
        with self._lock:
            return self._connection.execute(statement, values).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is done within is saved, or none of it."""
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            self.run("BEGIN IMMEDIATE")
            with self._connection:
                yield

    def close(self) -> None:
        with self._lock:
            self._connection.close()
