"""From the evidence to located issues, each with a reason that its writer can act on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..entities.discourse import ParsedSentence
from ..syntax.words import content_stems
from .connectives import opening_connective
from .evidence import Evidence
from .results import Issue, Layout
from .signals import RUN_ON_WORDS

_PROMISES = {
    "contrastive": "a contrast with",
    "causal": "a consequence of",
    "exemplifying": "an example of",
    "additive": "a further point like",
}
_SIGNPOSTS = ("enumerating", "concluding")
_ORDINALS = {"first": 1, "firstly": 1, "second": 2, "secondly": 2, "third": 3, "thirdly": 3}
_SAME, _LEAST_WORDS = 0.7, 4


class Move(NamedTuple):
    """The best other position for a sentence, and how much the order's score would gain."""

    sentence: int
    position: int
    gain: float


class _Text(NamedTuple):
    sentences: Sequence[ParsedSentence]
    layout: Layout
    evidence: Evidence
    thresholds: Mapping[str, float]

    def whole(self, i: int, kind: str, reason: str, strength: float) -> Issue:
        return Issue(int(i), 0, len(self.sentences[i].words), kind, reason, float(strength))

    def connective(self, i: int) -> str | None:
        found = opening_connective(self.sentences[i].words)
        return found[0] if found else None

    def is_announced(self, i: int) -> bool:
        """Whether the writer has marked a change of subject here, by a list or by a signpost."""
        return (
            self.layout.items[i]
            and self.layout.opens_paragraph(i)
            or self.connective(i) in _SIGNPOSTS
        )


def _topics(text: _Text) -> Iterator[Issue]:
    evidence, limits = text.evidence, text.thresholds
    for i, (off_topic, jump) in enumerate(zip(evidence.off_topic, evidence.jump, strict=True)):
        is_announced = text.is_announced(i)
        # A few words such as "Good luck!" have no topic to be off.
        if (
            len(content_stems(text.sentences[i].words)) < 2
            or len(text.sentences) < 3
            and off_topic < 0.9
        ):
            continue
        if off_topic > (max(limits["off_topic"], 0.95) if is_announced else limits["off_topic"]):
            reason = (
                "This sentence seems to be about something other than the text around it, so "
                "connect it to your point or cut it."
            )
            yield text.whole(i, "off_topic", reason, 0.5 + off_topic / 2)
        elif (
            i
            and not is_announced
            and jump
            > (
                max(limits["topic_jump"], 0.9)
                if text.layout.opens_paragraph(i)
                else limits["topic_jump"]
            )
        ):
            reason = (
                "The subject changes here without warning, so add a sentence that leads from "
                "the last point to this one."
            )
            yield text.whole(i, "topic_jump", reason, 0.4 + jump / 2)


def _restates(text: _Text, i: int, source: int) -> bool:
    """A conclusion, or a paragraph's first or last sentence, may take up the thesis."""
    paragraphs, n = text.layout.paragraphs, len(text.sentences)
    if i - source < 3:
        return False
    if paragraphs[i] == paragraphs[source]:
        return (
            text.connective(i) == "concluding"
            or n > 5
            and source < 2
            and i >= n - 2
            and text.evidence.repeats.likeness[i] < 1
        )
    at_edge = text.layout.opens_paragraph(i) or i + 1 == n or text.layout.opens_paragraph(i + 1)
    is_conclusion = paragraphs[i] == paragraphs[-1] or text.connective(i) == "concluding"
    is_thesis = paragraphs[source] == paragraphs[0] or text.layout.opens_paragraph(source)
    return is_thesis and (is_conclusion or at_edge and text.evidence.repeats.likeness[i] < 1)


def _repetitions(text: _Text) -> Iterator[Issue]:
    repeats = text.evidence.repeats
    for i in np.flatnonzero(repeats.likeness >= _SAME).tolist():
        source, is_copy = repeats.source[i], repeats.likeness[i] == 1
        is_long_enough = repeats.words[i] >= _LEAST_WORDS or is_copy and i - source < 3
        if (
            is_long_enough
            and (is_copy or not text.layout.items[i])
            and not _restates(text, i, source)
        ):
            reason = (
                f"This sentence says again what sentence {source + 1} says, so cut it or add "
                "something new."
            )
            yield text.whole(i, "repetition", reason, 0.3 + 0.6 * repeats.likeness[i])


