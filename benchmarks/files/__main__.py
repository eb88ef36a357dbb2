"""Prints the table of docs/files.md: `python -m benchmarks.files CORPORA`. Needs LibreOffice."""

import os

os.environ["OMP_NUM_THREADS"] = "1"  # Before numpy starts its threads

import csv  # noqa: E402
import random  # noqa: E402
import subprocess  # noqa: E402
import tempfile  # noqa: E402
import time  # noqa: E402
from collections.abc import Sequence  # noqa: E402
from pathlib import Path  # noqa: E402

import spacy  # noqa: E402
import typer  # noqa: E402

from spacy_coherence.formats.documents import Document, read_document  # noqa: E402
from spacy_coherence.syntax.sentences import find_sentences  # noqa: E402

from .essays import TITLE, flat_document  # noqa: E402

ENDINGS = ("docx", "odt", "rtf", "html", "pdf")
_TIMED_ESSAYS = 10
_BLANK = spacy.blank("en")


def sample(corpora: Path, count: int, seed: int) -> list[list[str]]:
    """Essays as their paragraphs."""
    with (corpora / "ellipse" / "essays.csv").open(encoding="utf-8", newline="") as file:
        texts = [row["full_text"] for row in csv.DictReader(file)]
    return [
        [" ".join(line.split()) for line in text.splitlines() if line.strip()]
        for text in random.Random(seed).sample(texts, count)
    ]


def write_files(essays: Sequence[Sequence[str]], folder: Path, seed: int) -> None:
    rng, sources = random.Random(seed), [folder / f"{k}.fodt" for k in range(len(essays))]
    for source, paragraphs in zip(sources, essays, strict=True):
        source.write_text(flat_document(paragraphs, rng), encoding="utf-8")
    for ending in ENDINGS:
        command = ["soffice", "--headless", "--convert-to", ending, "--outdir", str(folder)]
        subprocess.run([*command, *map(str, sources)], check=True, capture_output=True)


def plain(paragraphs: Sequence[str]) -> Document:
    return Document("\n\n".join([TITLE, *paragraphs]), None)


def sentences(document: Document) -> list[tuple[str, ...]]:
    found = find_sentences(_BLANK(document.text), document.blocks)
    return [tuple(sentence.words) for sentence in found]


def _scoring_seconds(texts: Sequence[str]) -> float:
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"threads": 1})
    nlp("The models load on the first text. It is not timed.")
    start = time.process_time()
    list(nlp.pipe(texts))
    return (time.process_time() - start) / len(texts)


def _row(files: Sequence[bytes], ending: str, expected: Sequence[Document], scoring: float) -> str:
    read_document(files[0], ending)  # Imports are not timed.
    start = time.process_time()
    documents = [read_document(data, ending) for data in files]
    seconds = (time.process_time() - start) / len(files)
    pairs = [
        (sentences(own), sentences(other)) for own, other in zip(documents, expected, strict=True)
    ]
    same = sum(own == other for own, other in pairs)
    found = sum(sentence in own for own, other in pairs for sentence in other)
    share = found / sum(len(other) for _, other in pairs)
    alone = sum(sentences(own) == sentences(Document(own.text, None)) for own in documents)
    return f"| {ending} | {same} | {share:.1%} | {alone} | {seconds / scoring:.1%} |"


def main(corpora: Path, essays: int = 60, seed: int = 0) -> None:
    chosen = sample(corpora, essays, seed)
    expected = list(map(plain, chosen))
    scoring = _scoring_seconds([document.text for document in expected[:_TIMED_ESSAYS]])
    print("| Format | Essays the same | Sentences the same | Same without blocks | Time added |")
    print("|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        write_files(chosen, Path(scratch), seed)
        for ending in ENDINGS:
            files = [Path(scratch, f"{k}.{ending}").read_bytes() for k in range(essays)]
            print(_row(files, f".{ending}", expected, scoring), flush=True)


if __name__ == "__main__":
    typer.run(main)
