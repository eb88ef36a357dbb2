"""The papers' figures beside ours: `python -m benchmarks.replication CORPORA PAGE.md`."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import typer

from spacy_coherence.cli.tasks import released_orders
from spacy_coherence.entities.discourse import Discourse, ParsedSentence
from spacy_coherence.entities.resolver import bundled_resolver
from spacy_coherence.models.joint import Joint, OrderModel
from spacy_coherence.models.orders import kendall_tau
from spacy_coherence.models.registry import load_model, model_class
from spacy_coherence.models.search import best_order
from spacy_coherence.syntax.treebank import read_documents
from spacy_coherence.tasks import discrimination, insertion
from spacy_coherence.tasks.agreement import interval

from . import data


class Row(NamedTuple):
    data: str
    model: str
    measure: str
    published: float | None
    ours: float
    bounds: Sequence[float]

    def __str__(self) -> str:
        scale, digits = (
            (1, 2) if self.measure == "tau" else (100, 2 if "WSJ grids" in self.data else 1)
        )
        ours, low, high = (f"{value * scale:.{digits}f}" for value in (self.ours, *self.bounds))
        published = "" if self.published is None else f"{self.published:g}"
        return (
            f"| {self.data} | {self.model} | {self.measure} | {published} | {ours} | {low} to "
            f"{high} |"
        )


def _mean(values: Sequence[float]) -> tuple[float, list[float]]:
    array = np.array(values)
    return float(array.mean()), interval(len(array), lambda rows: array[rows].mean()).tolist()


def _accuracy(
    contests: Sequence[discrimination.Contest], measure: str = "accuracy"
) -> tuple[float, list[float]]:
    table = np.array([contest for contest in contests if contest.pairs])

    def over(rows: np.ndarray) -> float:
        return discrimination.summarise([discrimination.Contest(*table[rows].sum(0))])[measure]

    return over(np.arange(len(table))), interval(len(table), over).tolist()


def _discrimination(
    model: OrderModel, texts: Sequence[Discourse], measure: str = "accuracy"
) -> tuple[float, list[float]]:
    return _accuracy(
        [discrimination.discriminate(model, t, discrimination.random_orders(t)) for t in texts],
        measure,
    )


def _insertion(model: OrderModel, texts: Sequence[Discourse]) -> tuple[float, list[float]]:
    return _mean(
        [
            insertion.judge(insertion.insertion_scores(model.prepare(t))).perfect.mean()
            for t in texts
        ]
    )


def _train(name: str, texts: Sequence[Discourse], **settings: Any) -> OrderModel:
    return model_class(name).train(texts, **settings)


def wsj_grids(corpora: Path, steps: int) -> Iterator[Row]:
    paths = data.wsj_grid_paths(corpora, "test")
    train, test = data.grids(data.wsj_grid_paths(corpora, "train_dev")), data.grids(paths)
    orders = [released_orders(path, text, 20) for path, text in zip(paths, test, strict=True)]
    for name, published in {
        "grid": (81.58, 81.60, 22.13),
        "graph": (64.23, 65.01, 11.93),
        "extended-grid": (84.95, 84.95, 23.28),
    }.items():
        model = _train(name, train)
        contests = [
            discrimination.discriminate(model, *pair) for pair in zip(test, orders, strict=True)
        ]
        yield Row("WSJ grids", name, "accuracy", published[0], *_accuracy(contests))
        yield Row("WSJ grids", name, "F", published[1], *_accuracy(contests, "f"))
        yield Row("WSJ grids", name, "insertion", published[2], *_insertion(model, test))


def wsj_sample(corpora: Path, steps: int) -> Iterator[Row]:
    texts, where = data.wsj_sample(corpora), "WSJ sample; bundled models (different data)"
    for names, published in {
        ("grid",): (73.2, 18.1),
        ("discourse-new",): (72.7, 16.7),
        ("pronoun",): (63.1, 13.9),
        ("grid", "discourse-new"): (77.6, 21.5),
        ("grid", "discourse-new", "pronoun"): (78.2, 22.7),
    }.items():
        model = Joint([load_model(name) for name in names])
        yield Row(where, " + ".join(names), "F", published[0], *_discrimination(model, texts, "f"))
        yield Row(where, " + ".join(names), "insertion", published[1], *_insertion(model, texts))


def accidents(corpora: Path, steps: int) -> Iterator[Row]:
    train, test = (data.reports(corpora, "ntsb", split) for split in ("train", "test"))
    for name, (accuracy, tau) in {
        "barzilay-lapata": (90, None),
        "grid": (81, 0.17),
        "content-hmm": (74, 0.44),
        "mixture": (None, 0.5),
        "topic-grid": (94, 0.5),
    }.items():
        model = _train(name, train, **({"length": 4} if name == "barzilay-lapata" else {}))
        yield Row(
            "Accidents, our parses", name, "accuracy", accuracy, *_discrimination(model, test)
        )
        if tau:
            found = [
                best_order(model.prepare(t), discrimination.document_rng(t, 0), steps) for t in test
            ]
            yield Row(
                "Accidents, our parses",
                name,
                "tau",
                tau,
                *_mean([kendall_tau(order) for order in found]),
            )
    yield Row(
        "Accidents, our parses",
        "grid, bundled (not adapted)",
        "accuracy",
        None,
        *_discrimination(load_model("grid"), test),
    )

    def released(split: str) -> list[list[Discourse]]:
        """Each report's grids, the original first."""
        folder = corpora / "barzilay_lapata" / "data" / "barzilay" / "grids" / split / "ntsb"
        originals = sorted(folder.glob("*.perm-1-p.parsed.grid"))
        return [
            data.grids(
                [
                    first,
                    *sorted(set(folder.glob(first.name.replace("perm-1-", "perm-*-"))) - {first}),
                ]
            )
            for first in originals
        ]

    def differing(grids: list[Discourse]) -> list[Discourse]:
        return [
            other
            for other in grids[1:]
            if sorted(str(other.grid).split("\n")) != sorted(str(grids[0].grid).split("\n"))
        ]

    ranker = model_class("barzilay-lapata").train_on_pairs(
        [(g[0], other) for g in released("train") for other in differing(g)], length=4
    )
    leads = [
        ranker.text_score(g[0]) - np.array([ranker.text_score(other) for other in differing(g)])
        for g in released("test")
    ]
    yield Row(
        "Accidents, released grids",
        "barzilay-lapata",
        "accuracy",
        90,
        *_accuracy(list(map(discrimination.contest, leads))),
    )


