"""Coreference clusters that another component left on a Doc."""

from bisect import bisect_left
from collections.abc import Sequence

from spacy.tokens import Doc, Span

from ..entities.discourse import Chains, ParsedSentence
from ..entities.mentions import mention_for
from . import state


def _clusters(doc: Doc, prefix: str) -> list[Sequence[Span | None]]:
    """spaCy's own coreference component leaves the span groups `coref_clusters_1`, `_2` and so on.

    fastcoref leaves lists of character offsets in `doc._.coref_clusters`.
    """
    clusters: list[Sequence[Span | None]] = [
        list(doc.spans[key]) for key in doc.spans if key.startswith(prefix)
    ]
    if not clusters and Doc.has_extension("coref_clusters"):
        for cluster in doc._.coref_clusters or ():
            clusters.append(
                [
                    doc.char_span(offsets[0], offsets[1], alignment_mode="expand")
                    if offsets
                    else None
                    for offsets in cluster
                ]
            )
    return clusters


def cluster_chains(
    doc: Doc, sentences: Sequence[ParsedSentence], prefix: str
) -> tuple[Chains, int]:
    """Each mention's cluster, and the number of the clusters' spans that match no mention."""
    tokens = state.WordSpans(doc).tokens
    ends = [each[-1] for each in tokens]
    chains: list[list[int | None]] = [[None] * len(sentence.mentions) for sentence in sentences]
    skipped = 0
    for number, cluster in enumerate(_clusters(doc, prefix)):
        for span in cluster:
            found = None
            if span and (i := bisect_left(ends, span.start)) < len(sentences):
                start, end = bisect_left(tokens[i], span.start), bisect_left(tokens[i], span.end)
                found = mention_for(sentences[i].mentions, start, end)
            if found is None:
                skipped += 1
            else:
                chains[i][found] = number
    return chains, skipped
