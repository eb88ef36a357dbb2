"""The reader of each format, found by a file's ending."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any
from zipfile import BadZipFile

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..decoding import decode
from ..errors import CoherenceError
from ..pipeline import treebank
from ..syntax.treebank import read_documents
from . import documents, tables
from .conllu import coreference_trees
from .grids import grid_records
from .records import MAX_CHARACTERS, Columns, Record
from .sniffing import ending_by_signature, ending_by_text
from .sources import Source, ending_of

Reader = Callable[[Source, Columns], Iterator[Record]]

ZIP = ".zip"
_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_PLAIN_TEXT = (".txt", ".md", ".markdown")
_MOST_TEXT_BYTES = 4 * MAX_CHARACTERS
# Excel saves tab-separated tables as .txt.
_UNTELLING = ("", ".txt", ".text")
# Students who are asked for one of these may rename their file instead of converting it.
_RENAMED = (".doc", ".docx", ".docm", ".odt", ".rtf", ".pdf")
# An essay in one of these would otherwise go missing from the results without a word.
_UNREADABLE = (
    ".doc",
    ".pages",
    ".gdoc",
    ".wps",
    ".wpd",
    ".docm",
    ".gsheet",
    ".numbers",
    ".7z",
    ".rar",
)


def _numbered(records: list[Record]) -> Iterator[Record]:
    """Several documents of one file are told apart by their number."""
    if not records:
        raise CoherenceError("it holds no documents")
    for number, record in enumerate(records, 1):
        yield record if len(records) == 1 else replace(record, id=f"{record.id}:{number}")


def _treebank(source: Source, columns: Columns) -> Iterator[Record]:
    found = read_documents(decode(source.read()))
    return _numbered([source.record(trees=trees) for trees in found])


def _conllu(source: Source, columns: Columns) -> Iterator[Record]:
    found = coreference_trees(decode(source.read()))
    return _numbered([source.record(trees=trees) for trees in found])


def _docbin(source: Source, columns: Columns) -> Iterator[Record]:
    docs = DocBin(store_user_data=True).from_bytes(source.read()).get_docs(Vocab())
    return _numbered([source.record(doc=doc.to_bytes()) for doc in docs])


def _document(source: Source, columns: Columns) -> Iterator[Record]:
    data = source.read(_MOST_TEXT_BYTES) if source.ending in _PLAIN_TEXT else source.read()
    document = documents.read_document(data, source.ending, source.name)
    yield source.record(text=document.text, blocks=document.blocks)


def _unreadable(source: Source, columns: Columns) -> Iterator[Record]:
    raise CoherenceError(f"{source.ending} files cannot be read; save it as .docx, .pdf or .txt")


_READERS: dict[str, Reader] = {
    **dict.fromkeys(_UNREADABLE, _unreadable),
    **dict.fromkeys(documents.ENDINGS, _document),
    **dict.fromkeys(tables.ENDINGS, tables.table_records),
    **dict.fromkeys(treebank.SUFFIXES, _treebank),
    **dict.fromkeys((".egrid", ".grid"), grid_records),
    ".conllu": _conllu,
    ".spacy": _docbin,
}


def is_known(source: Source) -> bool:
    """Whether a file in a folder is one to read."""
    return source.ending in (*_READERS, ZIP) or _is_packed_table(source)


def _inner_ending(source: Source) -> str:
    return ending_of(source.name[: -len(source.ending)])


def _is_packed_table(source: Source) -> bool:
    return source.ending in _UNPACKERS and _inner_ending(source) in tables.STREAMED


@contextmanager
def _unpacked(source: Source) -> Iterator[IO[bytes]]:
    with source.open() as file, _UNPACKERS[source.ending](file) as unpacked:
        yield unpacked


def identified(source: Source, columns: Columns) -> Source:
    """The file with the ending of its true format.

    Its contents are asked only where the name says little, or is often given to other formats.
    """
    if _is_packed_table(source):
        return replace(source, open=partial(_unpacked, source), ending=_inner_ending(source))
    if source.ending.startswith(".egrid-"):  # A grid with its sentences in another order
        return replace(source, ending=".egrid")
    if source.ending in _RENAMED:
        with suppress(BadZipFile):  # Its own reader says that it is damaged.
            if (ending := ending_by_signature(source)) in documents.ENDINGS:
                return replace(source, ending=ending)
        return source
    if source.ending == ".xls":  # Web sites give this ending to CSV and HTML tables too.
        ending = ending_by_signature(source) or (".xls" if source.is_markup() else ".csv")
        return replace(source, ending=ending)
    if source.ending in _UNTELLING or not is_known(source):
        return replace(
            source, ending=ending_by_signature(source) or ending_by_text(source, columns)
        )
    return source


def records_in(source: Source, columns: Columns) -> Iterator[Record]:
    """source: A file that has been `identified`, and is not a zip."""
    return _READERS[source.ending](source, columns)
