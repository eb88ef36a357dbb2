"""The job that fine-tunes the reader on a user's labelled or rated texts."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .. import storage
from ..assessment.reader.model import bundled_reader, saved_reader
from ..decoding import decode
from ..errors import CoherenceError
from ..formats.inputs import read_paths
from ..formats.rated import RatedTable
from ..formats.records import Columns
from ..pipeline import state
from ..settings import configured
from ..training.any_model import needing_torch
from ..training.reader.settings import Settings
from ..training.reader.texts import Text, rated_text, text_of
from .running import Setup, scored_docs
from .training import Figures, checkpoints_of

# Where the lowest and the highest of a user's ratings fall on the reader's scale
RATED_RANGE = (0.25, 0.95)
_LEAST_TEXTS = 10
_AT_ONCE = 64


def _json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(decode(path.read_bytes()).split("\n"), 1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except ValueError as error:
            raise CoherenceError(f"{path}, line {number}: it is not JSON ({error})") from None


def _is_labelled(path: Path) -> bool:
    """Whether a file has its texts in sentences, with labels; any other holds plain ratings."""
    if not path.is_file() or path.suffix.lower() != ".jsonl":
        return False
    _, first = next(_json_lines(path), (0, None))
    return isinstance(first, dict) and "sentences" in first


def _labelled(path: Path) -> Iterator[tuple[str, Text]]:
    """Each text with its split."""
    for number, record in _json_lines(path):
        try:
            yield record.get("split", "train"), text_of(record)
        except KeyError as error:
            raise CoherenceError(f"{path}, line {number}: {error} is missing") from None
        except (IndexError, TypeError, ValueError, AttributeError) as error:
            raise CoherenceError(f"{path}, line {number}: bad labels ({error})") from None


def _rated(table: RatedTable, rating_column: str) -> Iterator[Text]:
    ratings, _ = table.keep_rated(rating_column)
    if len(set(ratings)) < 2:
        raise CoherenceError(f"the column {rating_column} needs at least two different ratings")
    scaled = np.interp(ratings, (min(ratings), max(ratings)), RATED_RANGE).tolist()
    for at in range(0, len(scaled), _AT_ONCE):
        docs = scored_docs(Setup(reader=None), table.records[at : at + _AT_ONCE])
        for doc, rating in zip(docs, scaled[at:], strict=False):
            if isinstance(doc, CoherenceError):
                raise doc
            if len(doc.spans[state.SENTENCES]):
                yield rated_text(state.writing_of(doc, state.discourse_of(doc)).passage, rating)


def train_reader(
    paths: Sequence[Path],
    output: Path,
    columns: Columns,
    rating_column: str,
    settings: Mapping[str, Any],
    start: Path | None = None,
) -> Figures:
    """start: A reader to go on from, in place of the bundled one."""
    chosen = configured(Settings, "the reader", settings)
    first = saved_reader(start) if start else bundled_reader()
    with needing_torch("the reader"):
        from ..training.reader.adapt import adapt

    labelled = [path for path in paths if _is_labelled(path)]
    found = [pair for path in labelled for pair in _labelled(path)]
    texts = [text for split, text in found if split == "train"]
    held_out = [text for split, text in found if split != "train"]
    if others := [path for path in paths if path not in labelled]:
        texts += _rated(RatedTable(read_paths(others, columns)), rating_column)
    if len(texts) < _LEAST_TEXTS:
        raise CoherenceError(
            f"a reader needs at least {_LEAST_TEXTS} texts to train on; there are {len(texts)}"
        )
    # A checkpoint is of use only to the same job.
    job = storage.fingerprint(repr((first.version, chosen, texts)).encode())
    reader, figures = adapt(first, texts, held_out, chosen, checkpoints_of(output) / f"{job}.pt")
    storage.write_folder(output, reader.files)
    shutil.rmtree(checkpoints_of(output), ignore_errors=True)
    return {"reader": reader.version, **figures}
