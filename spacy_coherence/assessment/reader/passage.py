"""A text as the reader is given it: word pieces, in windows."""

import math
import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

WINDOW_PIECES = 384
# A window repeats what came just before it, up to this many pieces.
CONTEXT_PIECES = 40
# A longer sentence is read in parts.
SENTENCE_PIECES = 192
MAX_WINDOW = 512
_WORD_CHARACTERS = 40
# The tokenizer's sign for a space before a word
SPACE = "▁"

_PLAIN = str.maketrans({**dict.fromkeys("“”„«»", '"'), **dict.fromkeys("‘’´`", "'"), "–": "-"})
_SPLIT_CLITIC = re.compile(r"(?<=\w)\s+(?=n't\b|'\s?(?:s|t|re|ve|ll|d|m)\b)", re.IGNORECASE)
_WORD = re.compile(r"\d+(?:[.,:]\d+)+|'\s?(?:s|t|re|ve|ll|d|m)\b|\w+|[^\w\s*]", re.IGNORECASE)
_CLOSING = frozenset(".,;:?!)]%-/'")
_OPENING = frozenset("([-/$")


class Opening(IntEnum):
    """What a sentence begins."""

    NOTHING = 0
    PARAGRAPH = 1
    ITEM = 2


class Passage(NamedTuple):
    sentences: Sequence[str]
    openings: Sequence[Opening]


class Window(NamedTuple):
    """spans: Rows of a sentence's index, and where its pieces start and end among `ids`."""

    ids: np.ndarray
    spans: np.ndarray


def spaced_words(sentence: str) -> list[str]:
    """The words and marks, spaced as in print whatever spaces the writer typed."""
    text = unicodedata.normalize("NFKC", sentence.translate(_PLAIN)).replace("''", '"')
    words: list[str] = []
    is_quoting, follows_opening = False, False
    for word in _WORD.findall(_SPLIT_CLITIC.sub("", text)):
        if word == '"':
            is_quoting = not is_quoting
            closes, opens = not is_quoting, is_quoting
        else:
            closes, opens = word[0] in _CLOSING, word in _OPENING
        is_attached = bool(words) and (closes or follows_opening)
        words.append(("" if is_attached else SPACE) + word.replace(" ", ""))
        follows_opening = opens
    return words


class Vocabulary:
    """The reader's word pieces.

    pieces, rarity: Each piece, and minus its log probability. The first four are the padding, the
        start of a window, the start of a paragraph, and the unknown piece.
    """

    START, PARAGRAPH, UNKNOWN = 1, 2, 3

    def __init__(self, pieces: Sequence[str], rarity: np.ndarray) -> None:
        from tokenizers import Tokenizer
        from tokenizers.models import Unigram

        self.pieces, self.rarity = list(pieces), rarity
        scored = list(zip(self.pieces, (-rarity).tolist(), strict=True))
        tokenizer = Tokenizer(Unigram(scored, self.UNKNOWN))
        # From tokenizers 1.0, only a compiled tokenizer encodes.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self._word = lru_cache(maxsize=100_000)(self._encode)
        self._marks = {
            Opening.NOTHING: [],
            Opening.PARAGRAPH: [self.PARAGRAPH],
            Opening.ITEM: self._word(f"{SPACE}•"),
        }

    def _encode(self, word: str) -> list[int]:
        return list(self._tokenizer.encode(word[:_WORD_CHARACTERS], add_special_tokens=False).ids)

    def split(self, sentence: str) -> list[int]:
        ids = [piece for word in spaced_words(sentence) for piece in self._word(word)]
        return ids or [self.UNKNOWN]

    def windows(self, pieces: Sequence[list[int]], openings: Sequence[Opening]) -> list[Window]:
        """Windows of about equal length that hold every piece of the sentences once."""
        parts = [
            (k, self._marks[opening] if at == 0 else [], ids[at : at + SENTENCE_PIECES])
            for k, (ids, opening) in enumerate(zip(pieces, openings, strict=True))
            for at in range(0, len(ids), SENTENCE_PIECES)
        ]
        lengths = np.array([len(marks) + len(ids) for _, marks, ids in parts])
        windows: list[Window] = []
        for first, last in _even_runs(lengths):
            context = windows[-1].ids[1:][-CONTEXT_PIECES:].tolist() if windows else []
            window, spans = [self.START, *context], []
            for k, marks, ids in parts[first:last]:
                window += marks
                spans.append((k, len(window), len(window) + len(ids)))
                window += ids
            windows.append(Window(np.array([*window, self.PARAGRAPH]), np.array(spans)))
        return windows


def _even_runs(lengths: np.ndarray) -> list[tuple[int, int]]:
    """Cut a row of parts into the fewest runs of about `WINDOW_PIECES`, and none much longer."""
    ends = lengths.cumsum()
    count = math.ceil(ends[-1] / WINDOW_PIECES)
    while True:
        run = (ends - lengths / 2) * count // ends[-1]
        if np.bincount(run.astype(int), lengths).max() + CONTEXT_PIECES + 2 <= MAX_WINDOW:
            cuts = [0, *(np.flatnonzero(np.diff(run)) + 1).tolist(), len(lengths)]
            return list(zip(cuts, cuts[1:], strict=False))
        count += 1 + count // 8


def pooling(windows: Sequence[Window]) -> tuple[np.ndarray, np.ndarray]:
    """Which of the windows' pieces, end to end, are averaged into each row that the heads read.

    The rows are each sentence's pieces, then each one's first two, then each one's last.
    RETURNS: The pieces of one row after another, and how many each row has.
    """
    places: dict[int, list[int]] = {}
    offset = 0
    for window in windows:
        for sentence, start, end in window.spans.tolist():
            places.setdefault(sentence, []).extend(range(offset + start, offset + end))
        offset += len(window.ids)
    parts = (slice(None), slice(2), slice(-1, None))
    rows = [own[part] for part in parts for own in places.values()]
    return np.concatenate(rows), np.array([len(row) for row in rows])
