"""The permitted texts that have prompts, with their sentences' topic vectors."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
import srsly

from spacy_coherence.assessment.relevance.gist import topic_vectors
from spacy_coherence.syntax.encoder import bundled_encoder
from spacy_coherence.syntax.encoding import TOPIC_SIZE
from spacy_coherence.syntax.sentences import find_sentences

from .judged import typed_text, written_records
from .workspace import Workspace

_MOST_CHARACTERS = 1600
_TEXTS_A_PROMPT = 2


class Prompted(NamedTuple):
    """paragraphs: The number of each sentence's paragraph. vectors: Each one's topic."""

    prompt: str
    text: str
    source: str
    split: str
    sentences: list[str]
    paragraphs: list[int]
    vectors: np.ndarray

    def by_paragraph(self) -> list[tuple[str, np.ndarray]]:
        groups = groupby(range(len(self.sentences)), self.paragraphs.__getitem__)
        members = [list(group) for _, group in groups]
        return [(" ".join(self.sentences[k] for k in own), self.vectors[own]) for own in members]

    def fold(self, folds: int) -> int:
        return zlib.crc32(self.prompt.encode()) % folds


def records(corpora: Path) -> Iterator[dict[str, Any]]:
    """Every permitted text, with or without a prompt. No development prompt is trained on."""
    judged = list(srsly.read_jsonl(corpora / "judged" / "labelled.jsonl"))
    judged += [
        record | {"text": typed_text(record), "source": "written"}
        for record in written_records(corpora)
    ]
    held_out = {record.get("prompt") for record in judged if record["split"] == "dev"} - {None}
    for record in [*judged, *srsly.read_jsonl(corpora / "unlabelled" / "texts.jsonl")]:
        if record.get("split") == "dev" or record.get("prompt") not in held_out:
            yield {"split": "train"} | record


def _encoded(chosen: Sequence[dict[str, Any]]) -> Iterator[list[Any]]:
    nlp = spacy.blank("en")
    for record in chosen:
        text = (
            record["text"] if record["source"] == "written" else record["text"][:_MOST_CHARACTERS]
        )
        if sentences := find_sentences(nlp.make_doc(text)):
            vectors = topic_vectors(bundled_encoder(), [sentence.words for sentence in sentences])
            yield [
                record["prompt"],
                text,
                record["source"],
                record["split"],
                [" ".join(sentence.words) for sentence in sentences],
                [sentence.paragraph for sentence in sentences],
                vectors.astype("<f2").tobytes(),
            ]


def prompted_texts(space: Workspace) -> list[Prompted]:
    path = space.work / f"prompted-{bundled_encoder().version}.msgpack"
    if not path.exists():
        uses: Counter[str] = Counter()
        chosen = []
        for record in records(space.corpora):
            # Summaries were asked for in general words, and weak stories ignore their prompts.
            is_sound = record.get("genre") != "story" or record["coherence"] >= 50
            if record.get("prompt") and record["source"] != "squality" and is_sound:
                uses[record["prompt"]] += 1
                if uses[record["prompt"]] <= _TEXTS_A_PROMPT or record["source"] == "written":
                    chosen.append(record)
        space.work.mkdir(parents=True, exist_ok=True)
        srsly.write_msgpack(path, list(_encoded(chosen)))
    return [
        Prompted._make([*rest, np.frombuffer(vectors, "<f2").reshape(-1, TOPIC_SIZE).astype("f")])
        for *rest, vectors in srsly.read_msgpack(path)
    ]
