"""From a scored Doc to what the views show."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..assessment.assessor import bundled_assessor
from ..report.review import Finding, HeadWord, Review, ScoredSentence
from . import state


def suggested_order(doc: Doc) -> Sequence[int]:
    """The order that the bundled models would give a scored Doc."""
    return bundled_assessor().reorder(state.discourse_of(doc))


def review_of(doc: Doc, name: str = "", order: Sequence[int] = ()) -> Review:
    assessment, discourse = state.stored(doc)["assessment"], state.discourse_of(doc)
    span, sentences, heads = state.WordSpans(doc), [], []
    for i, sentence in enumerate(discourse.sentences):
        whole = span(i, 0, len(sentence.words))
        sentences.append(
            ScoredSentence(whole.start_char, whole.end_char, assessment["sentence_scores"][i])
        )
        for mention, entity in zip(sentence.mentions, discourse.entity_ids[i], strict=True):
            if entity >= 0:
                word = span(i, mention.head, mention.head + 1)
                heads.append(
                    HeadWord(word.start_char, word.end_char, discourse.grid.entities[entity])
                )
    return Review(
        name,
        assessment["status"],
        doc.text,
        assessment["score"],
        assessment["rating"],
        assessment["version"],
        sentences,
        [Finding(**issue) for issue in assessment["issues"]],
        heads,
        discourse.grid,
        order if list(order) != sorted(order) else None,
    )
