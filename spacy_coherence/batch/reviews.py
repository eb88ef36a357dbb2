"""Records as the reviews that pages and documents show."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..formats.records import Record
from ..pipeline.reviews import review_of
from ..report.review import Review
from .running import Setup, component, scored_docs


def reviewed(setup: Setup, records: Sequence[Record]) -> list[Review]:
    return [
        review_of(doc, record.label, component(setup).reorder(doc))
        if isinstance(doc, Doc)
        else Review(record.label, str(doc))
        for record, doc in zip(records, scored_docs(setup, records), strict=True)
    ]
