"""A Doc's entities as the report and the app show them."""

from spacy.tokens import Doc

from ..entities.discourse import Discourse
from ..entities.resolver import bundled_resolver
from ..entities.subjects import subjects
from . import state


def subjects_of(doc: Doc) -> Discourse:
    """From the Doc's own coreference, or else the bundled resolver's. The Doc is not changed."""
    sentences = state.parsed_sentences(doc)
    return subjects(sentences, state.stored(doc).get("chains") or bundled_resolver()(sentences))
