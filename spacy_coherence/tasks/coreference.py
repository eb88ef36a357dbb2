"""Gold coreference, and a resolver's accuracy against it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..entities.discourse import Chains, Discourse, ParsedSentence
from ..entities.mentions import mention_for
from ..entities.resolver_features import mention_span
from ..syntax.encoder import Encoder

# A sentence, the first word and one past the last.
Place = tuple[int, int, int]


class GoldMention(NamedTuple):
    place: Place
    chain: int
    kind: str


class GoldDocument(NamedTuple):
    sentences: list[list[str]]
    mentions: list[GoldMention]


def align(
    document: GoldDocument, sentences: Sequence[ParsedSentence]
) -> list[list[GoldMention | None]]:
    """For each mention of the parsed sentences, the gold mention that it heads."""
    aligned: list[list[GoldMention | None]] = [[None] * len(s.mentions) for s in sentences]
    for gold in sorted(document.mentions, key=lambda gold: gold.place[1] - gold.place[2]):
        i, start, end = gold.place
        k = mention_for(sentences[i].mentions, start, end)
        # Of two gold mentions with one head, such as a conjunct and its coordination, the narrower
        # wins.
        if k is not None and (aligned[i][k] is None or sentences[i].mentions[k].node.end <= end):
            aligned[i][k] = gold
    return aligned


def with_gold_chains(document: GoldDocument, encoder: Encoder, name: str = "") -> Discourse:
    """The document parsed from its gold words, with its gold chains on the mentions found."""
    sentences = [ParsedSentence.of(*output) for output in encoder(document.sentences)]
    chains = [[gold and gold.chain for gold in row] for row in align(document, sentences)]
    return Discourse.of(sentences, name, chains, encoder=encoder.version)


def conll_f1(
    documents: Iterable[tuple[GoldDocument, Sequence[ParsedSentence], Chains]],
) -> dict[str, float]:
    """MUC, B-cubed, CEAF-e and their mean, over all documents, with spans matched exactly."""
    from scorch import scores

    key: dict[tuple[int, int], set[tuple[int, ...]]] = defaultdict(set)
    response: dict[tuple[int, int], set[tuple[int, ...]]] = defaultdict(set)
    for d, (document, sentences, chains) in enumerate(documents):
        for place, chain in {gold.place: gold.chain for gold in document.mentions}.items():
            key[d, chain].add((d, *place))
        for i, sentence in enumerate(sentences):
            for span, found in {
                mention_span(sentence, m): c
                for m, c in zip(sentence.mentions, chains[i], strict=True)
                if c is not None
            }.items():
                response[d, found].add((d, i, *span))
    clusters = [
        [cluster for cluster in side.values() if len(cluster) > 1] for side in (key, response)
    ]
    figures = {
        name: float(getattr(scores, name)(*clusters)[2]) for name in ("muc", "b_cubed", "ceaf_e")
    }
    return {**figures, "conll": sum(figures.values()) / 3}
