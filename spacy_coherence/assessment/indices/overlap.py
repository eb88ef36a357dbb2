"""How many lemmas sentences, or paragraphs, have in common."""

from collections.abc import Sequence

from .terms import CLASSES, Term, lemmas_in
from .values import Indices, mean, ratio

# "All pairs" are those at most this far apart, so that the time stays linear.
REACH = 1000


def _with_next(name: str, units: Sequence[set[str]], ahead: int) -> Indices:
    """Each unit against the next `ahead` together. The last few, which lack those, are left out."""
    first = units[:-ahead]
    shared = [
        len(unit & set().union(*units[k + 1 : k + 1 + ahead])) for k, unit in enumerate(first)
    ]
    return {
        name: ratio(sum(shared), sum(map(len, first))),
        f"{name}_count": mean(shared),
        f"{name}_binary": mean([count > 0 for count in shared]),
    }


def _with_all(name: str, units: Sequence[set[str]]) -> Indices:
    """Each unit against each later one, from the last unit to the first."""
    within_reach = (1 << REACH) - 1
    # For each lemma, the nearest unit that has it, and a bit for that unit and each that follows.
    holders: dict[str, tuple[int, int]] = {}
    pairs = linked_pairs = lemmas = shared = 0
    for k, unit in enumerate(reversed(units)):
        partners = 0
        for lemma in unit:
            nearest, bits = holders.get(lemma, (k - 1, 0))
            bits = (bits << min(k - 1 - nearest, REACH)) & within_reach
            holders[lemma] = k, (bits << 1) | 1
            shared += bits.bit_count()
            partners |= bits
        later = min(k, REACH)
        pairs += later
        lemmas += later * len(unit)
        linked_pairs += partners.bit_count()
    return {name: ratio(shared, lemmas), f"{name}_binary": ratio(linked_pairs, pairs)}


def overlap(sentences: Sequence[Sequence[Term]], paragraphs: Sequence[Sequence[int]]) -> Indices:
    """paragraphs: The sentences of each."""
    found: Indices = {}
    distinct = [set(terms) for terms in sentences]
    for name in CLASSES:
        own = [set(lemmas_in(terms, name)) for terms in distinct]
        pooled = [set().union(*(own[k] for k in members)) for members in paragraphs]
        for unit, sets in (("sentences", own), ("paragraphs", pooled)):
            found |= _with_next(f"{name}_overlap_{unit}", sets, 1)
            found |= _with_next(f"{name}_overlap_two_{unit}", sets, 2)
        found |= _with_all(f"{name}_overlap_all_sentences", own)
    return found