# By corpus, coreference and sampler: the paper's best metric and number of ranks, then its two
# accuracies.
_FENG_HIRST = {
    ("apws", "oracular", "uniform"): ("ed", 3, 86.8, 85.3),
    ("apws", "oracular", "near"): ("ed", None, 87.9, 85.3),
    ("apws", "resolved anew", "uniform"): ("ed", 4, 77.4, 71.7),
    ("apws", "resolved anew", "near"): ("tau", 3, 55.9, 49.2),
    ("apws", "no", "uniform"): ("tau", 4, 82.8, 83.7),
    ("apws", "no", "near"): ("ed", 5, 86.7, 82.6),
    ("ntsb", "oracular", "uniform"): ("ac", 3, 83.3, 83.2),
    ("ntsb", "oracular", "near"): ("ed", 4, 86.3, 81.7),
    ("ntsb", "resolved anew", "uniform"): ("ac", 3, 74.5, 73.8),
    ("ntsb", "resolved anew", "near"): ("ed", 5, 52.3, 53.2),
    ("ntsb", "no", "uniform"): ("ac", 3, 84.2, 80.1),
    ("ntsb", "no", "near"): ("ac", None, 86.6, 77.5),
}


def _resolved(text: Discourse, condition: str) -> Discourse:
    if condition == "no":
        return text
    resolved = Discourse.of(text.sentences, text.name, resolver=bundled_resolver())
    return replace(resolved, resolver=None) if condition == "oracular" else resolved


