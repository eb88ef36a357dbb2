"""Is this English prose? Anything else would get a confident but meaningless score."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..entities.discourse import ParsedSentence
from ..syntax.blocks import PROSE, Block, Kind
from ..syntax.words import FUNCTION_WORDS, is_word, word_set

# Function words of the other common languages in Latin letters that are not also English words.
_FOREIGN = word_set(
    "el la los las del que y en un una por para con es se su al lo como pero más le les des "
    "du et est une "
    "dans pour qui pas sur au avec il elle nous vous ce sont der das und ist nicht ein eine "
    "zu mit sich auf "
    "für dem von ich sie wir auch het een niet zijn voor ik dat di che gli della è sono nel "
    "não uma com "
    "os em da dos och att det som är på för med og er ikke til się nie jest że na je ve bir "
    "bu için yang dan "
    "itu ini dengan và của là ja että oli"
)
# English function words that other languages, or programs, use as well.
_AMBIGUOUS = word_set(
    "a i in an as so no me do am was will on is of to also her if for not and or while"
)
_CODE = frozenset("={}<>_\\|;[]")
_FINITE_VERBS = frozenset({"VBZ", "VBD", "VBP"})


class _Token(NamedTuple):
    is_word: bool
    is_letters: bool
    is_ascii_letters: bool
    is_english: bool
    is_foreign: bool
    is_symbol: bool


@lru_cache(maxsize=100_000)
def _token(token: str) -> _Token:
    word = token.lower() if is_word(token) else ""
    return _Token(
        bool(word),
        word.isalpha(),
        word.isalpha() and word.isascii(),
        word in FUNCTION_WORDS and word not in _AMBIGUOUS,
        word.isalpha() and (word in _FOREIGN or not word.isascii()),
        not _CODE.isdisjoint(token),
    )


class _Counts(NamedTuple):
    """How many of some tokens have each trait of `_Token`."""

    words: int = 0
    letters: int = 0
    in_ascii: int = 0
    english: int = 0
    foreign: int = 0
    symbols: int = 0

    @classmethod
    def of(cls, tokens: Sequence[str]) -> "_Counts":
        return cls(*map(sum, zip(*map(_token, tokens), strict=True)))

    @property
    def is_foreign(self) -> bool:
        return self.foreign > max(self.english, 0.12 * self.words)

    def may_be_prose(self, tokens: int) -> bool:
        is_code = self.symbols > max(self.english, 0.1 * tokens)
        has_letters = self.in_ascii > 0 and self.letters >= 0.45 * self.words
        return has_letters and not (self.is_foreign or is_code)


def is_only_data(blocks: Sequence[Block], tokens: Sequence[str]) -> bool:
    """Whether a text is code or tables, but for scraps such as "for i in x:", its `tokens`."""
    if tokens and _Counts.of(tokens).english:
        return False
    data, prose = (
        sum(block.end - block.start for block in blocks if block.kind in kinds)
        for kinds in ((Kind.CODE, Kind.TABLE), PROSE)
    )
    return data > prose


def is_foreign(tokens: Sequence[str]) -> bool:
    return _Counts.of(tokens).is_foreign


def may_be_english_prose(tokens: Sequence[str]) -> bool:
    """All that can be told without the parser."""
    return _Counts.of(tokens).may_be_prose(len(tokens))


def is_english_prose(sentences: Sequence[ParsedSentence]) -> bool:
    tokens = [token for sentence in sentences for token in sentence.words]
    counts = _Counts.of(tokens)
    is_sparse = (
        counts.words >= 60
        and counts.english < 0.015 * counts.words
        and len({token.lower() for token in tokens if is_word(token)}) > 20
        and sum(not _FINITE_VERBS.isdisjoint(s.tags) for s in sentences) <= 0.8 * len(sentences)
    )
    return counts.may_be_prose(len(tokens)) and not is_sparse
