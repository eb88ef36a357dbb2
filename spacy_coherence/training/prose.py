"""The permitted corpora of running text, as documents."""

import csv
import html
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import spacy

from ..syntax.sentences import find_sentences

_MAX_WORDS = 70
_MIN_SENTENCES = 3
_MAX_SENTENCES = 120


class Passage(NamedTuple):
    """Consecutive sentences. `opens` and `closes` tell whether they start and end a whole text."""

    name: str
    sentences: list[list[str]]
    paragraphs: list[int]
    opens: bool
    closes: bool


Texts = Iterator[tuple[str, str]]


def _files(folder: Path, pattern: str) -> Texts:
    for path in sorted(folder.rglob(pattern)):
        if path.name != "SOURCE.txt":
            yield path.stem, path.read_text("utf-8-sig", "replace")


def _oanc(part: str) -> Callable[[Path], Texts]:
    def read(corpora: Path) -> Texts:
        for name, text in _files(corpora / "oanc" / part, "*.txt"):
            text = re.sub(r" ?\[[\d,– ]+\]", "", html.unescape(text))
            if "slate" in part:  # Markup has left stray line breaks and spaces within paragraphs.
                text = re.sub(r"(?<=\w) ([,.]) ", r"\1 ", re.sub(r"(?<=\S)\n(?=\S)", " ", text))
            if "newsquiz@" not in text:
                yield name, text

    return read


def _wikipedia(corpora: Path) -> Texts:
    for _, text in _files(corpora / "wikipedia", "wiki_*"):
        for name, article in re.findall(r'<doc id="(\d+)".*?>\n.*?\n(.*?)</doc>', text, re.DOTALL):
            if "may refer to" not in article[:300] and "formula_" not in article:
                yield name, re.sub(r" \([ ,;]*\)", "", article[:5000].rsplit("\n\n", 1)[0])


def _wikinews(corpora: Path) -> Texts:
    for path in sorted((corpora / "wikinews").rglob("*.csv")):
        with path.open(encoding="utf8", newline="") as file:
            yield from ((row["title"], row["text"]) for row in csv.DictReader(file))


def _onestopenglish(corpora: Path) -> Texts:
    # The three levels of an article share a name, and so a side of the split.
    for name, text in _files(corpora / "onestopenglish", "*-???.txt"):
        yield name[:-4], text.removeprefix("Intermediate")


def _openstax(corpora: Path) -> Texts:
    for name, text in _files(corpora / "openstax", "m*.md"):
        text = re.sub(r"\{:[^}]*\}| ?\(\[\\\[link\\\]\]\([^)]*\)\)", "", text)
        for section in re.split(r"\n#+ .*", text):
            paragraphs = [
                p for p in section.split("\n\n") if re.fullmatch(r"[A-Z][^<\\\n]{150,}", p)
            ]
            yield name, "\n\n".join(paragraphs)


def _fairytaleqa(corpora: Path) -> Texts:
    for path in sorted((corpora / "fairytaleqa").rglob("*-story.csv")):
        with path.open(encoding="utf8", newline="") as file:
            yield path.stem, "\n\n".join(row["text"] for row in csv.DictReader(file))


def _litbank(corpora: Path) -> Texts:
    for name, text in _files(corpora / "litbank" / "original", "*.txt"):
        yield name, text[5000:120_000].split("\n\n", 1)[-1]


# Each source, with its share of the passages that the encoder trains on.
SOURCES: dict[str, tuple[Callable[[Path], Texts], float]] = {
    "slate": (_oanc("data/slate"), 0.30),
    "wikipedia": (_wikipedia, 0.22),
    "openstax": (_openstax, 0.06),
    "wikinews": (_wikinews, 0.10),
    "government": (_oanc("technical/government"), 0.08),
    "onestopenglish": (_onestopenglish, 0.06),
    "fairytaleqa": (_fairytaleqa, 0.04),
    "travel": (_oanc("written_2/travel_guides"), 0.02),
    "plos": (_oanc("technical/plos"), 0.03),
    "non-fiction": (_oanc("written_2/non-fiction"), 0.025),
    "911report": (_oanc("technical/911report"), 0.03),
    "sotu": (lambda corpora: _files(corpora / "sotu", "*.txt"), 0.02),
    "litbank": (_litbank, 0.015),
}


def split_of(source: str, name: str) -> str:
    """ "train", "tune" (calibration and thresholds) or "test", fixed by the text's name."""
    bucket = zlib.crc32(name.encode()) % (7 if source == "onestopenglish" else 20)
    return {0: "test", 1: "tune"}.get(bucket, "train")


def read_passages(corpora: Path, source: str) -> Iterator[Passage]:
    """A source's texts, cut where a sentence is too long to train on and every 120 sentences."""
    nlp = spacy.blank("en")
    for name, text in SOURCES[source][0](corpora):
        sentences = find_sentences(nlp.make_doc(text[: nlp.max_length]))
        start = 0
        for end in range(len(sentences) + 1):
            is_long = end < len(sentences) and len(sentences[end].words) > _MAX_WORDS
            if is_long or end == len(sentences) or end - start == _MAX_SENTENCES:
                run = sentences[start:end]
                closed = sum(any(w in ".?!" for w in s.words[-2:]) for s in run)
                if len(run) >= _MIN_SENTENCES and closed >= 0.85 * len(run):
                    yield Passage(
                        name,
                        [s.words for s in run],
                        [s.paragraph for s in run],
                        start == 0 and source not in ("litbank", "openstax"),
                        end == len(sentences) and source not in ("litbank", "wikipedia"),
                    )
                start = end + is_long
