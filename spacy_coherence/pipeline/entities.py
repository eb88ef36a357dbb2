"""The `coherence_entities` component."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from .. import storage
from ..runtime import one_blas_thread
from ..syntax.tokens import keep_long_runs_whole
from . import parser
from .base import Component, note_requirement
from .stages import Linking, Parsing

ASSIGNS = ["doc.spans", "doc._.entity_grid", "doc._.coherence_skipped_mentions"]
CLUSTERS_PREFIX = "coref_clusters"


class CoherenceEntities(Component):
    """Gives a parsed Doc `doc.spans["coherence_mentions"]` and `doc._.entity_grid`."""

    def __init__(self, name: str, parsing: Parsing, linking: Linking) -> None:
        super().__init__(name)
        self._parsing, self._linking = parsing, linking

    @one_blas_thread()
    def annotate(self, docs: Sequence[Doc]) -> None:
        for doc, sentences in zip(docs, self._parsing(docs, self._linking.tap), strict=True):
            self._linking(doc, sentences)

    def to_files(self) -> storage.Files:
        return self._parsing.to_files() | self._linking.to_files()

    def from_files(self, files: storage.Files) -> None:
        self._parsing.from_files(files)
        self._linking.from_files(files)


@Language.factory(
    "coherence_entities",
    assigns=[*parser.ASSIGNS, *ASSIGNS],
    retokenizes=True,
    default_config={"coreference": "same_head", "clusters_prefix": CLUSTERS_PREFIX},
)
def make_entities(
    nlp: Language, name: str, coreference: str, clusters_prefix: str
) -> CoherenceEntities:
    """Construct the component that links mentions into entities; it parses a Doc that has no trees.

    coreference (str): "same_head", "builtin", "spans" (another component's clusters) or "gold"
        (a treebank's marks).
    clusters_prefix (str): For "spans", how the clusters' keys in `doc.spans` begin.
    """
    note_requirement(nlp)
    keep_long_runs_whole(nlp)
    return CoherenceEntities(name, Parsing("builtin", None), Linking(coreference, clusters_prefix))
