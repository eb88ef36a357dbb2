"""Reviews written out: as one page or Word file, or as a file for each student."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from ..errors import CoherenceError
from ..formats.outputs import check_output, naming_output, whole_file
from ..formats.records import Record
from ..formats.sources import Source
from ..report import files, html, word
from ..report.review import Review

log = logging.getLogger(__name__)

PAGES = (".html", ".htm")
_WORD = ".docx"
_ENDINGS = {"html": PAGES, "docx": (_WORD,), None: (*PAGES, _WORD)}


def write_file(path: Path, contents: bytes | str) -> None:
    data = contents.encode(errors="replace") if isinstance(contents, str) else contents
    with naming_output(path), whole_file(path) as scratch:
        scratch.write_bytes(data)


def _identity(record: Record) -> str:
    """Whose text it is, in a way that outlasts a revision and a move of the class's folder."""
    place = "/".join((record.path.resolve() if record.path else PurePath(record.file)).parts[-2:])
    if record.is_numbered:
        return f"{place}\n{record.author or record.text}"
    return place if record.id == record.file else f"{place}\n{record.id}\n{record.author}"


def _names_and_owners(records: Sequence[Record]) -> Iterator[tuple[str, str]]:
    identities = [_identity(record) for record in records]
    uses = Counter(identities)
    for record, identity in zip(records, identities, strict=True):
        owner = files.owner_digest(f"{identity}\n{record.text}" if uses[identity] > 1 else identity)
        is_nameless = record.is_numbered and not record.author
        yield f"{PurePath(record.file).stem} {owner}" if is_nameless else record.label, owner


@dataclass(frozen=True)
class Target:
    """One page or Word file, or a folder with a file for each student.

    format: "html" or "docx"; by default, what the ending says. most_marks: On a handout.
    with_scores: Whether handouts and Word files show the scores.
    """

    path: Path
    format: str | None
    most_marks: int | None
    with_scores: bool = True

    @property
    def is_folder(self) -> bool:
        return self.path.is_dir() or not (self.path.suffix or self.path.exists())

    def _is_feedback(self, record: Record) -> bool:
        if record.path is None or record.path.resolve().parent != self.path.resolve():
            return False
        return files.owner_of(record.path) is not None

    def inputs(self, records: Iterable[Record]) -> list[Record]:
        """The records, without an earlier run's handouts. A bad target is refused here."""
        if self.format not in _ENDINGS:
            raise CoherenceError(f'format must be "html" or "docx", not {self.format!r}')
        if not self.is_folder:
            listed = list(records)
            paths = {record.path for record in listed if record.path}
            check_output(self.path, list(map(Source.on_disk, paths)), _ENDINGS[self.format])
            return listed
        with naming_output(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
        return [record for record in records if not self._is_feedback(record)]

    def _write_each(self, records: Sequence[Record], reviews: Sequence[Review]) -> None:
        """A file for each text that could be read. Only a student's own earlier one is replaced."""
        ending = _ENDINGS[self.format][0]

        def is_taken(stem: str, owner: str) -> bool:
            path = self.path / f"{stem}{ending}"
            return path.exists() and files.owner_of(path) != owner

        named = list(_names_and_owners(records))
        owners = [owner for _, owner in named]
        stems = files.file_stems([name for name, _ in named], owners, is_taken)
        for review, stem, owner in zip(reviews, stems, owners, strict=True):
            path = self.path / f"{stem}{ending}"
            if files.was_edited(path):
                log.warning("%s has been edited, so it is kept; move it to get a new one", path)
            elif review.was_read:
                settings = self.most_marks, self.with_scores
                write_file(path, files.student_file(review, ending, owner, *settings))

    def write(self, records: Sequence[Record], reviews: Sequence[Review]) -> None:
        if self.is_folder:
            self._write_each(records, reviews)
        elif self.path.suffix.lower() == _WORD:
            write_file(self.path, word.word_file(reviews, with_scores=self.with_scores))
        else:
            write_file(self.path, html.class_page(reviews))
