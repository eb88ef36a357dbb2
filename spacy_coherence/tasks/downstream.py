"""Tasks that compare different texts: summaries, translations and replies in a dialogue."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from ..entities.discourse import Discourse, ParsedSentence
from ..errors import CoherenceError
from ..models.base import TIE
from ..syntax.encoder import bundled_encoder
from .agreement import figure_table, group_rows, interval
from .discrimination import Contest, contest, with_interval

_RECALL_AT = (1, 5, 10)


class Group(NamedTuple):
    """Versions of one text: their rows, and a merit for each, or NaN if it has none."""

    rows: np.ndarray
    merits: np.ndarray

    def pairs(self) -> Iterator[tuple[int, int]]:
        """Each better row with each worse one."""
        better, worse = np.nonzero(self.merits[:, None] > self.merits)
        return zip(self.rows[better].tolist(), self.rows[worse].tolist(), strict=True)


def grouped(names: Sequence[str], merits: Sequence[float | None]) -> list[Group]:
    values = np.array(merits, float)
    return [Group(rows, values[rows]) for rows in group_rows(names)]


def gwet_ac1(counts: np.ndarray) -> float:
    """counts: How often one rater gave each label (rows) while the other gave each (columns)."""
    shares = counts / counts.sum()
    means = (shares.sum(0) + shares.sum(1)) / 2
    chance = (means * (1 - means)).sum() / (len(counts) - 1)
    return float((shares.trace() - chance) / (1 - chance))


def _labels(group: Group, scores: np.ndarray) -> np.ndarray:
    """People's labels against the model's: second better, tie, first better.

    Each pair counts both ways round, so that the order of the rows cannot matter.
    """
    counts = np.zeros((3, 3))
    for a, b in permutations(np.flatnonzero(~np.isnan(group.merits)), 2):
        lead = scores[group.rows[a]] - scores[group.rows[b]]
        counts[
            int(np.sign(group.merits[a] - group.merits[b])) + 1,
            int(np.sign(lead) * (abs(lead) > TIE)) + 1,
        ] += 1
    return counts


def accuracy(groups: Iterable[Group], scores: Sequence[float]) -> dict[str, Any]:
    """How often the better of two versions scores higher. Intervals resample the groups."""
    contests: list[Contest] = [
        contest(np.array([scores[a] - scores[b] for a, b in group.pairs()])) for group in groups
    ]
    if not any(each.pairs for each in contests):
        raise CoherenceError(
            "there is nothing to compare: no group holds a better and a worse text"
        )
    return with_interval(contests)


def agreement(groups: Iterable[Group], scores: Sequence[float]) -> dict[str, Any]:
    """Gwet's AC1 between people's and the model's ranking of every two versions."""
    values = np.array(scores)
    tables = np.array([table for group in groups if (table := _labels(group, values)).any()])
    if not len(tables):
        raise CoherenceError("there is nothing to compare: no group holds two rated texts")
    bounds = interval(len(tables), lambda rows: gwet_ac1(tables[rows].sum(0)))
    return {"ac1": gwet_ac1(tables.sum(0)), "ac1_interval": bounds.tolist()}


def pair_groups(pairs: Iterable[tuple[int, int]]) -> list[Group]:
    """A group for each pair of a better and a worse row."""
    return [Group(np.array(pair), np.array([1.0, 0.0])) for pair in pairs]


class Dialogue(NamedTuple):
    """Utterances as words. The first of the replies is the true one."""

    context: list[list[str]]
    replies: list[list[str]]


def continuations(dialogues: Sequence[Dialogue]) -> Iterator[list[Discourse]]:
    """For each dialogue, its context followed by each reply. An utterance is one sentence."""
    distinct = list(
        dict.fromkeys(tuple(words) for d in dialogues for words in (*d.context, *d.replies))
    )
    encoder = bundled_encoder()
    parsed = {
        words: ParsedSentence.of(*output)
        for words, output in zip(distinct, encoder(distinct), strict=True)
    }
    for context, replies in dialogues:
        yield [
            Discourse.of(
                (parsed[tuple(words)] for words in (*context, reply)), encoder=encoder.version
            )
            for reply in replies
        ]


def retrieval(cases: Sequence[Sequence[float]]) -> dict[str, Any]:
    """cases: Each one's scores, the true reply's first. Tied ranks share the credit."""
    if not cases:
        raise CoherenceError("there is no dialogue to rank replies for")
    contests = [contest(np.subtract(scores[0], scores[1:])) for scores in cases]
    ranks = [c.pairs - c.wins + 1 - np.arange(c.ties + 1) for c in contests]
    table = np.array(
        [[*((each <= k).mean() for k in _RECALL_AT), (1 / each).mean()] for each in ranks]
    )
    bounds = interval(len(table), lambda rows: table[rows].mean(0))
    figures = figure_table((*(f"recall_at_{k}" for k in _RECALL_AT), "mrr"), table.mean(0), bounds)
    return figures | with_interval(contests) | {"dialogues": len(cases)}
