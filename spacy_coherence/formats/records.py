"""One text of the input, however it arrived."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..entities.discourse import Discourse
from ..syntax.blocks import Block
from ..syntax.trees import Tree

MAX_CHARACTERS = 5_000_000
_CHARACTERS_A_TREE = 120
_DOC_BYTES_A_CHARACTER = 10


@dataclass(frozen=True)
class Record:
    """A text, with what its file says about it.

    id: The row's id, or else the file's name with any row number.
    text: The text. A record may hold `trees`, a serialized `doc`, a `grid` or an `error` instead.
    blocks: The text's headings, paragraphs and so on, if the file marks them.
    prompt: The question or task that the text answers.
    author: Whose text it is, if a column, a folder or a learning platform's file name tells.
    row: All the cells of a table's row. columns: Those that go beside its scores.
    short_id: The id without the file's ending and the folders that all the inputs share.
    file: The name of the file that it came from. path: That file, if it is on disk.
    """

    id: str
    text: str | None = None
    blocks: Sequence[Block] | None = None
    prompt: str | None = None
    author: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    row: dict[str, Any] | None = None
    short_id: str = ""
    file: str = ""
    path: Path | None = None
    trees: list[Tree] | None = None
    doc: bytes | None = None
    grid: Discourse | None = None

    @property
    def label(self) -> str:
        """What to call the text before people."""
        return self.author or self.short_id or self.id

    @property
    def is_numbered(self) -> bool:
        """Whether its id is only its place in its file, which a late row may shift."""
        return bool(self.file) and self.id.startswith(f"{self.file}:")

    @property
    def size(self) -> int:
        """About how many characters there are to read."""
        return (
            len(self.text or "")
            + len(self.doc or b"") // _DOC_BYTES_A_CHARACTER
            + len(self.trees or ()) * _CHARACTERS_A_TREE
        )


def within_limit(record: Record) -> Record:
    if len(record.text or "") <= MAX_CHARACTERS:
        return record
    fault = f"{record.id}: it is over the limit of {MAX_CHARACTERS:,} characters; split it"
    return replace(record, text=None, blocks=None, row=None, error=fault)


@dataclass(frozen=True)
class Columns:
    """Which columns of a table the user named."""

    text: str | None = None
    id: str | None = None
    prompt: str | None = None
    author: str | None = None

    @property
    def names(self) -> list[str]:
        return [name for name in vars(self).values() if name]
