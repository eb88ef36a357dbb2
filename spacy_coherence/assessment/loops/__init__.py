"""Loops anywhere in a text, found without a model and in linear time."""

from collections.abc import Iterable, Sequence

from ...syntax.blocks import Block
from ..results import Issue
from .characters import character_loops
from .page import Loop, Page
from .paraphrases import paraphrase_loops
from .words import word_loops

__all__ = ["Loop", "Page", "find_loops", "loop_issue", "sinking"]

_QUOTED_CHARACTERS = 50
_EXACT_CONFIDENCE, _REWORDED_CONFIDENCE = 0.99, 0.9
# A loop that takes up this share of a text halves its score.
_HALVING_SHARE = 0.02


def _apart(loops: Iterable[Loop]) -> list[Loop]:
    """Where several searches found one loop, the first to begin stands for them all."""
    kept: list[Loop] = []
    for loop in sorted(loops, key=lambda loop: loop.start):
        if kept and loop.start < kept[-1].end:
            kept[-1] = kept[-1]._replace(end=max(kept[-1].end, loop.end))
        else:
            kept.append(loop)
    return kept


def find_loops(text: str, blocks: Sequence[Block]) -> list[Loop]:
    page = Page(text, blocks)
    return _apart([*word_loops(page), *character_loops(page), *paraphrase_loops(page)])


def loop_issue(text: str, loop: Loop) -> Issue:
    """The issue, not yet placed among the sentences."""
    said = text[loop.first : min(loop.start, loop.first + 2 * _QUOTED_CHARACTERS)]
    shown = " ".join(said.partition("\n")[0].split() or said.split())
    shown = shown.rstrip(".,;: ") or shown
    if len(shown) > _QUOTED_CHARACTERS:
        shown = shown[:_QUOTED_CHARACTERS].rsplit(" ", 1)[0] + "…"
    if loop.is_exact:
        reason = f'"{shown}" comes {loop.times} times in a row, so keep one and cut the rest.'
    else:
        reason = f'The text keeps going back over "{shown}", so say it once and go on.'
    confidence = _EXACT_CONFIDENCE if loop.is_exact else _REWORDED_CONFIDENCE
    return Issue(None, loop.start, loop.end, "repetition", reason, confidence)


def sinking(text: str, loops: Sequence[Loop]) -> float:
    """The share of its score that a text keeps."""
    looped = sum(loop.end - loop.start for loop in loops)
    return 1 / (1 + looped / max(1, len(text)) / _HALVING_SHARE)
