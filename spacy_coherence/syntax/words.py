"""Closed classes of English words."""

from collections.abc import Iterable
from functools import lru_cache


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = word_set(
    "a an the this that these those some any each every no another other such all both either "
    "neither many much few several most more"
)
PREPOSITIONS = word_set(
    "of in on at to for from by with about as into over under after before between through during "
    "without within against among around upon than like up out off down since until"
)
CONJUNCTIONS = word_set(
    "and or but nor so yet because although though if unless while when where whether"
)
AUXILIARIES = word_set(
    "am is are was were be been being have has had having do does did will would shall should can "
    "could may might must 's 're 've 'll 'd 'm ca wo"
)
PRONOUNS = word_set(
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his "
    "himself she her hers herself it its itself they them their theirs themselves"
)
_OTHERS = word_set(
    "there here who whom whose which what why how not n't then also however very just too only"
)
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | PRONOUNS | _OTHERS


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A rough key under which a word's inflected forms meet."""
    word = word.lower()
    for suffix, replacement in (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("s", "")):
        if word.endswith(suffix) and len(word) > len(suffix) + 2 and not word.endswith("ss"):
            word = word[: -len(suffix)] + replacement
            break
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2] and word.isalpha()):
        word = word[:-1]
    return word


@lru_cache(maxsize=100_000)
def content_stem(word: str) -> str | None:
    """None for a function word or a punctuation mark."""
    return (
        stem(word) if word.lower() not in FUNCTION_WORDS and any(map(str.isalnum, word)) else None
    )


def content_stems(words: Iterable[str]) -> list[str]:
    return list(filter(None, map(content_stem, words)))


def is_word(token: str) -> bool:
    """Whether a token is more than punctuation."""
    return token.isalnum() or any(map(str.isalnum, token))


# Words that a number or a letter follows to name something, as in "step 2" or "vitamin C"
LABELS = word_set(
    "act annex answer appendix article block book building category chapter class column day "
    "example exercise exhibit factor figure form grade group hepatitis item lesson letter level "
    "line model number option page paragraph part phase plan point policy problem question reason "
    "room round row rule scene section side size stage step table task team type unit version "
    "vitamin war week"
)
# Abbreviations that stand before a number
NUMBER_LABELS = word_set(
    "no nos n° nº fig figs tab vol vols p pp pg ch chap sec sect eq eqs ref refs para c ca art ex"
)
_LIGATURES = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
)


def unligate(text: str) -> str:
    return text.translate(_LIGATURES)
