"""How varied a text's words are, and how many of them carry content."""

from collections.abc import Hashable, Sequence

from .terms import CLASSES, Term, lemmas_in
from .values import Indices, ratio

WINDOW = 50
NGRAMS = {"bigram": 2, "trigram": 3}


def ngrams(lemmas: Sequence[str], size: int) -> list[tuple[str, ...]]:
    return list(zip(*(lemmas[k:] for k in range(size)), strict=False))


def _type_token_ratio(tokens: Sequence[Hashable]) -> float | None:
    return ratio(len(set(tokens)), len(tokens))


def _moving_average(lemmas: Sequence[str]) -> float | None:
    """MATTR. Each token adds one type to every window in which it is the first of its lemma."""
    last_window = len(lemmas) - WINDOW
    if last_window < 0:
        return None
    previous: dict[str, int] = {}
    types = 0
    for k, lemma in enumerate(lemmas):
        first_window = max(previous.get(lemma, -1), k - WINDOW) + 1
        types += max(0, min(k, last_window) - first_window + 1)
        previous[lemma] = k
    return types / (WINDOW * (last_window + 1))


def diversity(terms: Sequence[Term]) -> Indices:
    lemmas = {name: lemmas_in(terms, name) for name in CLASSES}
    words, content = lemmas["word"], lemmas["content"]
    return {
        **{f"{name}_ttr": _type_token_ratio(own) for name, own in lemmas.items()},
        **{f"{name}_ttr": _type_token_ratio(ngrams(words, n)) for name, n in NGRAMS.items()},
        **{
            f"{name}_mattr": _moving_average(lemmas[name])
            for name in ("word", "content", "function")
        },
        "lexical_density": ratio(len(content), len(words)),
        "lexical_density_types": ratio(len(set(content)), len(set(words))),
    }
