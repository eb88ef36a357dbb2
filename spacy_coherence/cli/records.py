"""One document of the input, however it arrived."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..entities.discourse import Discourse
from ..syntax.trees import Tree


@dataclass(frozen=True)
class Record:
    """Exactly one of `text`, `trees`, `doc` (a serialized Doc), `grid` and `error` is set.

    columns: The other cells of a table's row.
    """

    id: str
    path: Path
    text: str | None = None
    trees: list[Tree] | None = None
    doc: bytes | None = None
    grid: Discourse | None = None
    error: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """About how many characters there are to read."""
        return len(self.text or "") + len(self.doc or b"") // 10 + 120 * len(self.trees or ())


@dataclass(frozen=True)
class Columns:
    """Which columns of a table the user named."""

    text: str | None = None
    id: str | None = None
