"""Parses a Doc's prompt for the indices."""

from functools import cache, lru_cache
from unicodedata import normalize

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..assessment.indices import Prompt
from ..entities.discourse import ParsedSentence
from ..errors import CoherenceError
from ..syntax.encoder import bundled_encoder

_PROMPTS_KEPT = 32


@cache
def _splitter() -> Language:
    """Every word of a prompt counts, even if it looks like a heading; so no layout is sought."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return nlp


@lru_cache(_PROMPTS_KEPT)
def _parse(text: str) -> Prompt:
    nlp, encoder = _splitter(), bundled_encoder()
    doc = nlp(nlp.tokenizer(" ".join(normalize("NFC", text).split())))
    parses = encoder([[token.text for token in sentence] for sentence in doc.sents])
    return Prompt.of([ParsedSentence.of(*parse) for parse in parses], encoder.version)


def parsed_prompt(doc: Doc) -> Prompt | None:
    text = doc._.coherence_prompt
    if text is not None and not isinstance(text, str):
        raise CoherenceError(
            f"doc._.coherence_prompt must be a string or None, not {type(text).__name__}"
        )
    return _parse(text) if text and text.strip() else None