def multiple_ranks(corpora: Path, steps: int) -> Iterator[Row]:
    for (kind, corpus), condition in product(
        {"apws": "Earthquakes", "ntsb": "Accidents"}.items(), ("oracular", "resolved anew", "no")
    ):
        train, test = (
            [_resolved(t, condition) for t in data.reports(corpora, kind, split)]
            for split in ("train", "test")
        )
        for sampler, label in (("uniform", "PS_BL"), ("near", "PS_M")):
            metric, ranks, *published = _FENG_HIRST[kind, condition, sampler]
            where = f"{corpus}, {condition} coreference, {label}".replace(
                "resolved anew coreference", "coreference resolved anew"
            )
            model = _train(
                "multiple-rank", train, sampler=sampler, metric=metric, ranks=ranks, length=3
            )
            yield Row(
                where,
                f"multiple-rank ({metric}, {ranks or 'raw'})",
                "accuracy",
                published[0],
                *_discrimination(model, test),
            )
            model = _train("barzilay-lapata", train, sampler=sampler, length=3)
            yield Row(
                where, "barzilay-lapata", "accuracy", published[1], *_discrimination(model, test)
            )


def summaries(corpora: Path, steps: int) -> Iterator[Row]:
    folder = corpora / "duc2003_coherence" / "data"
    paths = {
        path.name.removesuffix(".parsed.ner"): path
        for path in sorted((folder / "summary").glob("*.ner"))
    }
    train, test = (
        [line.split()[:2] for line in (folder / f"duc03.pairs.{split}").read_text().splitlines()]
        for split in ("train_dev", "test.gold")
    )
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

    def ranked(
        model: OrderModel, texts: dict[str, Discourse], pairs: Sequence[Sequence[str]]
    ) -> tuple[float, list[float]]:
        figures = discrimination.rank_pairs(
            model.text_score, [(texts[a], texts[b]) for a, b in pairs]
        )
        return figures["accuracy"], figures["accuracy_interval"]

    def ranker(
        name: str, texts: dict[str, Discourse], pairs: Sequence[Sequence[str]], **settings: Any
    ) -> OrderModel:
        return model_class(name).train_on_pairs(
            [(texts[a], texts[b]) for a, b in pairs], **settings
        )

    grids = dict(
        zip(paths, data.grids([Path(f"{path}.EGrid") for path in paths.values()]), strict=True)
    )
    yield Row(
        "DUC 2003, released grids",
        "graph",
        "accuracy",
        80.0,
        *ranked(_train("graph", []), grids, test),
    )
    yield Row(
        "DUC 2003, released grids",
        "barzilay-lapata",
        "accuracy",
        83.8,
        *ranked(ranker("barzilay-lapata", grids, train), grids, test),
    )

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
        texts = {name: _resolved(text, condition) for name, text in trees.items()}
        models = {
            f"multiple-rank ({metric})": ranker("multiple-rank", texts, references, metric=metric)
            for metric in ("ac", "ed")
        }
        models["barzilay-lapata"] = ranker("barzilay-lapata", texts, train)
        where = f"DUC 2003, released trees, {'no ' * (condition == 'no')}coreference"
        for (name, model), (same, full) in zip(models.items(), figures, strict=True):
            yield Row(where, name, "same cluster", same, *ranked(model, texts, test))
            yield Row(where, name, f"all {len(across)} pairs", full, *ranked(model, texts, across))


_PARTS = {
    part.__name__: part for part in (wsj_grids, wsj_sample, accidents, multiple_ranks, summaries)
}
_HEADER = "| Data | Model | Measure | Published | Ours | 95% interval |\n|---|---|---|---|---|---|"


def main(corpora: Path, output: Path, steps: int = 300, only: list[str] | None = None) -> None:
    """Replace the table at the end of a Markdown page. steps: Annealing steps for each sentence."""
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    lines = [_HEADER]
    for row in (row for name in only or _PARTS for row in _PARTS[name](corpora, steps)):
        logging.info("%s", row)
        lines.append(str(row))
    introduction = output.read_text("utf8").split(_HEADER)[0] if output.exists() else ""
    output.write_text(introduction + "\n".join(lines) + "\n", "utf8")


if __name__ == "__main__":
    typer.run(main)
