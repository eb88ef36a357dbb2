"""Records as the reviews that pages and documents show."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..formats.records import Record
from ..pipeline.reviews import full_review, review_of
from ..report.review import Review
from .running import Setup, component, scored_docs


def reviewed(setup: Setup, records: Sequence[Record], in_full: bool = True) -> list[Review]:
    """in_full: Whether to spend the time on entity chains and on a better place for a sentence."""
    reviews = []
    for record, doc in zip(records, scored_docs(setup, records), strict=True):
        if not isinstance(doc, Doc):
            reviews.append(Review(record.label, str(doc)))
        elif in_full:
            reviews.append(full_review(doc, record.label, component(setup)))
        else:
            reviews.append(review_of(doc, record.label))
    return reviews
