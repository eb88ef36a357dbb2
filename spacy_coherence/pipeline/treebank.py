"""Docs from treebank files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..decoding import decode
from ..errors import CoherenceError
from ..syntax.sentences import Sentence
from ..syntax.treebank import read_documents
from ..syntax.trees import Tree
from .state import store_syntax

TREEBANK = "treebank"
SUFFIXES = (".mrg", ".ptb", ".tree", ".trees", ".parse", ".parsed", ".ner")


def doc_from_trees(trees: Sequence[Tree], vocab: Vocab) -> Doc:
    leaves = [tree.leaves() for tree in trees]
    doc = Doc(
        vocab,
        words=[leaf.word for sentence in leaves for leaf in sentence],
        tags=[leaf.label for sentence in leaves for leaf in sentence],
        sent_starts=[leaf.start == 0 for sentence in leaves for leaf in sentence],
    )
    sentences, at = [], 0
    for tree in trees:
        sentences.append(Sentence(list(range(at, at + tree.end)), tree.words(), 0, False))
        at += tree.end
    store_syntax(doc, sentences, trees, TREEBANK)
    return doc


def read_treebank(path: str | Path, vocab: Vocab) -> Iterator[Doc]:
    """Yield a Doc with gold trees, ready for `nlp(doc)`, for each document of a treebank.

    path (str | Path): A file of Penn Treebank trees, or a folder of `.mrg`, `.ptb`, `.tree`,
        `.trees`, `.parse`, `.parsed` or `.ner` files.
    vocab (Vocab): The pipeline's vocabulary.
    """
    files = [Path(path)]
    if Path(path).is_dir():
        files = sorted(file for file in Path(path).rglob("*") if file.suffix.lower() in SUFFIXES)
        if not files:
            raise CoherenceError(f"{path} holds no treebank files ({', '.join(SUFFIXES)})")
    for file in files:
        try:
            documents = read_documents(decode(file.read_bytes()))
        except CoherenceError as error:
            raise CoherenceError(f"{file}: {error}") from None
        for trees in documents:
            yield doc_from_trees(trees, vocab)
