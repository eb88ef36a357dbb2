"""What every reader of a document returns."""

from typing import NamedTuple

from ...syntax.blocks import Block


class Document(NamedTuple):
    """blocks: None for plain text, whose layout is worked out when it is scored."""

    text: str
    blocks: list[Block] | None
