"""Gold coreference in CoNLL-U files, as GUM has it, and a resolver's accuracy against it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..entities.discourse import Chains, Discourse, ParsedSentence
from ..entities.mentions import mention_for
from ..entities.resolver_features import mention_span
from ..errors import CoherenceError
from ..syntax.encoder import Encoder

_MARK = re.compile(r"\((\d+)(?:-([a-z]+))?[^()]*(\))?|(\d+)\)")

# A sentence, the first word and one past the last.
Place = tuple[int, int, int]


class GoldMention(NamedTuple):
    place: Place
    chain: int
    kind: str


class GoldDocument(NamedTuple):
    sentences: list[list[str]]
    mentions: list[GoldMention]


def read_conllu(text: str) -> GoldDocument:
    """One document, whose mentions are `Entity=` brackets in the last column."""
    document = GoldDocument([], [])
    opened: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for block in re.split(r"\n\s*\n", text):
        rows = [cells for line in block.splitlines() if (cells := line.split("\t"))[0].isdigit()]
        if any(len(cells) < 10 for cells in rows):
            raise CoherenceError("it is not in CoNLL-U format: a word's line needs ten columns")
        for k, cells in enumerate(rows):
            marks = "".join(
                field[7:] for field in cells[9].split("|") if field.startswith("Entity=")
            )
            for opens, kind, closes_at_once, closes in _MARK.findall(marks):
                chain = int(opens or closes)
                if opens:
                    opened[chain].append((k, kind))
                if (closes or closes_at_once) and opened[chain]:
                    start, kind = opened[chain].pop()
                    document.mentions.append(
                        GoldMention((len(document.sentences), start, k + 1), chain, kind)
                    )
        if rows:
            document.sentences.append([cells[1] for cells in rows])
            opened.clear()
    return document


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
