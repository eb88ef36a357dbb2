"""The bundled encoder: one int8 ONNX pass per sentence gives its tree and its encoding."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from .. import storage
from ..errors import CoherenceError
from ..runtime import default_threads, open_session
from .chart import ChartDecoder
from .encoding import ORDER_SIZE, Encoding
from .pieces import Pieces, PieceSplitter, cut_points
from .trees import Bracket, Tree, build_tree

_PIECES_PER_RUN = 256
_SENTENCES_AT_ONCE = 512


class Tap(NamedTuple):
    """Asks an encoder for word states: some of its graph's inner values, each projected.

    encoder: The version whose graph has those values.
    outputs: A serialized ONNX model that holds nothing but them, as its graph's outputs. Protobuf
        merges messages that lie end to end, so the saved encoder serves as it is.
    """

    encoder: str
    outputs: bytes
    means: np.ndarray
    axes: np.ndarray

    def states(self, values: Sequence[np.ndarray], pieces: np.ndarray) -> np.ndarray:
        layers = zip(values, self.means, self.axes, strict=True)
        projected = [(value[pieces] - mean) @ axes for value, mean, axes in layers]
        return np.concatenate(projected, 1, dtype=np.float16)


class _Part(NamedTuple):
    """The output for a sentence, or for one stretch of a very long one."""

    tags: list[str]
    brackets: list[Bracket]
    vector: np.ndarray
    marks: np.ndarray
    states: np.ndarray | None


class Encoder:
    """Parses and encodes sentences. Safe to share between threads, and to fork or pickle."""

    def __init__(self, files: storage.Files) -> None:
        self.files = files
        self._session = cache(lambda outputs: open_session(files["encoder.onnx"], outputs))
        meta, arrays = storage.unpack(files)
        self.version: str = meta["version"]
        self._markers = tuple(meta["markers"])
        self._decode = ChartDecoder(meta["tags"], meta["labels"], **arrays)
        if self.version != storage.fingerprint(files["encoder.onnx"], files["tokenizer.json"]):
            raise CoherenceError("its encoder is damaged: the files do not match their checksum")

    def __reduce__(self) -> tuple[Any, ...]:
        return load_encoder, (self.files,)

    @cached_property
    def _split(self) -> PieceSplitter:
        from tokenizers import Tokenizer

        return PieceSplitter(
            Tokenizer.from_str(self.files["tokenizer.json"].decode()), self._markers
        )

    def _run(self, session: Any, tap: Tap | None, batch: Sequence[Pieces]) -> list[_Part]:
        """The sentences, sorted by length, lie end to end, so that no padding can affect them."""
        lengths = np.array([len(pieces.ids) for pieces in batch])
        starts, (sizes, counts) = lengths.cumsum() - lengths, np.unique(lengths, return_counts=True)
        after = np.array(
            [
                start + f
                for start, pieces in zip(starts.tolist(), batch, strict=True)
                for f in pieces.fences
            ]
        )
        inputs = {
            "ids": [piece for pieces in batch for piece in pieces.ids],
            "shapes": [shape for pieces in batch for shape in pieces.shapes],
            "positions": np.arange(lengths.sum()) - starts.repeat(lengths),
            "starts": starts,
            "sides": np.stack([after - 1, after], 1),
            "group_sizes": sizes * counts,
            "group_shapes": np.stack([counts, sizes, np.full(len(sizes), -1)], 1),
        }
        chart, marks, vectors, *tapped = session.run(
            None, {name: np.asarray(values, np.int64) for name, values in inputs.items()}
        )
        parts, at = [], 0
        for pieces, vector in zip(batch, vectors, strict=True):
            end = at + len(pieces.fences)
            states = tap.states(tapped, after[at : end - 1]) if tap else None
            parts.append(_Part(*self._decode(chart[at:end]), vector, marks[at : end - 1], states))
            at = end
        return parts

    def _parts(
        self, stretches: Sequence[Sequence[str]], threads: int, tap: Tap | None
    ) -> list[_Part]:
        pieces = [self._split(words) for words in stretches]
        order = np.argsort([len(each.ids) for each in pieces], kind="stable")
        ends = np.cumsum([len(pieces[k].ids) for k in order])
        runs = threads * math.ceil(ends[-1] / threads / _PIECES_PER_RUN)
        groups = np.split(order, np.flatnonzero(np.diff((ends - 1) * runs // ends[-1])) + 1)
        batches = [[pieces[k] for k in group] for group in groups]
        run = partial(self._run, self._session(tap.outputs if tap else b"").load(), tap)
        if threads > 1 and len(groups) > 1:
            with ThreadPoolExecutor(threads) as pool:
                results = list(pool.map(run, batches))
        else:
            results = list(map(run, batches))
        found = {
            k: p
            for g, parts in zip(groups, results, strict=True)
            for k, p in zip(g, parts, strict=True)
        }
        return [found[k] for k in range(len(pieces))]

    def __call__(
        self, sentences: Sequence[Sequence[str]], threads: int | None = None, tap: Tap | None = None
    ) -> Iterator[tuple[Tree, Encoding]]:
        """Each sentence's tree and encoding, which do not depend on the other sentences."""
        if tap and tap.encoder != self.version:
            tap = None
        for at in range(0, len(sentences), _SENTENCES_AT_ONCE):
            batch = sentences[at : at + _SENTENCES_AT_ONCE]
            cuts = [cut_points(words) for words in batch]
            stretches = [
                words[a:b]
                for words, points in zip(batch, cuts, strict=True)
                for a, b in zip(points, points[1:], strict=False)
            ]
            parts = iter(self._parts(stretches, threads or default_threads(), tap))
            for words, points in zip(batch, cuts, strict=True):
                yield _assemble(words, points, [next(parts) for _ in points[1:]])


def _assemble(words: Sequence[str], cuts: list[int], parts: list[_Part]) -> tuple[Tree, Encoding]:
    tags, brackets, vector, marks, states = parts[0]
    if len(parts) > 1:
        tags = [tag for part in parts for tag in part.tags]
        brackets = [
            (start + cut, end + cut, labels)
            for cut, part in zip(cuts, parts, strict=False)
            for start, end, labels in part.brackets
        ]
        vector = np.mean([part.vector for part in parts], 0)
        marks = np.concatenate([part.marks for part in parts])
        if states is not None:
            states = np.concatenate([part.states for part in parts if part.states is not None])
    vector[ORDER_SIZE:] /= np.linalg.norm(vector[ORDER_SIZE:])
    return build_tree(words, tags, brackets), Encoding(
        vector.astype("<f2"), marks.astype("<f2"), states
    )


@cache
def bundled_encoder() -> Encoder:
    folder = storage.BUNDLED / "neural" / "encoder"
    with storage.loading(folder):
        return Encoder(storage.read_folder(folder))


def load_encoder(files: storage.Files) -> Encoder:
    """Saved copies of the bundled encoder all share its memory."""
    return bundled_encoder() if files == bundled_encoder().files else Encoder(files)
