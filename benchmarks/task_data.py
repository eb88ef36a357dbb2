"""Translations and dialogues, arranged as the downstream tasks need them."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import spacy

from spacy_coherence.tasks.downstream import Dialogue

_SEGMENTS = (3, 12)
_SYSTEMS = 3
_TURNS = (2, 6)
_MESSAGE = re.compile(r"\[\d\d:\d\d\] <(.+?)> +(\S.*)")
_ADDRESSED = re.compile(r"[^\s:,]+")


def translations(corpora: Path, is_test: bool) -> Iterator[tuple[str, bool, str]]:
    """The document, whether this is its reference, and the text.

    Each document's opening comes with its first reference and three systems drawn at random. A
    quarter of the documents, chosen by name, are for testing.
    """
    for path in sorted((corpora / "wmt" / "xml").glob("*.xml")):
        for doc in ElementTree.parse(path).iter("doc"):
            name, references, systems = (
                f"{path.stem}/{doc.get('id')}",
                doc.findall("ref"),
                doc.findall("hyp"),
            )
            key = zlib.crc32(name.encode())
            if (key % 4 == 0) != is_test or len(list(references[0].iter("seg"))) < _SEGMENTS[0]:
                continue
            drawn = np.random.default_rng(key).permutation(len(systems))[:_SYSTEMS]
            for version in (references[0], *(systems[k] for k in drawn)):
                segments = [seg.text or "" for seg in version.iter("seg")][: _SEGMENTS[1]]
                yield name, version.tag == "ref", " ".join(segments)


def _threads(path: Path) -> Iterator[list[str]]:
    """Each reply after the messages that it answers, without the names that give it away."""
    found = [
        _MESSAGE.match(line)
        for line in path.with_name(path.name.replace("annotation", "ascii"))
        .read_text("ascii")
        .split("\n")
    ]
    names = {match[1].lower() for match in found if match}
    texts = [
        _ADDRESSED.sub(lambda word: "" if word[0].lower() in names else word[0], match[2]).strip(
            " :,"
        )
        if match
        else ""
        for match in found
    ]
    links = (sorted(map(int, line.split()[:2])) for line in path.read_text().splitlines())
    answers = {later: earlier for earlier, later in links if earlier != later}
    for reply in answers:
        thread = [reply]
        while thread[0] in answers and len(thread) <= _TURNS[1]:
            thread.insert(0, answers[thread[0]])
        if len(thread) > _TURNS[0] and all(texts[k] for k in thread):
            yield [texts[k] for k in thread]


def dialogues(corpora: Path, split: str, count: int, distractors: int) -> list[Dialogue]:
    """Dialogues drawn at random. Their distractors are the replies of other days' dialogues."""
    paths = sorted((corpora / "irc_disentanglement" / "data" / split).glob("*.annotation.txt"))
    threads = [(day, thread) for day, path in enumerate(paths) for thread in _threads(path)]
    rng, nlp = np.random.default_rng(0), spacy.blank("en")
    days, drawn = zip(*(threads[k] for k in rng.permutation(len(threads))[:count]), strict=True)
    words = [
        [[token.text for token in nlp.make_doc(text) if not token.is_space] for text in thread]
        for thread in drawn
    ]
    return [
        Dialogue(
            thread[:-1],
            [
                thread[-1],
                *(
                    words[k][-1]
                    for k in rng.choice(
                        np.flatnonzero(np.array(days) != day), distractors, replace=False
                    )
                ),
            ],
        )
        for day, thread in zip(days, words, strict=True)
    ]
