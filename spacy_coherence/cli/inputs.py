"""Files, folders and standard input, as records."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..decoding import decode
from ..entities.discourse import Discourse
from ..entities.grid import N_FEATURES, read_features, read_grid
from ..errors import CoherenceError
from ..pipeline import treebank
from ..syntax.encoder import bundled_encoder
from ..syntax.treebank import read_documents
from ..syntax.trees import Tree
from ..tasks.coreference import read_conllu, with_gold_chains
from .documents import docx_text, pdf_text
from .records import Columns, Record
from .tables import ColumnError, table_records

MAX_CHARACTERS = 5_000_000
STDIN = Path("-")

_TEXT = ("", ".txt", ".text", ".md", ".markdown")
_TABLES = (
    ".csv",
    ".tsv",
    ".jsonl",
    ".ndjson",
    ".json",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".parquet",
)
_DOCUMENTS = {".docx": docx_text, ".pdf": pdf_text}
# An essay in one of these would otherwise go missing from the results without a word.
_UNREADABLE = (".doc", ".rtf", ".odt", ".pages", ".gdoc", ".wps", ".html", ".htm")
_KNOWN = (
    *_TEXT,
    *_TABLES,
    *_DOCUMENTS,
    *_UNREADABLE,
    *treebank.SUFFIXES,
    ".egrid",
    ".grid",
    ".conllu",
    ".spacy",
)
_COMPANIONS = re.compile(r"\.(feats|perm-\d+|egrid-\d+)")
_TREES = re.compile(r"\s*\((?:S1|TOP|ROOT|S|)\s*\([A-Z]")


def _files_in(folder: Path) -> list[Path]:
    visible = [
        path
        for path in sorted(folder.rglob("*"))
        if not path.is_dir()
        and not any(
            part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts
        )
    ]
    files = [path for path in visible if path.suffix.lower() in _KNOWN]
    others = {path.suffix.lower() for path in visible}.difference(_KNOWN)
    if passed := sorted(suffix for suffix in others if not _COMPANIONS.fullmatch(suffix)):
        print(f"{folder}: passing over files that end in {', '.join(passed[:10])}", file=sys.stderr)
    if not files:
        raise CoherenceError(
            f"{folder} holds no files to read; add .txt, .md, .docx, .pdf, .csv, .xlsx or "
            ".jsonl files"
        )
    return files


def list_files(paths: Sequence[Path]) -> list[Path]:
    """The files named, and those in the folders named, in order."""
    return [
        file
        for path in paths
        for file in (_files_in(path) if path != STDIN and path.is_dir() else [path])
    ]


@cache
def _has_features(folder: Path) -> bool:
    return any(folder.glob("*.Feats"))


def _grid(path: Path) -> Discourse:
    grid, features = read_grid(decode(path.read_bytes())), path.with_suffix(".Feats")
    try:
        rows = read_features(decode(features.read_bytes()), grid) if features.exists() else None
    except CoherenceError as error:
        raise CoherenceError(f"{features.name}: {error}") from None
    if rows is None and _has_features(path.parent):
        print(f"{features} is missing; its entities' features are taken as zero", file=sys.stderr)
        rows = np.zeros((len(grid.entities), N_FEATURES), int)
    return Discourse(grid, str(path), features=rows)


def _coreference_trees(path: Path) -> Iterator[list[Tree]]:
    """Each document's words, parsed, with its chains marked on the trees as a treebank has them."""
    for text in re.split(r"(?m)^# newdoc\b.*", decode(path.read_bytes())):
        discourse = with_gold_chains(read_conllu(text), bundled_encoder())
        for sentence, chains in zip(discourse.sentences, discourse.chains or (), strict=True):
            for mention, chain in zip(sentence.mentions, chains, strict=True):
                mention.node.chain = chain
        if len(discourse):
            yield [sentence.tree for sentence in discourse.sentences]


def _numbered(records: list[Record]) -> list[Record]:
    """Several documents of one file are told apart by their number."""
    if not records:
        raise CoherenceError("it holds no documents")
    return (
        records
        if len(records) == 1
        else [replace(r, id=f"{r.id}:{k}") for k, r in enumerate(records, 1)]
    )


def _read(path: Path, columns: Columns) -> Iterator[Record]:
    suffix, name = path.suffix.lower(), "stdin" if path == STDIN else str(path)
    if suffix in _TABLES:
        yield from table_records(path, columns)
    elif suffix in _DOCUMENTS:
        yield Record(name, path, text=_DOCUMENTS[suffix](path))
    elif suffix in _UNREADABLE:
        raise CoherenceError(f"{suffix} files cannot be read; save it as .docx, .pdf or .txt")
    elif suffix.startswith((".egrid", ".grid")):
        yield Record(name, path, grid=_grid(path))
    elif suffix == ".conllu":
        yield from _numbered(
            [Record(name, path, trees=trees) for trees in _coreference_trees(path)]
        )
    elif suffix == ".spacy":
        docs = DocBin(store_user_data=True).from_disk(path).get_docs(Vocab())
        yield from _numbered([Record(name, path, doc=doc.to_bytes()) for doc in docs])
    else:
        text = decode(sys.stdin.buffer.read() if path == STDIN else path.read_bytes())
        if suffix in treebank.SUFFIXES or _TREES.match(text):
            yield from _numbered(
                [Record(name, path, trees=trees) for trees in read_documents(text)]
            )
        else:
            yield Record(name, path, text=text)


def read_records(files: Sequence[Path], columns: Columns) -> Iterator[Record]:
    """Every document in the files. What cannot be read becomes a record with an error."""
    for path in files:
        try:
            for record in _read(path, columns):
                if len(record.text or "") > MAX_CHARACTERS:
                    fault = (
                        f"{record.id}: it is over the limit of {MAX_CHARACTERS:,} characters; "
                        "split it"
                    )
                    record = replace(record, text=None, error=fault)
                yield record
        except ColumnError as error:
            if len(files) == 1:
                raise
            yield Record(str(path), path, error=str(error))
        except (CoherenceError, OSError) as error:
            yield Record(
                str(path), path, error=f"{path}: {getattr(error, 'strerror', None) or error}"
            )
        except Exception as error:  # Each format's library has its own errors for a damaged file.
            cause = (
                f"it is damaged, locked, or not really a {path.suffix} file ({error}); save it "
                "again"
            )
            yield Record(str(path), path, error=f"{path}: {cause}")