def _transitions(text: _Text) -> Iterator[Issue]:
    ordinals = [
        _ORDINALS.get(s.words[0].lower(), 0) if text.connective(i) else 0
        for i, s in enumerate(text.sentences)
    ]
    for i, sentence in enumerate(text.sentences):
        if not (found := opening_connective(sentence.words)):
            continue
        kind, phrase, reason = found[0], " ".join(sentence.words[: found[1]]), None
        chance = text.evidence.wrong_connective[i]
        if i == 0 and chance and phrase.lower() not in ("so", "and"):
            reason = (
                f'"{phrase}" promises {_PROMISES[kind]} something earlier, but nothing comes '
                "before it, so drop it or add that point."
            )
        elif (
            i
            and chance > text.thresholds["faulty_transition"]
            and not text.layout.opens_paragraph(i)
        ):
            reason = (
                f'"{phrase}" promises {_PROMISES[kind]} what came before, which this sentence '
                "does not seem to give, so choose another link."
            )
        elif (
            ordinals[i] > 1
            and ordinals[i] - 1 not in ordinals[:i]
            and ordinals[i] - 1 in ordinals[i:]
        ):
            reason, chance = (
                f'"{phrase}" comes before the point that it should follow, so put the points '
                "in order.",
                1.0,
            )
        if reason:
            yield Issue(i, 0, found[1], "faulty_transition", reason, float(0.55 * chance))


def _run_ons(text: _Text) -> Iterator[Issue]:
    evidence = text.evidence
    for i, sentence in enumerate(text.sentences):
        count, place, chance = (
            evidence.repeats.words[i],
            evidence.stop_place[i],
            evidence.likeliest_stop[i],
        )
        hint = f'perhaps before "{" ".join(sentence.words[place : place + 3])}"'
        if count > RUN_ON_WORDS * (1 + (sentence.words.count(";") > 1)):
            reason = (
                f"This sentence runs on for {count} words, so split it into shorter "
                f"ones{f', {hint}' if chance > 0.3 else ''}."
            )
            yield text.whole(i, "run_on", reason, min(1.0, 0.5 + count / 400))
        elif chance > text.thresholds["run_on"] and count > 8:
            yield text.whole(
                i,
                "run_on",
                f"Two sentences seem to run together here, so add a full stop, {hint}.",
                0.5 * chance,
            )


def _misplacements(text: _Text, moves: Sequence[Move]) -> Iterator[Issue]:
    named: set[int] = set()
    for i, position, gain in sorted(moves, key=lambda move: -move.gain):
        # Either of two swapped neighbours could be blamed; one is enough.
        if (
            gain > text.thresholds["misplaced_sentence"]
            and not text.layout.items[i]
            and not named & {i - 1, i + 1}
        ):
            named.add(i)
            place = (
                "at the start" if position == 0 else f"after sentence {position + (position > i)}"
            )
            yield text.whole(
                i,
                "misplaced_sentence",
                f"This sentence seems out of place, and may fit better {place}.",
                min(0.85, 0.4 + gain / 40),
            )


def find_issues(
    sentences: Sequence[ParsedSentence],
    layout: Layout,
    evidence: Evidence,
    moves: Sequence[Move],
    thresholds: Mapping[str, float],
) -> list[Issue]:
    text = _Text(sentences, layout, evidence, thresholds)
    found = [*_topics(text), *_repetitions(text)]
    # A sentence that should go needs no better place or link.
    unwanted = {issue.sentence for issue in found if issue.kind != "topic_jump"}
    others = [*_misplacements(text, moves), *_transitions(text)]
    return sorted(
        [
            *found,
            *(issue for issue in others if issue.sentence not in unwanted),
            *evidence.references,
            *_run_ons(text),
        ]
    )
