"""The job of comparing scores with people's ratings."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from ..formats.rated import RatedTable
from ..formats.records import Record
from ..tasks.agreement import agreement
from .running import Setup, component, scored_docs
from .workers import Workers, run


def _scores(setup: Setup, records: Sequence[Record]) -> list[tuple[dict[str, float | None], int]]:
    """Each text's scores by name, and its count of words."""
    rows = []
    for doc in scored_docs(setup, records):
        if not isinstance(doc, Doc):
            raise doc
        rating = {"rating": doc._.coherence_rating} if setup.rater else {}
        rows.append(
            (
                {"score": doc._.coherence_score, **doc._.coherence_scores, **rating},
                len(doc.text.split()),
            )
        )
    return rows


def agreement_with_ratings(
    table: RatedTable,
    rating_column: str,
    group_column: str | None,
    resamples: int,
    setup: Setup,
    workers: Workers,
) -> dict[str, Any]:
    ratings, unrated = table.keep_rated(rating_column)
    groups = table.labels(group_column, "--group-column") if group_column else None
    component(workers.here(setup))
    rows = list(run(_scores, setup, table.records, workers, len(ratings)))
    names = rows[0][0] if rows else ()
    columns = {name: [scores[name] for scores, _ in rows] for name in names}
    lengths = [length for _, length in rows]
    return agreement(columns, ratings, lengths, groups, resamples) | {"unrated": unrated}
