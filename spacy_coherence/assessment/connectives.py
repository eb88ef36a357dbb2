"""The models' connectives. Their weights fix this list; the indices have another."""

from collections.abc import Sequence

CONNECTIVES = {
    "additive": "and, also, moreover, furthermore, in addition, additionally, besides, similarly, "
    "likewise",
    "contrastive": "but, however, yet, nevertheless, nonetheless, instead, on the other hand, "
    "in contrast, by contrast, on the contrary, conversely, even so, although, though, whereas",
    "causal": "so, therefore, thus, hence, consequently, as a result, accordingly, "
    "for this reason, that is why, because",
    "exemplifying": "for example, for instance, in particular, specifically, in other words",
    "temporal": "then, later, meanwhile, afterwards, afterward, eventually, subsequently, "
    "after that, at first",
    "enumerating": "first, firstly, first of all, second, secondly, third, thirdly, next, finally, "
    "lastly",
    "concluding": (
        "in conclusion, to conclude, in summary, to sum up, in short, overall, all in all"
    ),
}
CLASS_OF = {
    tuple(phrase.split()): name
    for name, phrases in CONNECTIVES.items()
    for phrase in phrases.split(", ")
}
_FIRST_WORDS = frozenset(phrase[0] for phrase in CLASS_OF)
# These join two clauses of their own sentence, not that sentence to the last.
_SUBORDINATING = frozenset({"although", "though", "whereas", "because"})
# These are connectives even with no comma after them.
_BARE = frozenset(
    {"and", "but", "yet", "so", "therefore", "thus", "hence", "however", "then", "also"}
)
_DEGREE = frozenset({"far", "many", "much", "long", "few", "little", "that", "another"})


def connective_at(words: Sequence[str], start: int) -> tuple[str, int] | None:
    """The class and length of the longest connective that starts at a word."""
    if words[start].lower() in _FIRST_WORDS:
        phrase = tuple(word.lower() for word in words[start : start + 4])
        for length in range(len(phrase), 0, -1):
            if phrase[:length] in CLASS_OF:
                return CLASS_OF[phrase[:length]], length
    return None


def opening_connective(words: Sequence[str]) -> tuple[str, int] | None:
    """The class and length of a connective that ties this sentence to what precedes it."""
    found = connective_at(words, 0)
    if found is None or len(words) <= found[1] + 1 or words[0].lower() in _SUBORDINATING:
        return None
    following = words[found[1]].lower()
    if following == "," or found[1] > 1 and following not in ("to", "of"):
        return found
    return found if words[0].lower() in _BARE and following not in _DEGREE else None
