"""A single move of a sentence that makes a text clearly better."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..entities.discourse import Discourse
from ..models.calibration import stretch_bounds
from ..models.neural.model import Neural
from .reader.model import Reader
from .reader.passage import Opening, Passage
from .results import Assessment, Move
from .writing import Writing

# Moves are tried for this many of the sentences that the reader doubts most.
_DOUBTED, _MOST_TRIED = 6, 2
# The reader's score must rise by this much, and leave the moved sentence under this doubt.
_LEAST_RISE, _MOST_DOUBT = 0.06, 0.3


def _proposals(
    discourse: Discourse, doubted: np.ndarray, neural: Neural
) -> Iterator[tuple[float, Move, range]]:
    """Each sentence's best place by the order model, with its gain and the stretch around it."""
    for start, end in pairwise(stretch_bounds(len(discourse))):
        own = doubted[(doubted >= start) & (doubted < end)] - start
        if len(own) and end - start > 2:
            stretch = range(start, end)
            rows = neural.prepare(discourse.select(stretch)).inserted(own)
            for k, row in zip(own.tolist(), rows, strict=True):
                best = int(row.argmax())
                yield float(row[best] - row[k]), Move(start + k, start + best), stretch


def _moved(passage: Passage, sentence: int, position: int) -> Passage:
    """The sentence joins the paragraph before its new place, or opens the first."""
    sentences, openings = list(passage.sentences), list(passage.openings)
    text, opening = sentences.pop(sentence), openings.pop(sentence)
    if sentence < len(openings):
        openings[sentence] = max(openings[sentence], opening)
    sentences.insert(position, text)
    openings.insert(max(position, 1), Opening.NOTHING)
    return Passage(sentences, openings)


def better_move(
    discourse: Discourse,
    writing: Writing,
    assessment: Assessment,
    neural: Neural,
    reader: Reader,
    least_gain: float,
) -> Move | None:
    """The order model proposes, and the reader decides. List items stay where they are."""
    by_doubt = np.argsort(np.array(assessment.sentence_scores, float), kind="stable")
    doubted = np.array([k for k in by_doubt[:_DOUBTED] if not writing.layout.items[k]], int)
    proposals = sorted(_proposals(discourse, doubted, neural), key=lambda each: -each[0])
    whole = writing.passage
    for gain, move, stretch in proposals[:_MOST_TRIED]:
        if gain < least_gain:
            break
        within = slice(stretch.start, stretch.stop)
        given = Passage(whole.sentences[within], whole.openings[within])
        sentence, position = move.sentence - stretch.start, move.position - stretch.start
        before, after = reader([given, _moved(given, sentence, position)])
        is_better = after.coherence - before.coherence >= _LEAST_RISE
        if is_better and after.doubts[position] <= _MOST_DOUBT:
            return move
    return None
