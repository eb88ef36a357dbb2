"""A record as a Doc that is ready for the pipeline."""

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import CoherenceError
from ..pipeline.state import give_blocks
from ..pipeline.treebank import doc_from_trees
from .records import Record


def _doc(nlp: Language, record: Record) -> Doc:
    if record.error:
        raise CoherenceError(record.error)
    if record.trees:
        return doc_from_trees(record.trees, nlp.vocab)
    if record.doc:
        return Doc(nlp.vocab).from_bytes(record.doc)
    if record.text is None:
        raise CoherenceError(f"{record.id}: a grid file has no sentences; give text or trees")
    doc = nlp.make_doc(record.text.encode(errors="replace").decode())
    if record.blocks is not None:
        give_blocks(doc, record.blocks)
    return doc


def record_doc(nlp: Language, record: Record) -> Doc:
    doc = _doc(nlp, record)
    if record.prompt:
        doc._.coherence_prompt = record.prompt.encode(errors="replace").decode()
    return doc
