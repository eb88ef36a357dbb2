"""Ranking the summaries of DUC 2003."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any

from spacy_coherence.entities.discourse import Discourse, ParsedSentence
from spacy_coherence.models.joint import TextModel
from spacy_coherence.models.registry import model_class
from spacy_coherence.syntax.treebank import read_documents
from spacy_coherence.tasks import downstream
from spacy_coherence.training.any_model import train_any_on_pairs

from .. import data
from ..lab import Lab
from .classic import resolved
from .rows import Row, named

Names = Sequence[Sequence[str]]

# Accuracy without and with training on the WSJ first
_NETWORKS = {"grid-cnn": (85.0, 86.3), "extended-grid-cnn": (86.3, 87.5)}
_EXTRACTIVE = {"grid": 0.52, "grid-cnn": 0.70}
_FEW_PAIRS = {"epochs": 30, "patience": 30, "learning_rate": 0.0005}


def _corpus(lab: Lab) -> tuple[Path, dict[str, Path], Names, Names]:
    """Its folder, each summary's trees by name, and the training and test pairs."""
    folder = lab.corpora / "duc2003_coherence" / "data"
    paths = {
        path.name.removesuffix(".parsed.ner"): path
        for path in sorted((folder / "summary").glob("*.ner"))
    }
    train, test = (
        [line.split()[:2] for line in (folder / f"duc03.pairs.{split}").read_text().splitlines()]
        for split in ("train_dev", "test.gold")
    )
    return folder, paths, train, test


def _ranked(
    model: TextModel, texts: dict[str, Discourse], pairs: Names, measure: str = "accuracy"
) -> tuple[float, list[float]]:
    rows = {name: k for k, name in enumerate(texts)}
    groups, scores = (
        downstream.pair_groups((rows[a], rows[b]) for a, b in pairs),
        model.text_scores(list(texts.values())),
    )
    figures = (downstream.agreement if measure == "ac1" else downstream.accuracy)(groups, scores)
    return named(figures, measure)


def _ranker(name: str, texts: dict[str, Discourse], pairs: Names, **settings: Any) -> TextModel:
    return model_class(name).train_on_pairs([(texts[a], texts[b]) for a, b in pairs], **settings)


def duc_grids(lab: Lab) -> Iterator[Row]:
    _, paths, train, test = _corpus(lab)
    grids = dict(
        zip(paths, data.grids([Path(f"{path}.EGrid") for path in paths.values()]), strict=True)
    )
    where = "DUC 2003, released grids"
    yield Row(
        where, "graph", "accuracy", 80.0, *_ranked(model_class("graph").train([]), grids, test)
    )
    yield Row(
        where,
        "barzilay-lapata",
        "accuracy",
        83.8,
        *_ranked(_ranker("barzilay-lapata", grids, train), grids, test),
    )
    pairs = [(grids[a], grids[b]) for a, b in train]
    for name, (alone, after_wsj) in _NETWORKS.items():
        for label, start, published in (
            (name, None, alone),
            (f"{name}, pre-trained", lab.on_wsj_grids(name), after_wsj),
        ):
            model = train_any_on_pairs(name, pairs, _FEW_PAIRS, start)
            yield Row(where, label, "accuracy", published, *_ranked(model, grids, test))
    for name, published in _EXTRACTIVE.items():
        yield Row(
            where,
            f"{name}, trained on the WSJ alone",
            "AC1",
            published,
            *_ranked(lab.on_wsj_grids(name), grids, test, "ac1"),
        )


def duc_trees(lab: Lab) -> Iterator[Row]:
    folder, paths, train, test = _corpus(lab)
    rated = {
        f"{cluster}.M.100.T.{system}.html": float(score)
        for cluster, system, score in map(
            str.split, (folder / "duc03.test.score").read_text().splitlines()
        )
    }
    across = [
        sorted(pair, key=lambda name: -rated[name])
        for pair in combinations(sorted(rated.keys() & paths.keys()), 2)
        if rated[pair[0]] != rated[pair[1]]
    ]
    trees = {
        name: Discourse.of(
            ParsedSentence.of(t) for d in read_documents(path.read_text("latin-1")) for t in d
        )
        for name, path in paths.items()
    }
    # A summary by a person (lettered) is the reference for the systems' (numbered) of its cluster.
    known = sorted({name for pair in train for name in pair})
    references = [
        (a, b)
        for a, b in product(known, known)
        if a[:6] == b[:6] and a.split(".")[4].isalpha() and b.split(".")[4].isdigit()
    ]
    published = {
        "oracular": ((82.5, 72.6), (81.3, 73.0), (78.8, 70.9)),
        "no": ((76.3, 72.0), (78.8, 71.7), (80.8, 72.3)),
    }
    for condition, figures in published.items():
        texts = {name: resolved(text, condition) for name, text in trees.items()}
        models = {
            f"multiple-rank ({metric})": _ranker("multiple-rank", texts, references, metric=metric)
            for metric in ("ac", "ed")
        }
        models["barzilay-lapata"] = _ranker("barzilay-lapata", texts, train)
        where = f"DUC 2003, released trees, {'no ' * (condition == 'no')}coreference"
        for (name, model), (same, full) in zip(models.items(), figures, strict=True):
            yield Row(where, name, "same cluster", same, *_ranked(model, texts, test))
            yield Row(where, name, f"all {len(across)} pairs", full, *_ranked(model, texts, across))
