"""Runs a saved reader."""

import itertools
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ... import storage
from ...errors import CoherenceError
from ...runtime import default_threads, open_session
from .calibration import Calibration, Verdict, calibrated
from .features import FeatureMaker
from .outputs import Logits
from .passage import Opening, Passage, Vocabulary, Window, pooling

BUILTIN = "builtin"
ENCODER, HEADS = "encoder.onnx", "heads.onnx"
# The heads see so many sentences at once, which keeps a novel's time linear in its length.
SECTION_SENTENCES = 48
_SECTION_PIECES = 3000
# A later section begins by reading again the end of the one before.
_LEAD_IN = 2


class _Section(NamedTuple):
    """Sentences `first` to `end` of a passage, of which those from `start` are judged."""

    first: int
    start: int
    end: int
    pieces: Sequence[list[int]]
    openings: Sequence[Opening]


def _sections(pieces: Sequence[list[int]], openings: Sequence[Opening]) -> Iterator[_Section]:
    n = len(pieces)
    count = max(n / SECTION_SENTENCES, sum(map(len, pieces)) / _SECTION_PIECES)
    cuts = np.linspace(0, n, min(n, math.ceil(count)) + 1).round().astype(int).tolist()
    for start, end in itertools.pairwise(cuts):
        first = max(0, start - _LEAD_IN)
        own_openings = [max(openings[first], Opening.PARAGRAPH), *openings[first + 1 : end]]
        yield _Section(first, start, end, pieces[first:end], own_openings)


def _pooled(windows: Sequence[Window], states: np.ndarray) -> np.ndarray:
    pieces, sizes = pooling(windows)
    means = np.add.reduceat(states[pieces], sizes.cumsum() - sizes) / sizes[:, None]
    return np.asarray(means.reshape(3, -1, states.shape[1]), np.float32)


def _joined(sections: Sequence[_Section], parts: Sequence[Logits]) -> Logits[np.ndarray]:
    """One text's logits. `others` becomes the index of the likeliest sentence."""
    sizes = [section.end - section.start for section in sections]
    pointed = [
        part._replace(others=section.first + part.others.argmax(1))
        for section, part in zip(sections, parts, strict=True)
    ]

    def rows(name: str) -> np.ndarray:
        own = zip(pointed, sizes, strict=True)
        return np.concatenate([getattr(part, name)[-size:] for part, size in own])

    return Logits(
        np.average([part.coherence for part in parts], weights=sizes),
        np.average([part.language for part in parts], weights=sizes),
        parts[-1].cut_off,
        *map(rows, ("faulty", "kinds", "others", "main", "close")),
    )


class Reader:
    """Safe to share between threads, and to fork or pickle."""

    def __init__(self, files: storage.Files) -> None:
        meta, self._arrays = storage.unpack(files)
        if meta.get("kind") != "reader":
            raise CoherenceError("it is not a reader; make one with `spacy-coherence train reader`")
        if meta["checksum"] != storage.fingerprint(files[ENCODER], files[HEADS]):
            raise CoherenceError("its reader is damaged: the files do not match their checksum")
        self.files, self.calibration = files, Calibration(**meta["calibration"])
        self.version = storage.fingerprint(repr(meta).encode())
        self._encoder, self._heads = open_session(files[ENCODER]), open_session(files[HEADS])

    def __reduce__(self) -> tuple[Any, ...]:
        return reader_from_files, (self.files,)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        pieces = self._arrays["pieces"].tobytes().decode().split("\n")
        return Vocabulary(pieces, self._arrays["rarity"])

    @cached_property
    def _features(self) -> FeatureMaker:
        return FeatureMaker(self.vocabulary)

    def with_calibration(self, calibration: Calibration) -> "Reader":
        meta, arrays = storage.unpack(self.files)
        meta["calibration"] = calibration._asdict()
        return Reader(self.files | storage.pack(meta, arrays))

    def _states(self, ids: np.ndarray) -> np.ndarray:
        return self._encoder.run(None, {"ids": ids.astype(np.int64)})[0]

    def logits(
        self, passages: Sequence[Passage], threads: int | None = None
    ) -> list[Logits[np.ndarray]]:
        """Each window is run alone, so that no result depends on the other passages."""
        if not passages:
            return []
        split = [
            list(_sections(list(map(self.vocabulary.split, sentences)), openings))
            for sentences, openings in passages
        ]
        sections = [section for own in split for section in own]
        parts = iter(list(self._read(sections, threads or default_threads())))
        return [_joined(own, [next(parts) for _ in own]) for own in split]

    def _read(self, sections: Sequence[_Section], threads: int) -> Iterator[Logits[np.ndarray]]:
        windows = [self.vocabulary.windows(s.pieces, s.openings) for s in sections]
        ids = [window.ids for own in windows for window in own]
        self._encoder.load()
        with ThreadPoolExecutor(threads) as pool:
            states = (pool.map if threads > 1 else map)(self._states, ids)
            for section, own in zip(sections, windows, strict=True):
                features = self._features(section.pieces, section.openings)
                inputs = {
                    "pooled": _pooled(own, np.concatenate([next(states) for _ in own])),
                    "features": features.sentences,
                    "pairs": features.pairs,
                }
                yield Logits(*self._heads.run(Logits._fields, inputs))

    def __call__(self, passages: Sequence[Passage], threads: int | None = None) -> list[Verdict]:
        return [calibrated(each, self.calibration) for each in self.logits(passages, threads)]


def saved_reader(folder: Path) -> Reader:
    with storage.loading(folder):
        return Reader(storage.read_folder(folder))


@cache
def bundled_reader() -> Reader:
    return saved_reader(storage.BUNDLED / "reader")


def reader_from_files(files: storage.Files) -> Reader:
    """Saved copies of the bundled reader all share its memory."""
    return bundled_reader() if files == bundled_reader().files else Reader(files)


def load_reader(source: str | None) -> Reader | None:
    """source: "builtin", a folder made by `train reader`, or None."""
    if source is None:
        return None
    return bundled_reader() if source == BUILTIN else saved_reader(Path(source))
