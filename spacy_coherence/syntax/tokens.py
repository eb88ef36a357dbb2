"""Between the words that are scored and a Doc's tokens, which may hold marks or two sentences."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, cast

import numpy as np
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from .layout import HIDDEN

_LONG_RUN = re.compile(r"\S{500}")
_RUN = re.compile(r"\S+")
# spaCy takes time in proportion to a Doc's length for each token that it splits.
_MAX_SPLITS_TIMES_TOKENS = 30_000_000


def keep_long_runs_whole(nlp: Language) -> None:
    """spaCy's tokenizer takes quadratic time on a run of marks, so let it pass over long ones."""
    if isinstance(nlp.tokenizer, Tokenizer) and nlp.tokenizer.token_match is None:
        nlp.tokenizer.token_match = _LONG_RUN.match


@cache
def _english() -> Language:
    from spacy.lang.en import English

    return English()


@lru_cache(maxsize=10_000)
def _word_starts(run: str) -> list[int]:
    if run.isalpha() or _LONG_RUN.match(run):
        return [0]
    return [token.idx for token in _english().tokenizer(run)]


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


class Unmarked:
    """A text without its marks, and the way between its offsets and the original's.

    changes: The offsets in it where it differs from the original.
    """

    def __init__(self, original: str, visible: str) -> None:
        self.text = visible.replace(HIDDEN, "")
        self.changes: list[int] = []
        self._kept: np.ndarray | None = None
        if self.text != original:
            codes = _codes(visible)
            is_hidden = codes == ord(HIDDEN)
            self._kept = np.flatnonzero(~is_hidden)
            changed = np.flatnonzero(is_hidden | (codes != _codes(original)))
            self.changes = np.unique(self.inward(changed)).tolist()

    def inward(self, offsets: Sequence[int] | np.ndarray) -> np.ndarray:
        array = np.asarray(offsets, np.int64)
        return array if self._kept is None else np.searchsorted(self._kept, array)

    def outward(self, offsets: np.ndarray) -> np.ndarray:
        return offsets if self._kept is None else self._kept[offsets]


def word_starts(text: str, starts: np.ndarray, changes: list[int], cuts: list[int]) -> np.ndarray:
    """Tokens' starts, found afresh in each run of characters that a change or a cut falls in."""
    given = set(starts.tolist())
    inside = [cut for cut in cuts if cut not in given and text[cut : cut + 1].strip()]
    if not changes and not inside:
        return starts
    runs = np.array([run.span() for run in _RUN.finditer(text)], np.int64).reshape(-1, 2)
    firsts, lasts = np.union1d(runs[:, 0], inside), np.union1d(runs[:, 1], inside)
    places = np.array(sorted(changes + inside))
    fresh = []
    is_stale = np.zeros(len(text) + 1, bool)
    firsts = firsts.astype(np.int64)
    lasts = lasts[np.searchsorted(lasts, firsts, "right")].astype(np.int64)
    is_touched = np.searchsorted(places, lasts, "right") > np.searchsorted(places, firsts)
    for first, last in zip(firsts[is_touched].tolist(), lasts[is_touched].tolist(), strict=True):
        is_stale[first:last] = True
        fresh += [first + start for start in _word_starts(text[first:last])]
    return np.union1d(starts[~is_stale[starts]], np.array(fresh, np.int64))


def text_of(doc: Doc) -> str:
    """`doc.text`, several times as fast, since it makes no Token objects."""
    orths, spaces = doc.to_array(["ORTH", "SPACY"]).T.tolist()
    strings = doc.vocab.strings
    words = {orth: strings[orth] for orth in set(orths)}
    pairs = zip(orths, spaces, strict=True)
    return "".join([words[orth] + " " if space else words[orth] for orth, space in pairs])


def token_starts(doc: Doc) -> np.ndarray:
    return doc.to_array("IDX").astype(np.int64)


def split_tokens(doc: Doc, offsets: np.ndarray) -> None:
    """Make the tokens part at these offsets. In a very long Doc, later words share a token."""
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
    holders = np.searchsorted(starts, offsets, "right") - 1
    depths = offsets - starts[holders]
    is_inside = (depths > 0) & (depths < lengths[holders])
    splits: dict[int, set[int]] = {}
    for i, depth in zip(holders[is_inside].tolist(), depths[is_inside].tolist(), strict=True):
        splits.setdefault(i, {0, int(lengths[i])}).add(depth)
    if not splits:
        return
    with doc.retokenize() as retokenizer:
        for i in sorted(splits)[: _MAX_SPLITS_TIMES_TOKENS // len(doc)]:
            token = doc[i]
            whole = token.text
            parts = [whole[start:end] for start, end in pairwise(sorted(splits[i]))]
            retokenizer.split(token, parts, heads=[(token, k) for k in range(len(parts))])


def set_boundaries(doc: Doc, sentences: Sequence[tuple[int, int]]) -> None:
    """Part the Doc at each edge of these runs of tokens, or past the marks that touch that edge."""
    is_space, has_space = doc.to_array(["IS_SPACE", "SPACY"]).astype(bool).T
    is_spaced = np.concatenate([[True], (is_space | has_space)[:-1]])
    run_starts = np.append(np.flatnonzero(is_spaced & ~is_space), len(doc))
    firsts, ends = np.array(sentences, np.int64).reshape(-1, 2).T
    # Where no space parts two sentences, they part at the later one's first word.
    opening = run_starts[np.maximum(np.searchsorted(run_starts, firsts, "right") - 1, 0)]
    firsts = np.where(opening >= np.append(0, ends)[:-1], opening, firsts)
    next_firsts = np.append(firsts, len(doc))[1:]
    ends = np.minimum(run_starts[np.searchsorted(run_starts, ends)], next_firsts)
    edges = np.concatenate([firsts, ends])
    flags = np.full(len(doc), -1)
    flags[edges[(edges > run_starts[0]) & (edges < len(doc))]] = flags[0] = 1
    doc.from_array(["SENT_START"], cast(Any, flags.astype(np.uint64)[:, None]))
