"""How often a text uses each kind of connective."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...entities.discourse import ParsedSentence
from .lexicon import ENTRIES, RELATIONS, Connective, Use
from .uses import Uses
from .values import Indices, ratio

_PER = 1000
_GRAMMAR = {
    "coordinating": (Use.COORDINATOR,),
    "subordinating": (Use.SUBORDINATOR, Use.BEFORE_CLAUSE, Use.BEFORE_PAST_CLAUSE),
    "adverbial": (Use.ADVERBIAL, Use.APART, Use.OPENING, Use.CLOSING),
}
_LOGICAL = ("alternative", "contrastive", "causal", "conditional")


class Found(NamedTuple):
    connective: Connective
    joins_clauses: bool


def find_connectives(sentence: ParsedSentence) -> Iterator[Found]:
    """In order. Where several start at one word, the longest that fits is taken."""
    uses, resume = Uses(sentence), 0
    for start, word in enumerate(uses.words):
        for connective in ENTRIES.get(word, ()) if start >= resume else ():
            end = start + len(connective.words)
            if uses.words[start:end] == connective.words and uses.fits(connective, start, end):
                yield Found(connective, uses.joins_clauses(connective, start))
                resume = end
                break


def connectives(sentences: Sequence[ParsedSentence], n_words: int) -> Indices:
    found = [each for sentence in sentences for each in find_connectives(sentence)]
    relations = Counter(connective.relation for connective, _ in found)
    uses = Counter(connective.use for connective, _ in found)
    negative = sum(connective.is_negative for connective, _ in found)
    counts = {
        "all": len(found),
        **{relation: relations[relation] for relation in RELATIONS},
        "logical": sum(relations[relation] for relation in _LOGICAL),
        "positive": len(found) - negative,
        "negative": negative,
        **{name: sum(uses[use] for use in own) for name, own in _GRAMMAR.items()},
        "between_clauses": sum(joins_clauses for _, joins_clauses in found),
    }
    return {f"connectives_{name}": ratio(_PER * count, n_words) for name, count in counts.items()}
