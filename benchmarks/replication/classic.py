"""The classic models on the WSJ sample, and on the Earthquakes and Accidents reports."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.entities.resolver import bundled_resolver
from spacy_coherence.models.base import Model
from spacy_coherence.models.joint import Joint
from spacy_coherence.models.orders import kendall_tau
from spacy_coherence.models.registry import load_model, model_class
from spacy_coherence.models.search import best_order
from spacy_coherence.tasks import discrimination

from .. import data
from ..lab import Lab
from .rows import Row, accuracy, against_shuffles, inserting, mean

_ANNEALING_STEPS = 300
# The rankers' transitions. For Accidents, cross-validation on the training reports chose four.
_LENGTH = {"apws": 3, "ntsb": 4}


def _train(name: str, texts: Sequence[Discourse], **settings: Any) -> Model:
    return model_class(name).train(texts, **settings)


def wsj_sample(lab: Lab) -> Iterator[Row]:
    texts, where = data.wsj_sample(lab.corpora), "WSJ sample; bundled models (different data)"
    for names, published in {
        ("grid",): (73.2, 18.1),
        ("discourse-new",): (72.7, 16.7),
        ("pronoun",): (63.1, 13.9),
        ("grid", "discourse-new"): (77.6, 21.5),
        ("grid", "discourse-new", "pronoun"): (78.2, 22.7),
    }.items():
        model = Joint([load_model(name) for name in names])
        yield Row(where, " + ".join(names), "F", published[0], *against_shuffles(model, texts, "f"))
        yield Row(where, " + ".join(names), "insertion", published[1], *inserting(model, texts))


def accidents(lab: Lab) -> Iterator[Row]:
    train, test = (data.reports(lab.corpora, "ntsb", split) for split in ("train", "test"))
    for name, (right, tau) in {
        "barzilay-lapata": (90, None),
        "grid": (81, 0.17),
        "content-hmm": (74, 0.44),
        "mixture": (None, 0.5),
        "topic-grid": (94, 0.5),
    }.items():
        model = _train(
            name, train, **({"length": _LENGTH["ntsb"]} if name == "barzilay-lapata" else {})
        )
        yield Row("Accidents, our parses", name, "accuracy", right, *against_shuffles(model, test))
        if tau:
            found = [
                best_order(model.prepare(t), discrimination.document_rng(t, 0), _ANNEALING_STEPS)
                for t in test
            ]
            yield Row(
                "Accidents, our parses",
                name,
                "tau",
                tau,
                *mean([kendall_tau(order) for order in found]),
            )
    yield Row(
        "Accidents, our parses",
        "grid, bundled (not adapted)",
        "accuracy",
        None,
        *against_shuffles(load_model("grid"), test),
    )

    linked = [[resolved(text, "oracular") for text in texts] for texts in (train, test)]
    model = _train("barzilay-lapata", linked[0], length=_LENGTH["ntsb"])
    yield Row(
        "Accidents, our parses, oracular coreference",
        "barzilay-lapata",
        "accuracy",
        90,
        *against_shuffles(model, linked[1]),
    )

    def released(split: str) -> list[list[Discourse]]:
        """Each report's grids, the original first."""
        folder = lab.corpora / "barzilay_lapata" / "data" / "barzilay" / "grids" / split / "ntsb"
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
        [(g[0], other) for g in released("train") for other in differing(g)], length=_LENGTH["ntsb"]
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
        *accuracy(list(map(discrimination.contest, leads))),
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


def resolved(text: Discourse, condition: str) -> Discourse:
    if condition == "no":
        return text
    linked = Discourse.of(text.sentences, text.name, resolver=bundled_resolver())
    return replace(linked, resolver=None) if condition == "oracular" else linked


def multiple_ranks(lab: Lab) -> Iterator[Row]:
    for (kind, corpus), condition in product(
        {"apws": "Earthquakes", "ntsb": "Accidents"}.items(), ("oracular", "resolved anew", "no")
    ):
        train, test = (
            [resolved(t, condition) for t in data.reports(lab.corpora, kind, split)]
            for split in ("train", "test")
        )
        for sampler, label in (("uniform", "PS_BL"), ("near", "PS_M")):
            metric, ranks, *published = _FENG_HIRST[kind, condition, sampler]
            where = f"{corpus}, {condition} coreference, {label}".replace(
                "resolved anew coreference", "coreference resolved anew"
            )
            model = _train(
                "multiple-rank",
                train,
                sampler=sampler,
                metric=metric,
                ranks=ranks,
                length=_LENGTH[kind],
            )
            yield Row(
                where,
                f"multiple-rank ({metric}, {ranks or 'raw'})",
                "accuracy",
                published[0],
                *against_shuffles(model, test),
            )
            model = _train("barzilay-lapata", train, sampler=sampler, length=_LENGTH[kind])
            yield Row(
                where, "barzilay-lapata", "accuracy", published[1], *against_shuffles(model, test)
            )
