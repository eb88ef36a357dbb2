"""The reader of each format, found by a file's ending."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..decoding import decode
from ..errors import CoherenceError
from ..pipeline import treebank
from ..syntax.treebank import read_documents
from . import documents, tables
from .conllu import coreference_trees
from .grids import grid_records
from .records import Columns, Record
from .sources import Source

Reader = Callable[[Source, Columns], Iterator[Record]]

_PLAIN = ".txt"
_TREES = re.compile(rb"(?:\xef\xbb\xbf)?\s*\((?:S1|TOP|ROOT|S|)\s*\([A-Z]")
# An essay in one of these would otherwise go missing from the results without a word.
_UNREADABLE = (".doc", ".pages", ".gdoc", ".wps")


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
    data = source.read()
    if _TREES.match(data):
        yield from _treebank(source, columns)
        return
    ending = source.ending if source.ending in documents.ENDINGS else _PLAIN
    document = documents.read_document(data, ending)
    yield source.record(text=document.text, blocks=document.blocks)


def _unreadable(source: Source, columns: Columns) -> Iterator[Record]:
    raise CoherenceError(f"{source.ending} files cannot be read; save it as .docx, .pdf or .txt")


_READERS: dict[str, Reader] = {
    **dict.fromkeys(_UNREADABLE, _unreadable),
    **dict.fromkeys(("", *documents.ENDINGS), _document),
    **dict.fromkeys(tables.ENDINGS, tables.table_records),
    **dict.fromkeys(treebank.SUFFIXES, _treebank),
    **dict.fromkeys((".egrid", ".grid"), grid_records),
    ".conllu": _conllu,
    ".spacy": _docbin,
}
ENDINGS = frozenset(_READERS)


def reader_for(ending: str) -> Reader:
    """A file with an unknown ending is tried as plain text. `.EGrid-1` is a grid, reordered."""
    return _READERS.get(ending.partition("-")[0], _document)
