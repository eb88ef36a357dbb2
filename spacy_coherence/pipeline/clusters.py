"""Coreference clusters that another component left on a Doc."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span

from ..entities.discourse import Chains, ParsedSentence
from ..entities.mentions import mention_for
from . import state

# Where spaCy keeps fastcoref's extension, which a Doc read from a file has without fastcoref.
_FASTCOREF: Any = ("._.", "coref_clusters", None, None)


def has_clusters(doc: Doc, prefix: str) -> bool:
    """Whether a resolver has left anything on the Doc, if only an empty group or list."""
    return any(key.startswith(prefix) for key in doc.spans) or _offsets(doc) is not None


def _offsets(doc: Doc) -> Sequence[Sequence[Sequence[int] | None]] | None:
    """fastcoref leaves lists of character offsets in `doc._.coref_clusters`."""
    return (
        doc._.coref_clusters
        if Doc.has_extension("coref_clusters")
        else doc.user_data.get(_FASTCOREF)
    )


def _clusters(doc: Doc, prefix: str) -> list[Sequence[Span | None]]:
    """spaCy's own coreference leaves the span groups `coref_clusters_1`, `_2` and so on."""
    if groups := [key for key in doc.spans if key.startswith(prefix)]:
        return [list(doc.spans[key]) for key in groups]
    return [
        [
            doc.char_span(ends[0], ends[1], alignment_mode="expand") if ends else None
            for ends in cluster
        ]
        for cluster in _offsets(doc) or ()
    ]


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
