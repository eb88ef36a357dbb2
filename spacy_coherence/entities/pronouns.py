"""The person, number and gender of pronouns, and which words are quoted."""

from collections.abc import Sequence
from typing import NamedTuple

from .mentions import Mention

MASCULINE, FEMININE, NEUTER, NO_GENDER = range(4)
PLAIN, REFLEXIVE, POSSESSIVE = range(3)
PLURAL_NOUNS = frozenset({"NNS", "NNPS"})
_DOUBLE_QUOTES = frozenset({"``", "''", *'"“”„«»'})


class Agreement(NamedTuple):
    person: int
    plural: bool
    gender: int


AGREEMENT = {
    word: Agreement(person, plural, gender)
    for words, person, plural, gender in (
        ("i me my mine myself", 1, False, NO_GENDER),
        ("we us our ours ourselves", 1, True, NO_GENDER),
        ("you your yours yourself yourselves", 2, False, NO_GENDER),
        ("he him his himself", 3, False, MASCULINE),
        ("she her hers herself", 3, False, FEMININE),
        ("it its itself", 3, False, NEUTER),
        ("they them their theirs themselves", 3, True, NO_GENDER),
    )
    for word in words.split()
}


def pronoun_agreement(mention: Mention) -> Agreement | None:
    """None unless the mention is a personal, possessive or reflexive pronoun."""
    agreement = AGREEMENT.get(mention.word)
    return agreement if agreement and mention.is_pronoun else None


def pronoun_kind(mention: Mention) -> int:
    if mention.word.endswith(("self", "selves")):
        return REFLEXIVE
    return POSSESSIVE if mention.tag == "PRP$" else PLAIN


def is_plural(mention: Mention) -> bool:
    agreement = pronoun_agreement(mention)
    return agreement.plural if agreement else mention.tag in PLURAL_NOUNS


def quoted_words(words: Sequence[str]) -> list[bool]:
    """Which words stand within double quotation marks, judged from this sentence alone."""
    if _DOUBLE_QUOTES.isdisjoint(words):
        return [False] * len(words)
    marks = [k for k, word in enumerate(words) if word in _DOUBLE_QUOTES]
    first = marks[0]
    # A first mark that follows the end of a clause closes speech from an earlier sentence.
    inside = words[first] in ("''", "”") or (
        words[first] == '"'
        and len(marks) % 2 == 1
        and first > 0
        and words[first - 1] in ".,?!"
        and not (words[first - 1] == "," and "".join(words[first + 1 : first + 2])[:1].isupper())
    )
    quoted = []
    for start, end in zip([0, *marks], [*marks, len(words)], strict=True):
        quoted += [inside] * (end - start)
        inside = not inside
    return quoted
