"""What a table's cells hold, and what its columns are commonly called."""

import re
from collections.abc import Iterable, Sequence
from textwrap import shorten
from typing import Any, NamedTuple

from ...errors import CoherenceError

# With this many words a cell is a text even if it has no stop, as a beginner's may not.
_WORDS_OF_A_TEXT = 15
_WORDS_OF_A_SENTENCE = 4
_LONGEST_SHOWN = 60
_SENTENCE_END = re.compile(r"[^\W\d_]{2}[.!][\"'”’)]*\s*$|[^\W\d_]{3}[.!?][\"'”’)]*\s+\S+\s+\S")


class Fault(NamedTuple):
    """Stands in for a row that cannot be read."""

    cause: str


# A row's number as its file counts them, with its cells in order or by column.
Line = tuple[int, Sequence[Any] | Fault]
Row = tuple[int, dict[str, Any] | Fault]


class ColumnError(CoherenceError):
    """The user must say which column is meant. columns: All that there are to choose from."""

    def __init__(self, message: str, columns: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.columns = list(columns)


def folded(name: str) -> str:
    """A column's name without its letter case, spacing and punctuation."""
    return "".join(filter(str.isalnum, name.casefold())) or name


def _names(listed: str) -> tuple[str, ...]:
    return tuple(map(folded, listed.split(",")))


TEXT_NAMES = _names(
    "text, essay, full text, essay text, content, body, response, answer, summary, story, "
    "submission, completion, output"
)
PROMPT_NAMES = _names("prompt, instruction, instructions, system, topic, title")
# These may hold the task, or the work itself.
TASK_NAMES = _names("question, task, assignment, input")
FULL_NAMES = _names(
    "name, full name, student name, student's name, student, pupil name, pupil, learner, author, "
    "your name, what is your name"
)
FIRST_NAMES = _names("first name, given name, forename, first")
LAST_NAMES = _names("last name, family name, surname, last")
ACCOUNT_NAMES = _names("email address, email, username")
FAMILIAR_NAMES = frozenset(
    TEXT_NAMES
    + PROMPT_NAMES
    + TASK_NAMES
    + FULL_NAMES
    + FIRST_NAMES
    + LAST_NAMES
    + ACCOUNT_NAMES
    + _names("id, student id, timestamp, date, class, group, rating, score, grade, comments, notes")
)


def is_blank(cell: Any) -> bool:
    return cell is None or isinstance(cell, str) and not cell.strip()


def is_long(cell: Any) -> bool:
    return isinstance(cell, str) and len(cell.split(None, _WORDS_OF_A_TEXT)) >= _WORDS_OF_A_TEXT


def is_text(cell: Any) -> bool:
    """Whether a cell holds writing. A label does not, and nor does one short question."""
    if is_long(cell):
        return True
    if not isinstance(cell, str) or len(cell.split()) < _WORDS_OF_A_SENTENCE:
        return False
    return bool(_SENTENCE_END.search(cell))


def find_column(wanted: str, names: Iterable[str], option: str) -> str:
    """The column of that name, if need be in another letter case or spacing.

    A name that is a whole question, as a form's is, may be given by its first words.
    """
    names = list(names)
    matches = (
        [name for name in names if name == wanted]
        or [name for name in names if folded(name) == folded(wanted)]
        or [name for name in names if is_text(name) and folded(name).startswith(folded(wanted))]
    )
    if len(matches) != 1:
        raise ColumnError(f"{option} {wanted!r} is not one of the columns: {listed(names)}", names)
    return matches[0]


def listed(names: Iterable[str], between: str = ", ") -> str:
    """Columns' names for a message, the long ones by their first words."""
    return between.join(shorten(name, _LONGEST_SHOWN, placeholder="...") for name in names)
