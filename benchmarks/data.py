"""The evaluation corpora, as the models read them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from scripts.weights.workspace import parse_texts
from spacy_coherence.batch.running import Setup, discourses
from spacy_coherence.batch.workers import Workers, run
from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.formats.inputs import read_paths
from spacy_coherence.formats.records import Columns, Record
from spacy_coherence.syntax.encoder import bundled_encoder
from spacy_coherence.syntax.treebank import read_documents
from spacy_coherence.training import prose


def parsed(texts: Sequence[Sequence[Sequence[str]]]) -> list[Discourse]:
    """Texts that are already split into sentences and words."""
    return [
        Discourse.of(sentences, encoder=bundled_encoder().version)
        for sentences in parse_texts(texts)
    ]


def read(texts: Sequence[str]) -> list[Discourse]:
    """Raw texts, as the commands read them."""
    return list(
        run(
            discourses,
            Setup(),
            [Record(str(k), text) for k, text in enumerate(texts)],
            Workers(1),
        )
    )


@cache
def openings(corpora: Path) -> list[Discourse]:
    """The first 20 sentences of up to 2,500 training texts from each of five sources."""
    rng, texts = np.random.default_rng(0), []
    for source in ("slate", "wikipedia", "wikinews", "onestopenglish", "government"):
        whole = [
            p
            for p in prose.read_passages(corpora, source)
            if p.opens and prose.split_of(source, p.name) == "train"
        ]
        texts += [whole[k].sentences[:20] for k in rng.permutation(len(whole))[:2500]]
    return parsed(texts)


def doc_of(nlp: spacy.Language, sentences: Sequence[Sequence[str]]) -> Doc:
    words = [word for sentence in sentences for word in sentence]
    return Doc(
        nlp.vocab,
        words,
        sent_starts=[k == 0 for sentence in sentences for k in range(len(sentence))],
    )


@cache
def wsj_sample(corpora: Path) -> list[Discourse]:
    """Parsed from its words, not from its trees."""
    files = sorted((corpora / "wsj_sample").glob("*.mrg"))
    texts = [
        [tree.words() for tree in trees]
        for path in files
        for trees in read_documents(path.read_text())
    ]
    return parsed([text for text in texts if len(text) > 1])


def grids(paths: Sequence[Path]) -> list[Discourse]:
    return [record.grid for record in read_paths(paths, Columns()) if record.grid is not None]


def wsj_grid_paths(corpora: Path, split: str) -> list[Path]:
    names = (corpora / "wsj_grids" / "data" / f"wsj.{split}").read_text().split()
    return [corpora / "wsj_grids" / f"{name}.EGrid" for name in names]


@cache
def reports(corpora: Path, kind: str, split: str) -> list[Discourse]:
    """The Earthquakes ("apws") or Accidents ("ntsb") reports, without the id on each line."""
    tokenize, texts = spacy.blank("en").tokenizer, []
    paths = sorted((corpora / "barzilay_lapata" / "data" / "raw" / kind / split).iterdir())
    for path in paths:
        lines = [
            fields[1:]
            for line in path.read_text("latin-1").splitlines()
            if len(fields := line.split()) > 1
        ]
        texts.append([[token.text for token in tokenize(" ".join(words))] for words in lines])
    return [
        replace(text, name=path.name)
        for text, path in zip(parsed(texts), paths, strict=True)
        if len(text) > 1
    ]
