"""Reviews written out: as one page or Word file, or as a file for each student."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from ..formats.outputs import naming_output, whole_file
from ..formats.records import Record
from ..report import files, html, word
from ..report.review import Review

PAGES = (".html", ".htm")
WORD = ".docx"


def write_file(path: Path, contents: bytes | str) -> None:
    data = contents.encode(errors="replace") if isinstance(contents, str) else contents
    with naming_output(path), whole_file(path) as scratch:
        scratch.write_bytes(data)


def write_report(path: Path, reviews: Sequence[Review]) -> None:
    is_word = path.suffix.lower() == WORD
    write_file(path, word.word_file(reviews) if is_word else html.class_page(reviews))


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


def write_handouts(
    folder: Path,
    records: Sequence[Record],
    reviews: Sequence[Review],
    ending: str,
    most_marks: int | None,
) -> list[Path]:
    """A file for each text that could be read. Only a student's own earlier one is replaced."""

    def is_taken(stem: str, owner: str) -> bool:
        path = folder / f"{stem}{ending}"
        return path.exists() and files.owner_of(path) != owner

    named = list(_names_and_owners(records))
    owners = [owner for _, owner in named]
    stems = files.file_stems([name for name, _ in named], owners, is_taken)
    with naming_output(folder):
        folder.mkdir(parents=True, exist_ok=True)
    written = []
    for review, stem, owner in zip(reviews, stems, owners, strict=True):
        if review.was_read:
            written.append(folder / f"{stem}{ending}")
            write_file(written[-1], files.student_file(review, ending, owner, most_marks))
    return written
