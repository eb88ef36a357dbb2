"""Texts made less coherent: by their written edits, by moving sentences, or by cutting them off."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from ...assessment.reader.passage import Opening
from ...syntax.layout.shapes import is_closed
from .texts import Edit, Line, Text

# What a fault costs, as in the natural texts: less in a longer text
_FAULT_COST = 0.45
_SEVERITY = {"contradiction": 1.6, "faulty_transition": 0.7, "unclear_pronoun": 0.7}
_GUESSED = 0.35
_SHUFFLED_SHARE, _REVERSED_SHARE, _UNRELATED_RATING = 0.45, 0.7, 0.06
_SENTENCES_PER_EDIT = 4
# What a text loses if all its sentences are muddled, and the chance of losing the way at a word
_MUDDLE_COST, _MUDDLE_RATE = 0.8, 0.45
_STRANGE_SHARE, _LEAST_SPOILT_WORDS = 0.4, 8
_CONTENT_WORD = re.compile(r"\b[a-z]{5,}\b")

# Makes a worse copy of the first text, perhaps with sentences of the second.
Damage = Callable[[Text, Text, np.random.Generator], Text]


def _lowered(text: Text, lines: Sequence[Line], severity: float, **changes: object) -> Text:
    share = math.exp(-_FAULT_COST * severity / math.sqrt(len(lines)))
    return _guessed(text, lines, share, **changes)


def _guessed(text: Text, lines: Sequence[Line], share: float, **changes: object) -> Text:
    rating = text.coherence and text.coherence * share
    return text.with_lines(lines, coherence=rating, trust=_GUESSED * text.trust, **changes)


def _clash(first: Edit, second: Edit) -> bool:
    """Each edit was judged alone, so neither may change what the other leans on."""
    is_leant_on = first.replaces and second.line.other == first.sentence
    return is_leant_on or abs(first.sentence - second.sentence) < 2


def edit_sets(text: Text, rng: np.random.Generator) -> list[list[Edit]]:
    """All the text's edits, in sets that can be made together."""
    sets: list[list[Edit]] = []
    most = max(2, round(len(text.lines) / _SENTENCES_PER_EDIT))
    for k in rng.permutation(len(text.edits)):
        edit = text.edits[k]
        for chosen in sets:
            if len(chosen) < most and not any(_clash(edit, e) or _clash(e, edit) for e in chosen):
                chosen.append(edit)
                break
        else:
            sets.append([edit])
    return sets


def edited(text: Text, edits: Sequence[Edit]) -> Text:
    lines, severity = list(text.lines), 0.0
    for k, replaces, line in sorted(edits, key=lambda edit: -edit.sentence):
        severity += _SEVERITY.get(line.kind, 1.0) if line.kind else 0.0
        if replaces:
            severity -= lines[k].faulty or 0.0
            lines[k] = line._replace(opening=lines[k].opening, number=k)
        else:
            lines.insert(k + 1, line)
    return _lowered(text, lines, max(severity, 0.0))


def _in_place(lines: Sequence[Line], layout: Sequence[Line]) -> list[Line]:
    """Other sentences in the same paragraphs."""
    return [line._replace(opening=old.opening) for line, old in zip(lines, layout, strict=False)]


def _doubted(line: Line) -> Line:
    return line._replace(faulty=None, kind=None, other=None)


def _marked(line: Line, kind: str, other: int | None = None, faulty: float = 1.0) -> Line:
    return line._replace(opening=Opening.NOTHING, faulty=faulty, kind=kind, other=other)


def shuffled(text: Text, _: Text, rng: np.random.Generator) -> Text:
    order = np.arange(len(text.lines))
    while (np.diff(order) == 1).mean() > 0.34:
        order = rng.permutation(order)
    lines = _in_place([_doubted(text.lines[k]) for k in order.tolist()], text.lines)
    share = max(_SHUFFLED_SHARE, 0.85 - 0.05 * len(lines))
    return _guessed(text, lines, share, outline=None, is_cut_off=None)


def paragraphs_of(lines: Sequence[Line]) -> list[Sequence[Line]]:
    starts = [k for k, line in enumerate(lines) if k == 0 or line.opening == Opening.PARAGRAPH]
    return [lines[a:b] for a, b in zip(starts, [*starts[1:], len(lines)], strict=True)]


def paragraphs_reordered(text: Text, other: Text, rng: np.random.Generator) -> Text:
    """Reversed, or with the first or the last put elsewhere."""
    parts = paragraphs_of(text.lines)
    if len(parts) < 3:
        return shuffled(text, other, rng)
    if rng.random() < 0.6:
        parts.reverse()
    elif rng.random() < 0.5:
        parts.insert(int(rng.integers(1, len(parts))), parts.pop(0))
    else:
        parts.insert(int(rng.integers(len(parts) - 2)), parts.pop())
    lines = [line for first, *rest in parts for line in (_doubted(first), *rest)]
    return _guessed(text, lines, _REVERSED_SHARE, outline=None, is_cut_off=None)


def _any_line(text: Text, rng: np.random.Generator) -> Line:
    return text.lines[int(rng.integers(len(text.lines)))]


def with_intruder(text: Text, other: Text, rng: np.random.Generator) -> Text:
    intruder = _any_line(other, rng)._replace(number=-1)
    lines = list(text.lines)
    lines.insert(int(rng.integers(1, len(lines) + 1)), _marked(intruder, "off_topic"))
    return _lowered(text, lines, 1.3, is_cut_off=None)


