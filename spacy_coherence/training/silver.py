"""Model-labelled trees and topic vectors for part of the running text."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import srsly
import torch

from ..syntax.trees import Tree
from .backbone import Backbone
from .loop import device, half_precision
from .prose import SOURCES, Passage

logger = logging.getLogger(__name__)

LABELLED_SENTENCES = 30
_SHARD = 100
# News is the hardest genre for the parser and the rarest in the treebanks.
_EXTRA = {"wikinews": 2.5, "onestopenglish": 1.5, "government": 1.5, "wikipedia": 0.6}


@torch.no_grad()
def _topics(encoder: Backbone, sentences: Sequence[Sequence[str]]) -> np.ndarray:
    with half_precision():
        pooled = encoder([encoder.split(words) for words in sentences]).pooled[:, encoder.width :]
    return torch.nn.functional.normalize(pooled).cpu().numpy().astype("<f2")


def label_passages(
    parse: Callable[[Sequence[Sequence[str]]], Iterable[Tree]],
    base: str,
    passages: Mapping[str, Sequence[Passage]],
    count: int,
    folder: Path,
) -> None:
    """Label the opening sentences of `count` passages, skipping shards that are already written.

    base: The sentence encoder whose own vectors are the topic targets.
    """
    rng = np.random.default_rng(0)
    # Sorting by these keys draws from every source in proportion to its share.
    queue = sorted(
        ((rank + rng.random()) / (SOURCES[source][1] * _EXTRA.get(source, 1)), source, int(k))
        for source, texts in passages.items()
        for rank, k in enumerate(rng.permutation(len(texts)))
    )[:count]
    encoder = Backbone(base, layers=6).to(device(), torch.bfloat16).eval()
    folder.mkdir(parents=True, exist_ok=True)
    for at in range(0, len(queue), _SHARD):
        path = folder / f"{at:06d}.msgpack"
        if path.exists():
            continue
        shard = [
            (s, k, passages[s][k].sentences[:LABELLED_SENTENCES])
            for _, s, k in queue[at : at + _SHARD]
        ]
        trees = map(str, parse([words for *_, sentences in shard for words in sentences]))
        records = [
            [s, k, list(islice(trees, len(text))), _topics(encoder, text)] for s, k, text in shard
        ]
        srsly.write_msgpack(path.with_suffix(".partial"), records)
        path.with_suffix(".partial").replace(path)
        logger.info("labelled %d of %d passages", at + len(records), len(queue))


def read_labels(folder: Path) -> Iterable[tuple[str, int, list[str], np.ndarray]]:
    """Each labelled passage's source, index, trees and topic vectors."""
    for path in sorted(folder.glob("*.msgpack")):
        yield from srsly.read_msgpack(path)
