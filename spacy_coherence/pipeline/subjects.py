"""A Doc's entities as the report and the app show them."""

from spacy.tokens import Doc

from ..entities.discourse import Discourse
from ..entities.resolver import bundled_resolver
from ..entities.subjects import subjects
from . import state


def _singular(noun: str) -> str:
    from ..assessment.indices.dictionary import base_form

    return base_form(noun, "NOUN", looks_uninflected=False)


def subjects_of(doc: Doc) -> Discourse:
    """From the Doc's own coreference, or else the bundled resolver's. The Doc is not changed."""
    sentences = state.parsed_sentences(doc)
    chains = state.stored(doc).get("chains") or bundled_resolver()(sentences)
    return subjects(sentences, chains, _singular)
