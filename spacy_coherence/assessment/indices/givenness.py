"""How much of a text points back at what the reader has met."""

from collections import Counter
from collections.abc import Sequence

from ...syntax.words import word_set
from .terms import DEMONSTRATIVES, PERSONAL_TAGS, Term
from .values import Indices, ratio

_THIRD_PERSON = DEMONSTRATIVES | word_set(
    "he his himself she her hers herself it its itself they their theirs themselves themself"
)
_ARTICLES = word_set("a the")


def _repeated(terms: Sequence[Term]) -> int:
    counts = Counter(term.lemma for term in terms)
    return sum(count for count in counts.values() if count > 1)


def givenness(terms: Sequence[Term], n_words: int) -> Indices:
    content = [term for term in terms if "content" in term.classes]
    personal = [term for term in terms if term.tag in PERSONAL_TAGS]
    third_person = [t for t in terms if "pronoun" in t.classes and t.lemma in _THIRD_PERSON]
    determiners = [term for term in terms if term.tag == "DT"]
    demonstratives = [term for term in determiners if term.lemma in DEMONSTRATIVES]
    unattended = sum("pronoun" in term.classes for term in demonstratives)
    nouns = sum("noun" in term.classes for term in terms)
    counts = {
        "repeated_content": _repeated(content),
        "repeated_content_and_pronouns": _repeated(content) + _repeated(third_person),
        "pronouns": len(personal),
        "third_person": len(third_person),
        "demonstratives": len(demonstratives),
        "demonstratives_attended": len(demonstratives) - unattended,
        "demonstratives_unattended": unattended,
        "determiners": sum(term.lemma in _ARTICLES for term in determiners) + len(demonstratives),
    }
    return {
        **{f"givenness_{name}": ratio(count, n_words) for name, count in counts.items()},
        "givenness_pronouns_to_nouns": ratio(len(personal), nouns),
        "givenness_third_person_to_nouns": ratio(len(third_person), nouns),
    }
