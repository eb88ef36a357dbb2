"""The `text`, `parse`, `grid` and `docbin` commands."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import DocBin

from ..batch.running import Setup, blank_pipeline, discourses
from ..batch.workers import Workers, run
from ..entities.discourse import Discourse
from ..formats.docs import record_doc
from ..formats.inputs import list_sources, read_paths, read_records
from ..formats.outputs import check_output, whole_file
from ..formats.records import Columns, Record
from ..pipeline import state
from ..report.terminal import printable
from ..syntax.sentences import find_sentences
from ..syntax.treebank import write_documents
from . import options

View = Callable[[Discourse], str]


def _viewed(view: View, setup: Setup, records: Sequence[Record]) -> list[tuple[str, str]]:
    return [(discourse.name, view(discourse)) for discourse in discourses(setup, records)]


def _sentences(setup: Setup, records: Sequence[Record]) -> list[tuple[str, str]]:
    """Sentences are found without the parser, unless trees have settled them already."""
    found = []
    for record in records:
        doc = record_doc(blank_pipeline(), record)
        blocks = state.given_blocks(doc)
        sentences = (
            state.parsed_sentences(doc) if state.stored(doc) else find_sentences(doc, blocks)
        )
        found.append((record.id, "\n".join(" ".join(sentence.words) for sentence in sentences)))
    return found


def _print(
    work: Callable[[Setup, Sequence[Record]], list[tuple[str, str]]],
    paths: options.Paths,
    columns: Columns,
    setup: Setup,
    jobs: int | None,
    named: bool = True,
) -> None:
    """A blank line parts documents, and each of several has its name above it."""
    results = run(work, setup, read_paths(paths, columns), Workers(jobs))
    first = list(islice(results, 2))
    for k, (name, body) in enumerate(chain(first, results)):
        lines = [""] * (k > 0) + [name] * (named and len(first) > 1) + body.splitlines()
        for line in lines:
            print(printable(line))


def _trees(discourse: Discourse) -> str:
    return write_documents([[sentence.tree for sentence in discourse.sentences]])


def _grid(discourse: Discourse) -> str:
    return str(discourse.grid)


def text(
    paths: options.Paths,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    jobs: options.Jobs = None,
) -> None:
    """Print the sentences that are scored, one a line."""
    _print(_sentences, paths, Columns(text_column, id_column), Setup(), jobs)


def parse(
    paths: options.Paths,
    text_column: options.TextColumn = None,
    parser: options.Parser = "builtin",
    jobs: options.Jobs = None,
) -> None:
    """Print Penn Treebank trees, one a line, with a blank line between documents."""
    _print(partial(_viewed, _trees), paths, Columns(text_column), Setup(parser), jobs, named=False)


def grid(
    paths: options.Paths,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
) -> None:
    """Print entity grids: a line for each entity, a column for each sentence."""
    _print(
        partial(_viewed, _grid),
        paths,
        Columns(text_column, id_column),
        Setup(parser, coreference),
        jobs,
    )


def docbin(
    paths: options.Paths,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")],
    text_column: options.TextColumn = None,
) -> None:
    """Save texts or trees as a DocBin, which `spacy evaluate` and `spacy apply` read."""
    files = list_sources(paths)
    check_output(output, files, [".spacy"])
    docs = (
        record_doc(blank_pipeline(), record) for record in read_records(files, Columns(text_column))
    )
    with whole_file(output) as scratch:
        DocBin(store_user_data=True, docs=docs).to_disk(scratch)
