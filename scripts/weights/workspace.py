"""Where the steps find the corpora and leave their work."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import srsly

from spacy_coherence.entities.discourse import Discourse, ParsedSentence
from spacy_coherence.models.calibration import LENGTHS
from spacy_coherence.syntax.encoder import bundled_encoder
from spacy_coherence.syntax.encoding import Encoding
from spacy_coherence.syntax.treebank import read_tree
from spacy_coherence.training import prose

_HELD_OUT_PASSAGES = 700
_HELD_OUT_SENTENCES = 40


def parse_texts(texts: Sequence[Sequence[Sequence[str]]]) -> list[list[ParsedSentence]]:
    outputs = bundled_encoder()([words for text in texts for words in text])
    return [[ParsedSentence.of(*output) for output in islice(outputs, len(text))] for text in texts]


def excerpt(text: Discourse, rng: np.random.Generator, least: int = 3) -> list[ParsedSentence]:
    size = min(len(text), round(np.exp(rng.uniform(np.log(least), np.log(LENGTHS[-1])))))
    start = 0 if rng.random() < 0.5 else int(rng.integers(len(text) - size + 1))
    return list(text.sentences[start : start + size])


@dataclass(frozen=True)
class Workspace:
    corpora: Path
    work: Path

    def write_prose(self) -> None:
        (self.work / "prose").mkdir(parents=True, exist_ok=True)
        for source in prose.SOURCES:
            srsly.write_jsonl(
                self.work / "prose" / f"{source}.jsonl", prose.read_passages(self.corpora, source)
            )

    def passages(self, split: str) -> dict[str, list[prose.Passage]]:
        def read(source: str) -> Iterator[prose.Passage]:
            for name, sentences, *rest in srsly.read_jsonl(self.work / "prose" / f"{source}.jsonl"):
                if prose.split_of(source, name) == split:
                    yield prose.Passage(
                        name, [list(map(sys.intern, words)) for words in sentences], *rest
                    )

        return {source: list(read(source)) for source in prose.SOURCES}

    def silver_documents(self) -> list[Discourse]:
        """The training passages that the teacher parsed."""
        records = (
            r
            for path in sorted((self.work / "silver").glob("*.msgpack"))
            for r in srsly.read_msgpack(path)
        )
        return [
            Discourse.of(ParsedSentence.of(read_tree(tree)) for tree in trees)
            for _, _, trees, _ in records
        ]

    def tuning_documents(self) -> list[tuple[prose.Passage, Discourse]]:
        """Held-out passages as the bundled encoder reads them, each named for its source."""
        version = bundled_encoder().version
        path = self.work / f"tuning-{version}.msgpack"
        if not path.exists():
            rng, chosen = np.random.default_rng(0), []
            for source, texts in self.passages("tune").items():
                count = round(
                    _HELD_OUT_PASSAGES
                    * prose.SOURCES[source][1]
                    * (2 if source == "onestopenglish" else 1)
                )
                long_enough = [text for text in texts if len(text.sentences) >= 5]
                chosen += [
                    (source, long_enough[k]) for k in rng.permutation(len(long_enough))[:count]
                ]
            parsed = parse_texts([passage.sentences[:_HELD_OUT_SENTENCES] for _, passage in chosen])
            stored = [
                [(str(s.tree), s.encoding and s.encoding.to_bytes()) for s in sentences]
                for sentences in parsed
            ]
            srsly.write_msgpack(path, list(zip(chosen, stored, strict=True)))
        return [
            (
                prose.Passage(*passage),
                Discourse.of(
                    (ParsedSentence.of(read_tree(t), Encoding.from_bytes(e)) for t, e in sentences),
                    source,
                    encoder=version,
                ),
            )
            for (source, passage), sentences in srsly.read_msgpack(path)
        ]
