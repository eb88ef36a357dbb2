"""How much the app takes. Each limit is well above what a class brings."""

from typing import Annotated

from pydantic import StringConstraints

MEGABYTE = 1_000_000
FILE_BYTES = 100 * MEGABYTE
REQUEST_BYTES = 3 * MEGABYTE
TEXT_CHARACTERS = 200_000
PROMPT_CHARACTERS = 20_000
NOTE_CHARACTERS = 2_000
NAME_CHARACTERS = 200
CLASS_TEXTS = 2_000

Text = Annotated[str, StringConstraints(max_length=TEXT_CHARACTERS)]
Prompt = Annotated[str, StringConstraints(strip_whitespace=True, max_length=PROMPT_CHARACTERS)]
Note = Annotated[str, StringConstraints(strip_whitespace=True, max_length=NOTE_CHARACTERS)]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=NAME_CHARACTERS)
]
