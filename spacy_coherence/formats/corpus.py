"""A corpus reader for `spacy train` that takes every kind of input that the commands do."""

from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry


@registry.readers("spacy-coherence.Corpus.v1")
def create_corpus(
    path: Path | None, text_column: str | None = None, limit: int = 0
) -> Callable[[Language], Iterator[Example]]:
    """Read texts or trees as examples. A treebank's trees are on the reference Docs only.

    path (Path): A file or folder of text, tables, DocBins or trees.
    text_column (str | None): The column of a table that holds the text.
    limit (int): The most documents to read, or 0 for all.
    """

    def read(nlp: Language) -> Iterator[Example]:
        from itertools import islice

        from ..errors import CoherenceError
        from .docs import record_doc
        from .inputs import read_paths
        from .records import Columns

        if path is None:
            raise CoherenceError("the corpus has no path; pass --paths.train and --paths.dev")
        for record in islice(read_paths([Path(path)], Columns(text_column)), limit or None):
            reference = record_doc(nlp, record)
            words, spaces = (
                [token.text for token in reference],
                [bool(token.whitespace_) for token in reference],
            )
            starts: list[int | None] = [token.is_sent_start for token in reference]
            yield Example(Doc(nlp.vocab, words, spaces, sent_starts=starts), reference)

    return read
