"""The entity grid, and the `.EGrid` and `.Feats` files that hold one."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import CoherenceError
from .mentions import ROLE_SYMBOLS

N_FEATURES = 9
_CODES = np.full(256, -1, np.int8)
_CODES[list(ROLE_SYMBOLS.encode())] = _CODES[list(ROLE_SYMBOLS.lower().encode())] = range(4)


@dataclass(frozen=True, eq=False, repr=False)
class EntityGrid:
    """Each entity's role in each sentence.

    entities: Their names, in order of first mention.
    cells: Rows of (entity, sentence, role) for the cells that are not empty, sorted.
    """

    entities: tuple[str, ...]
    n_sentences: int
    cells: np.ndarray

    @classmethod
    def from_array(cls, entities: Sequence[str], roles: np.ndarray) -> EntityGrid:
        entity, sentence = np.nonzero(roles.T)
        return cls(tuple(entities), len(roles), np.c_[entity, sentence, roles[sentence, entity]])

    def to_array(self) -> np.ndarray:
        """Sentences by entities: 3 subject, 2 object, 1 other, 0 absent."""
        roles = np.zeros(self.shape, np.int8)
        roles[self.cells[:, 1], self.cells[:, 0]] = self.cells[:, 2]
        return roles

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self.to_array().astype(dtype or np.int8)

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_sentences, len(self.entities)

    @property
    def heads(self) -> list[str]:
        """The entities' names without the "#2" that tells two with one head apart."""
        return [re.sub(r"(?<=.)#\d+$", "", name) for name in self.entities]

    @cached_property
    def occurrences(self) -> np.ndarray:
        """For each entity, how many sentences mention it."""
        return np.bincount(self.cells[:, 0], minlength=len(self.entities))

    def salient(self, least: int = 2) -> EntityGrid:
        """Only the entities that at least `least` sentences mention."""
        kept = self.occurrences >= least
        cells = self.cells[kept[self.cells[:, 0]]]
        cells[:, 0] = (kept.cumsum() - 1)[cells[:, 0]]
        names = tuple(name for name, keep in zip(self.entities, kept, strict=True) if keep)
        return EntityGrid(names, self.n_sentences, cells)

    def _rows(self) -> list[tuple[str, list[str]]]:
        symbols = np.array(list(ROLE_SYMBOLS))[self.to_array().T].tolist()
        return [(name.upper(), row) for name, row in zip(self.entities, symbols, strict=True)]

    def __str__(self) -> str:
        """One line for each entity, as in an `.EGrid` file."""
        rows = self._rows()
        width = max((len(name) for name, _ in rows), default=0)
        return "\n".join(f"{name:>{width}} {' '.join(row)}" for name, row in rows)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        head = "".join(f"<th>{k + 1}</th>" for k in range(self.n_sentences))
        body = "".join(
            f"<tr><th>{html.escape(name)}</th><td>{'</td><td>'.join(row)}</td></tr>"
            for name, row in self._rows()
        )
        return f'<table class="entity-grid"><tr><th>Sentence</th>{head}</tr>{body}</table>'

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, EntityGrid) and self.shape == other.shape and str(self) == str(other)
        )

    def __hash__(self) -> int:
        return hash(str(self))


def read_grid(text: str) -> EntityGrid:
    """Read an `.EGrid` file: on each line a head, then one role for each sentence."""
    lines = [(k, line.split()) for k, line in enumerate(text.splitlines(), 1) if line.strip()]
    n = len(lines[0][1]) - 1 if lines else 0
    rows = ["".join(fields[1:]) for _, fields in lines]
    for (number, fields), row in zip(lines, rows, strict=True):
        if len(fields) - 1 != n or not n:
            raise CoherenceError(
                f"line {number} has {len(fields) - 1} roles; expected {n or 'some'}"
            )
        if len(row) != n or row.strip("-XOSxos"):
            raise CoherenceError(f"line {number} has a role other than S, O, X and -")
    roles = _CODES[np.frombuffer("".join(rows).encode(), np.uint8)].reshape(len(rows), n)
    return EntityGrid.from_array([fields[0].lower() for _, fields in lines], roles.T)


def read_features(text: str, grid: EntityGrid) -> np.ndarray:
    """Read a `.Feats` file: for each entity, in any order, its head and nine integers."""
    rows = [fields for line in text.splitlines() if (fields := line.split())]
    rows.sort(key=lambda fields: fields[0].lower())
    if [fields[0].lower() for fields in rows] != sorted(grid.entities):
        raise CoherenceError("its entities are not those of the grid")
    if any(len(f) != N_FEATURES + 1 or "".join(f[1:]).strip("01234567") for f in rows):
        raise CoherenceError(f"each line needs a head and {N_FEATURES} integers from 0 to 7")
    ranks = np.argsort(sorted(range(len(rows)), key=grid.entities.__getitem__)).astype(int)
    return np.array([fields[1:] for fields in rows], int).reshape(-1, N_FEATURES)[ranks]
