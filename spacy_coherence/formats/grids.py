"""Entity grids as the Brown Coherence Toolkit writes them."""

import logging
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from ..decoding import decode
from ..entities.discourse import Discourse
from ..entities.grid import N_FEATURES, EntityGrid, read_features, read_grid
from ..errors import CoherenceError
from .records import Columns, Record
from .sources import Source

log = logging.getLogger(__name__)


@cache
def _has_features(folder: Path) -> bool:
    return any(folder.glob("*.Feats"))


def _features(path: Path, grid: EntityGrid) -> np.ndarray | None:
    """Those in the .Feats file beside a grid."""
    file = path.with_suffix(".Feats")
    if file.exists():
        try:
            return read_features(decode(file.read_bytes()), grid)
        except CoherenceError as error:
            raise CoherenceError(f"{file.name}: {error}") from None
    if _has_features(path.parent):
        log.warning("%s is missing; its entities' features are taken as zero", file)
        return np.zeros((len(grid.entities), N_FEATURES), int)
    return None


def grid_records(source: Source, columns: Columns) -> Iterator[Record]:
    grid = read_grid(decode(source.read()))
    features = _features(source.path, grid) if source.path else None
    yield source.record(grid=Discourse(grid, source.name, features=features))
