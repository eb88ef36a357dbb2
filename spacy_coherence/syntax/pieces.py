"""Words to the word pieces, and their shapes, that an encoder reads."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from .words import CONJUNCTIONS

# The encoder is uncased and its tokenizer splits at punctuation, so each piece carries a shape:
# a marker, the start of a lower-case, capitalised or upper-case word, or the rest of a word.
MARKER, LOWER, CAPITALISED, UPPER, INSIDE = range(5)
N_SHAPES = 5
# Together these keep what is parsed at once within an encoder's 512 positions.
MAX_PIECES_PER_WORD = 7
MAX_WORDS = 72

_PLAIN = {"``": '"', "''": '"', "`": "'", "—": "--", "–": "--", "…": "..."}
_QUOTES = str.maketrans("“”„«»‘’´", '"""""\'\'\'')
_PAUSES = {".": 4, ";": 4, ":": 3, ",": 2}
_SUBJECTS = frozenset({"I", "i", "he", "she", "we", "they"})
_CLITICS = frozenset({*".,;:?!)]%", "'s", "'", "n't", "'re", "'ve", "'ll", "'d", "'m"})


def plain(word: str) -> str:
    """One spelling for each quotation mark, dash and ellipsis."""
    return _PLAIN.get(word) or (word if word.isascii() else word.translate(_QUOTES))


class Pieces(NamedTuple):
    """A sentence between two markers. `fences[k]` is where word k starts; the last, the end."""

    ids: list[int]
    shapes: list[int]
    fences: list[int]


class PieceSplitter:
    """Splits given words with a `tokenizers.Tokenizer` that neither pads nor truncates."""

    def __init__(self, tokenizer: Any, markers: tuple[int, int, int]) -> None:
        """markers: the ids that open a sentence, close it, and stand for an unknown word."""
        # From tokenizers 1.0, only a compiled tokenizer encodes.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self._open, self._close, self._unknown = markers
        self.word = lru_cache(maxsize=100_000)(self._word)

    def _word(self, word: str) -> tuple[list[int], list[int]]:
        word = plain(word)
        spaced = word if word in _CLITICS else f" {word[:100]}"
        ids = list(self._tokenizer.encode(spaced, add_special_tokens=False).ids) or [self._unknown]
        del ids[MAX_PIECES_PER_WORD - 2 : -2]
        shape = LOWER if not word[:1].isupper() else UPPER if word[1:].isupper() else CAPITALISED
        return ids, [shape] + [INSIDE] * (len(ids) - 1)

    def __call__(self, words: Sequence[str]) -> Pieces:
        ids, shapes, fences = [self._open], [MARKER], [1]
        for word_ids, word_shapes in map(self.word, words):
            ids += word_ids
            shapes += word_shapes
            fences.append(len(ids))
        return Pieces([*ids, self._close], [*shapes, MARKER], fences)


def cut_points(words: Sequence[str]) -> list[int]:
    """Where to cut a sentence, its two ends included, so that each stretch can be parsed."""
    cuts = [0]
    while len(words) - cuts[-1] > MAX_WORDS:
        places = range(cuts[-1] + MAX_WORDS // 3, min(cuts[-1] + MAX_WORDS, len(words) - 8) + 1)
        cuts.append(
            max(
                places,
                key=lambda k: (
                    _PAUSES.get(words[k - 1], 0)
                    + (words[k] in CONJUNCTIONS or words[k] in _SUBJECTS),
                    k,
                ),
            )
        )
    return [*cuts, len(words)]
