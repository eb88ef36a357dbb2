"""The texts and prompts that a Python program hands over, as records."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc

from ..errors import CoherenceError
from .records import Record, within_limit

Text = str | Record | Doc | None
Texts = str | Record | Doc | Iterable[Text] | Mapping[Any, Text]
Prompts = str | Iterable[str | None] | None


def _is_missing(cell: object) -> bool:
    """None, or what numpy and pandas put in an empty cell."""
    return cell is None or not isinstance(cell, str) and str(cell) in ("nan", "<NA>")


def _record(name: str, text: object) -> Record:
    if isinstance(text, Record):
        return text
    if isinstance(text, Doc):
        return Record(name, doc=text.to_bytes(exclude=["tensor"]))
    if isinstance(text, str):
        return within_limit(Record(name, str(text)))
    if _is_missing(text):
        return Record(name, "")
    remedy = "; `read` takes files" if isinstance(text, bytes | os.PathLike) else ""
    return Record(name, error=f"{name}: a text is a string, not {type(text).__name__}{remedy}")


def _unprompted(texts: Texts) -> Iterator[Record]:
    if isinstance(texts, bytes | os.PathLike):
        raise CoherenceError("texts are strings or records; for a file, give `read(file)`")
    if hasattr(texts, "columns") and not isinstance(texts, Record):
        raise CoherenceError('texts cannot be a whole table; give one column, as in table["text"]')
    if isinstance(texts, Mapping):
        return (_record(str(name), text) for name, text in texts.items())
    each = [texts] if isinstance(texts, str | Record | Doc) else texts
    return (_record(str(number), text) for number, text in enumerate(each))


def _prompted(record: Record, prompt: object) -> Record:
    return record if _is_missing(prompt) else replace(record, prompt=str(prompt))


def given_records(texts: Texts, prompts: Prompts = None) -> Iterator[Record]:
    """A text's id is its place from 0, or its key in a mapping.

    prompts: One for each text, or one for all that have none of their own.
    """
    records = _unprompted(texts)
    if prompts is None or isinstance(prompts, str):
        return (record if record.prompt else _prompted(record, prompts) for record in records)
    listed, each = list(records), list(prompts)
    if len(listed) != len(each):
        raise CoherenceError(f"there are {len(listed)} texts but {len(each)} prompts")
    return map(_prompted, listed, each)
