"""Sound development texts, and the same with faults put in."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from scripts import rated_sets
from scripts.weights.judged import typed_text
from spacy_coherence.formats.records import Record

_ASSETS = Path(__file__).parents[2] / "assets"
GOOD_RATING = 85
_FILLERS = ("!", " the", "\nThank you", "\n\n## Summary", " ha", " 😀")
# A cut at a stop or at the end of a line leaves no trace in the text.
_INSIDE_A_SENTENCE = re.compile(r"(?<![.!?\s])(?<![.!?][\"”)*]) (?=\S)")


def _development(corpora: Path, name: str) -> list[dict[str, Any]]:
    return [r for r in srsly.read_jsonl(corpora / "judged" / name) if r["split"] == "dev"]


def answers(corpora: Path, least: int = 0, most: int = 100) -> list[Record]:
    return [
        Record(r["id"], r["text"], prompt=r["prompt"])
        for r in _development(corpora, "labelled.jsonl")
        if r["genre"] == "answer" and least <= r["coherence"] <= most
    ]


def structured() -> list[Record]:
    return [
        Record(r["id"], r["response"], prompt=r["prompt"])
        for r in srsly.read_jsonl(_ASSETS / "answers.jsonl")
    ]


def reworded() -> list[Record]:
    """Texts that make one point over and over, in other words each time."""
    lines = (_ASSETS / "reworded.txt").read_text("utf8").splitlines()
    return [Record(str(k), line) for k, line in enumerate(lines)]


def written(corpora: Path) -> list[Record]:
    return [
        Record(r["id"], typed_text(r), prompt=r["prompt"])
        for r in _development(corpora, "written.jsonl")
    ]


def contradictions(corpora: Path) -> Iterator[Record]:
    for record in _development(corpora, "written.jsonl"):
        for edit in record["edits"]:
            if edit.get("kind") == "contradiction":
                sentences, k = list(record["sentences"]), edit["sentence"]
                kept = "" if edit["how"] == "replace" else f"{sentences[k]} "
                sentences[k] = kept + edit["text"]
                text = typed_text(record | {"sentences": sentences})
                yield Record(record["id"], text, prompt=record["prompt"])


def cut_short(records: Sequence[Record], rng: np.random.Generator) -> Iterator[Record]:
    """Each text twice, stopped at a random space inside a sentence of its last two thirds."""
    for record in records:
        text = record.text or ""
        places = [space.start() for space in _INSIDE_A_SENTENCE.finditer(text, len(text) // 3)]
        for place in rng.permutation(places)[:2]:
            yield Record(record.id, text[:place], prompt=record.prompt)


def looped(records: Sequence[Record], rng: np.random.Generator) -> Iterator[Record]:
    """Each text with a filler, its last sentence and a phrase inside it, said over and over."""
    for record in records:
        text = record.text or ""
        words, last = text.split(" "), re.split(r"(?<=[.!?]) |\n", text.strip())[-1]
        at = int(rng.integers(len(words)))
        phrase = words[at : at + int(rng.integers(2, 9))] * int(rng.integers(10, 20))
        for faulty in (
            text + str(rng.choice(_FILLERS)) * int(rng.integers(40, 200)),
            text + f" {last}" * int(rng.integers(4, 10)),
            " ".join([*words[:at], *phrase, *words[at:]]),
        ):
            yield Record(record.id, faulty, prompt=record.prompt)


def ellipse(corpora: Path) -> list[Record]:
    """Real essays, each with the title of its task."""
    rows = enumerate(rated_sets.ellipse(corpora))
    return [Record(str(k), row.text, prompt=row.group) for k, row in rows]
