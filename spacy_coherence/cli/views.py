"""The `text`, `parse` and `grid` commands."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, islice

from ..entities.discourse import Discourse
from ..report.terminal import printable
from ..syntax.treebank import write_documents
from . import options
from .inputs import list_files, read_records
from .records import Columns, Record
from .running import Setup, discourses, run

View = Callable[[Discourse], str]


def _viewed(view: View, setup: Setup, records: Sequence[Record]) -> list[tuple[str, str]]:
    return [(discourse.name, view(discourse)) for discourse in discourses(setup, records)]


def _print(
    view: View, paths: options.Paths, columns: Columns, setup: Setup, jobs: int, named: bool = True
) -> None:
    """A blank line parts documents, and each of several has its name above it."""
    results = run(partial(_viewed, view), setup, read_records(list_files(paths), columns), jobs)
    first = list(islice(results, 2))
    for k, (name, body) in enumerate(chain(first, results)):
        lines = [""] * (k > 0) + [name] * (named and len(first) > 1) + body.splitlines()
        for line in lines:
            print(printable(line))


def _sentences(discourse: Discourse) -> str:
    return "\n".join(" ".join(sentence.words) for sentence in discourse.sentences)


def _trees(discourse: Discourse) -> str:
    return write_documents([[sentence.tree for sentence in discourse.sentences]])


def _grid(discourse: Discourse) -> str:
    return str(discourse.grid)


def text(
    paths: options.Paths,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    jobs: options.Jobs = 1,
) -> None:
    """Print the sentences that are scored, one a line."""
    _print(_sentences, paths, Columns(text_column, id_column), Setup(), jobs)


def parse(
    paths: options.Paths,
    text_column: options.TextColumn = None,
    parser: options.Parser = "builtin",
    jobs: options.Jobs = 1,
) -> None:
    """Print Penn Treebank trees, one a line, with a blank line between documents."""
    _print(_trees, paths, Columns(text_column), Setup(parser), jobs, named=False)


def grid(
    paths: options.Paths,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = 1,
) -> None:
    """Print entity grids: a line for each entity, a column for each sentence."""
    _print(_grid, paths, Columns(text_column, id_column), Setup(parser, coreference), jobs)
