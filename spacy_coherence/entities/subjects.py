"""The people and things of a text as a reader would list them, for display.

The models' grid follows the papers, and has a column for every head word. Here a name, its short
forms and its pronouns are one entity, a noun is one with its plural, and other heads are none.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

from ..syntax.trees import NOUNS, PROPER_NOUNS
from ..syntax.words import FUNCTION_WORDS, word_set
from .discourse import Chains, Discourse, ParsedSentence, grid_of
from .mentions import Mention
from .pronouns import AGREEMENT, FEMININE, MASCULINE, PLURAL_NOUNS, is_plural, pronoun_agreement

# Tagged as nouns, but they name nothing that a text could be about.
_EMPTY_NOUNS = FUNCTION_WORDS | word_set(
    "one ones none someone anyone everyone somebody anybody everybody nobody something anything "
    "everything nothing thing things lot lots others etc"
)

# Someone known only by a pronoun can still be a text's main subject.
_UNNAMED = {MASCULINE: "he", FEMININE: "she"}

# A sentence, and a mention's index in it.
_Place = tuple[int, int]


def _name(sentence: ParsedSentence, mention: Mention) -> str | None:
    """The whole name that this word ends; None for the "Maria" of "Maria Lopez"."""
    tags, start, end = sentence.tags, mention.head, mention.head + 1
    if not mention.is_phrase and end < len(tags) and tags[end] in PROPER_NOUNS:
        return None
    first = mention.node.start if mention.is_phrase else 0
    while start > first and tags[start - 1] in PROPER_NOUNS:
        start -= 1
    return " ".join(sentence.words[start:end])


def _nouns(
    sentences: Sequence[ParsedSentence], singular: Callable[[str], str]
) -> dict[_Place, str]:
    """Each noun's own label: its name, or the shortest form of the noun in the text."""
    labels: dict[_Place, str] = {}
    forms: dict[str, dict[_Place, str]] = defaultdict(dict)
    for i, sentence in enumerate(sentences):
        for k, mention in enumerate(sentence.mentions):
            word = mention.word
            if mention.tag not in NOUNS or word in _EMPTY_NOUNS or not any(map(str.isalpha, word)):
                continue
            if not mention.is_proper:
                forms[singular(word) if mention.tag in PLURAL_NOUNS else word][i, k] = word
            elif name := _name(sentence, mention):
                labels[i, k] = name
    for uses in forms.values():
        labels |= dict.fromkeys(uses, min(uses.values(), key=len))
    return labels


def _narrator(sentences: Sequence[ParsedSentence]) -> dict[_Place, str]:
    return {
        (i, k): "I"
        for i, sentence in enumerate(sentences)
        for k, mention in enumerate(sentence.mentions)
        if pronoun_agreement(mention) == AGREEMENT["i"]
    }


def _label_chain(chain: dict[_Place, Mention], labels: dict[_Place, str]) -> None:
    """Give names their fullest form, and pronouns that name or else the latest noun."""
    nouns = [place for place in chain if place in labels]
    name = max((labels[place] for place in nouns if chain[place].is_proper), key=len, default=None)
    latest = nouns[0] if nouns else None
    for place, mention in chain.items():
        if agreement := pronoun_agreement(mention):
            label = name or (labels[latest] if latest else None)
            # The resolver may guess a plural for a "she" that has no antecedent at all.
            if (
                label is None
                or agreement.gender in _UNNAMED
                and latest
                and is_plural(chain[latest])
            ):
                label = _UNNAMED.get(agreement.gender)
            if label:
                labels[place] = label
        elif place in labels:
            latest = place
            if name and mention.is_proper:
                labels[place] = name


def subjects(
    sentences: Sequence[ParsedSentence], chains: Chains, singular: Callable[[str], str]
) -> Discourse:
    """The text with these entities in its grid, each under the label to show."""
    labels = _nouns(sentences, singular)
    members: dict[int, dict[_Place, Mention]] = defaultdict(dict)
    for i, (sentence, row) in enumerate(zip(sentences, chains, strict=True)):
        for k, (mention, chain) in enumerate(zip(sentence.mentions, row, strict=True)):
            if chain is not None:
                members[chain][i, k] = mention
    for chain_members in members.values():
        _label_chain(chain_members, labels)
    labels = _narrator(sentences) | labels
    # A noun in a heading or at the start of a sentence may be taken for a name.
    spelling = {label.lower(): label for label in sorted(set(labels.values()))}
    rows = [
        [spelling.get(labels.get((i, k), "").lower()) for k in range(len(sentence.mentions))]
        for i, sentence in enumerate(sentences)
    ]
    grid, entity_ids = grid_of(sentences, rows)
    return Discourse(grid, parsed=tuple(sentences), entity_ids=entity_ids)
