"""What the three components share: batching, error handling and saving."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import TypeVar

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from .. import storage
from ..batching import batches, isolating_failures
from .extensions import register_extensions

C = TypeVar("C", bound="Component")

_DISTRIBUTION = "spacy-coherence"
_TOKENS_AT_ONCE = 30_000


def note_requirement(nlp: Language) -> None:
    """For `spacy package`, which overlooks an editable install and rules out later releases."""
    requirements = nlp.meta.setdefault("requirements", [])
    if not any(name.replace("_", "-").startswith(_DISTRIBUTION) for name in requirements):
        requirements.append(f"{_DISTRIBUTION}>={metadata.version(_DISTRIBUTION)}")


class Component(Pipe):
    def __init__(self, name: str) -> None:
        self.name = name
        register_extensions()

    def annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError

    def to_files(self) -> storage.Files:
        """Every weight that the component's results depend on."""
        raise NotImplementedError

    def from_files(self, files: storage.Files) -> None:
        raise NotImplementedError

    def _annotated(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        try:
            self.annotate(docs)
        except KeyError as error:
            # spaCy would report it as a component that was never initialized.
            raise RuntimeError(f"{self.name} failed on this Doc: {error!r}") from error
        return docs

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated([doc])[0]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate lazily and in order. If a batch fails, only the Docs at fault are lost."""
        for batch in batches(stream, batch_size, len, _TOKENS_AT_ONCE):
            for doc, outcome in zip(batch, isolating_failures(self._annotated, batch), strict=True):
                if isinstance(outcome, Doc):
                    yield outcome
                else:
                    self.get_error_handler()(self.name, self, [doc], outcome)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        data: bytes = srsly.msgpack_dumps(self.to_files())
        return data

    def from_bytes(self: C, data: bytes, *, exclude: Iterable[str] = ()) -> C:
        with storage.loading(f"the bytes of {self.name}"):
            self.from_files(srsly.msgpack_loads(data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        storage.write_component(Path(path), self.to_files())

    def from_disk(self: C, path: str | Path, *, exclude: Iterable[str] = ()) -> C:
        with storage.loading(path):
            self.from_files(storage.read_component(Path(path)))
        return self
