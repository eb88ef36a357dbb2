"""The `coherence_parser` component."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import storage
from ..runtime import one_blas_thread
from ..syntax.tokens import keep_long_runs_whole
from .base import Component, note_requirement
from .scorers import score_trees
from .stages import Parsing

ASSIGNS = [
    "token.is_sent_start",
    "doc.sents",
    "doc.spans",
    "doc._.coherence_coverage",
    "span._.parse_tree",
]


class CoherenceParser(Component):
    """Gives a Doc `doc.spans["coherence_sents"]`, and each of those a `._.parse_tree`."""

    def __init__(self, name: str, parsing: Parsing) -> None:
        super().__init__(name)
        self._parsing = parsing

    @one_blas_thread()
    def annotate(self, docs: Sequence[Doc]) -> None:
        for _ in self._parsing(docs):
            pass

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_trees(examples)

    def to_files(self) -> storage.Files:
        return self._parsing.to_files()

    def from_files(self, files: storage.Files) -> None:
        self._parsing.from_files(files)


@Language.factory(
    "coherence_parser",
    assigns=ASSIGNS,
    retokenizes=True,
    default_config={"parser": "builtin", "threads": None},
    default_score_weights={"coherence_parse_f": None},
)
def make_parser(nlp: Language, name: str, parser: str, threads: int | None) -> CoherenceParser:
    """Construct the component that finds sentences and their trees.

    parser (str): "builtin", or a benepar model's name or path. Trees already on a Doc are kept.
    threads (int | None): Threads for the encoder; by default one in a worker process, and
        otherwise up to four.
    """
    note_requirement(nlp)
    keep_long_runs_whole(nlp)
    return CoherenceParser(name, Parsing(parser, threads))