def with_move(text: Text, _: Text, rng: np.random.Generator) -> Text:
    n = len(text.lines)
    moves = [(a, b) for a in range(n) for b in range(1, n) if abs(a - b) >= min(4, n - 1)]
    source, place = moves[rng.integers(len(moves))]
    lines = list(text.lines)
    moved = lines.pop(source)
    if source < len(lines):
        lines[source] = _doubted(lines[source])._replace(
            opening=max(moved.opening, lines[source].opening)
        )
    lines.insert(place, _marked(moved, "misplaced_sentence", faulty=0.8))
    return _lowered(text, lines, 1.0, outline=None, is_cut_off=None)


def with_copy(text: Text, _: Text, rng: np.random.Generator) -> Text:
    """A sentence comes again, perhaps with the end of another."""
    lines = list(text.lines)
    source = int(rng.integers(len(lines)))
    words = lines[source].text.split()
    if len(words) > 12 and rng.random() < 0.5:
        words = [*words[: int(len(words) * rng.uniform(0.6, 0.9))], "."]
    place = min(len(lines), source + int(rng.integers(1, 4)))
    lines.insert(place, _marked(Line(" ".join(words)), "repetition", lines[source].number))
    return _lowered(text, lines, 1.2, is_cut_off=None)


def _muddle(sentence: str, words: Sequence[str], rng: np.random.Generator) -> str:
    """It starts as it did, but often goes on as the same word does elsewhere in the text."""
    places = defaultdict(list)
    for at, word in enumerate(words):
        places[word.lower()].append(at)
    own = sentence.split()
    muddle, at = own[:2], int(rng.integers(len(words)))
    while len(muddle) < len(own):
        same = places[muddle[-1].lower().rstrip(".")]
        if same and (len(muddle) == 2 or rng.random() < _MUDDLE_RATE):
            at = same[rng.integers(len(same))]
        at = (at + 1) % len(words)
        muddle.append(words[at])
    return " ".join(muddle).rstrip(",") + "."


def muddled(text: Text, rng: np.random.Generator) -> Text:
    """Some sentences keep to the text's words but lose their sense, as a weak writer's do."""
    sentences = (line.text.rstrip(".!?") for line in text.lines)
    words = [word for s in sentences for word in (s[:1].lower() + s[1:]).split()]
    chosen = rng.random(len(text.lines)) < rng.uniform(0.1, 0.7)
    return _senseless(text, chosen, lambda sentence: _muddle(sentence, words, rng))


def derailed(text: Text, other: Text, rng: np.random.Generator) -> Text:
    """Its later sentences have words of another text, as when a generator samples too freely."""
    strangers = _CONTENT_WORD.findall(" ".join(line.text for line in other.lines)) or ["others"]

    def derail(sentence: str) -> str:
        own = list(_CONTENT_WORD.finditer(sentence))
        count = max(2, round(_STRANGE_SHARE * len(own)))
        for k in sorted(rng.permutation(len(own))[:count], reverse=True):
            stranger = strangers[rng.integers(len(strangers))]
            sentence = sentence[: own[k].start()] + stranger + sentence[own[k].end() :]
        return sentence

    n = len(text.lines)
    chosen = (np.arange(n) >= rng.integers(n)) & (rng.random(n) < 0.75)
    return _senseless(text, chosen, derail)


def _senseless(text: Text, chosen: np.ndarray, spoil: Callable[[str], str]) -> Text:
    lines = [
        line._replace(text=spoil(line.text), faulty=0.8, kind="non_sequitur")
        if is_chosen and len(line.text.split()) > _LEAST_SPOILT_WORDS
        else line
        for line, is_chosen in zip(text.lines, chosen, strict=True)
    ]
    share = np.mean([new != old for new, old in zip(lines, text.lines, strict=True)])
    rating = text.coherence and text.coherence * (1 - _MUDDLE_COST * float(share))
    return text.with_lines(lines, coherence=rating, language=None, outline=None, is_cut_off=None)


def unrelated(text: Text, others: Sequence[Text], rng: np.random.Generator) -> Text:
    """A sentence from each of several texts, or only a word or two from each."""
    length = int(rng.integers(1, 4)) if rng.random() < 0.3 else None
    sentences = [_any_line(each, rng).text for each in (text, *others)]
    if length:
        ends = [" ".join(sentence.split()[-length:]) for sentence in sentences]
        sentences = [end.capitalize() for end in ends]
    lines = [_marked(Line(sentence), "off_topic") for sentence in sentences]
    return Text([Line(sentences[0], Opening.PARAGRAPH, faulty=None), *lines[1:]], _UNRELATED_RATING)


def with_new_ending(text: Text, rng: np.random.Generator) -> Text:
    """Its last few sentences: cut off within one, or whole but for the last full stop."""
    end = int(rng.integers(len(text.lines))) + 1
    *lines, last = (_doubted(line) for line in text.lines[max(0, end - 2) : end])
    words = last.text.split()
    is_cut_off: bool | None
    if len(words) > 3 and rng.random() < 0.55:
        kept = int(rng.integers(1, len(words) - 1))
        ending, is_cut_off = " ".join(words[:kept]), True
    else:
        ending, is_cut_off = last.text.rstrip(".!? "), False if is_closed(last.text) else None
    lines = [*lines, last._replace(text=ending or last.text)]
    lines[0] = lines[0]._replace(opening=Opening.PARAGRAPH)
    return Text(lines, None, is_cut_off=is_cut_off)
