"""The connectives that the indices count. docs/indices.md gives the classes' sources.

The models read the shorter list in `assessment.connectives`, which is fixed by their weights.
"""

from enum import Enum, auto
from typing import NamedTuple


class Use(Enum):
    """Where a phrase must stand in the tree to be a connective."""

    COORDINATOR = auto()  # Between like parts: "but", yet not in "nothing but"
    SUBORDINATOR = auto()  # Anywhere, for it has no other use: "although"
    BEFORE_CLAUSE = auto()  # At the head of an adverbial clause: "after", but not "after lunch"
    BEFORE_PAST_CLAUSE = auto()  # The same, where the tenses tell of time: "since she was born"
    PREPOSITION = auto()  # Anywhere: "because of"
    ADVERBIAL = auto()  # Anywhere: "moreover"
    APART = auto()  # Modifying no other word: "later", but not "a later train"
    OPENING = auto()  # Apart, and at the start of a clause: "so", but not "so big" or "think so"
    CLOSING = auto()  # At the end of a clause: "too", but not "too big"


class Connective(NamedTuple):
    words: list[str]
    relation: str
    use: Use
    is_negative: bool


# A phrase that is listed twice takes the last entry that fits.
_PHRASES = {
    "additive": {
        Use.COORDINATOR: "and",
        Use.PREPOSITION: "as well as, in addition to",
        Use.ADVERBIAL: "also, moreover, furthermore, in addition, additionally, likewise, "
        "not to mention",
        Use.CLOSING: "as well, too",
        Use.OPENING: "besides, similarly, plus, equally, in the same way, what is more, "
        "on top of that",
    },
    "alternative": {
        Use.COORDINATOR: "or, nor",
        Use.ADVERBIAL: "alternatively, or else",
    },
    "contrastive": {
        Use.COORDINATOR: "but, yet",
        Use.SUBORDINATOR: "although, even though, even if, whereas",
        Use.BEFORE_CLAUSE: "though",
        Use.PREPOSITION: "despite, in spite of, instead of, rather than",
        Use.ADVERBIAL: "nevertheless, nonetheless, instead, on the other hand, in contrast, "
        "by contrast, on the contrary, conversely",
        Use.APART: "however, though, even so",
        Use.OPENING: "yet, rather, all the same",
    },
    "causal": {
        Use.COORDINATOR: "for",
        Use.SUBORDINATOR: "because, in order to, in order that, in order for, so as to",
        Use.BEFORE_CLAUSE: "since, so that, now that, given that",
        Use.PREPOSITION: "because of, due to, owing to, as a result of",
        Use.ADVERBIAL: "therefore, thus, hence, consequently, thereby, as a result, "
        "as a consequence, for this reason, for that reason, for these reasons, that is why, "
        "that 's why, that s why, this is why, which is why",
        Use.OPENING: "so, accordingly",
    },
    "conditional": {
        Use.SUBORDINATOR: "unless",
        Use.BEFORE_CLAUSE: "if, as long as, so long as, provided that, in case",
        Use.ADVERBIAL: "in that case",
        Use.OPENING: "otherwise",
    },
    "temporal": {
        Use.SUBORDINATOR: "whenever",
        Use.BEFORE_CLAUSE: "when, while, whilst, after, before, until, till, ever since, once, "
        "as soon as, by the time",
        Use.BEFORE_PAST_CLAUSE: "since",
        Use.ADVERBIAL: "meanwhile, afterwards, afterward, eventually, subsequently, thereafter, "
        "in the meantime, at the same time, simultaneously",
        Use.APART: "then, later, later on, after that, before that, at first, at last, finally",
        Use.OPENING: "earlier, previously, soon, in the end",
    },
    "enumerating": {
        Use.ADVERBIAL: "firstly, secondly, thirdly, fourthly, lastly, first of all, "
        "second of all, last but not least, in the first place",
        Use.OPENING: "first, second, third, fourth, fifth, next, last, finally, to begin with, "
        "to begin, to start with, first off",
    },
    "exemplifying": {
        Use.PREPOSITION: "such as",
        Use.ADVERBIAL: "for example, for instance, e.g., i.e., in other words, that is to say, "
        "namely, in fact",
        Use.APART: "in particular",
        Use.OPENING: "specifically, to illustrate, indeed",
    },
    "concluding": {
        Use.ADVERBIAL: "in conclusion, in summary, all in all",
        Use.OPENING: "to conclude, to sum up, to summarise, to summarize, in short, in sum, "
        "in brief, in closing, on the whole, overall",
    },
}
RELATIONS = tuple(_PHRASES)
# A negative connective breaks off or denies what a positive one would carry on.
_NEGATIVE_RELATIONS = ("alternative", "contrastive")
_OTHER_NEGATIVES = ("unless", "otherwise", "until", "till")


def _by_first_word() -> dict[str, list[Connective]]:
    """For each word, the phrases that it starts, in the order in which to try them."""
    listed = [
        Connective(
            phrase.split(),
            relation,
            use,
            relation in _NEGATIVE_RELATIONS or phrase in _OTHER_NEGATIVES,
        )
        for relation, uses in _PHRASES.items()
        for use, phrases in uses.items()
        for phrase in phrases.split(", ")
    ]
    found: dict[str, list[Connective]] = {}
    for connective in sorted(listed, key=lambda each: len(each.words))[::-1]:
        found.setdefault(connective.words[0], []).append(connective)
    return found


ENTRIES = _by_first_word()
