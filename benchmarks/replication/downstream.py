"""The downstream tasks of Mohiuddin et al. (2021), on data that stands in for theirs."""

from collections.abc import Iterator, Sequence

from scripts import rated_sets
from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.models.joint import TextModel
from spacy_coherence.models.registry import load_model
from spacy_coherence.tasks import downstream
from spacy_coherence.training.any_model import train_any_on_pairs

from .. import data, task_data
from ..lab import Lab
from .rows import Row, named

_COMPARED = ("grid", "grid-cnn", "lexical-grid-cnn", "transmodel", "unified-neural")
_RETRIEVAL = {
    "recall_at_1": "R@1",
    "recall_at_5": "R@5",
    "recall_at_10": "R@10",
    "mrr": "MRR",
    "accuracy": "accuracy",
}
_TRAINED_FOR_TRANSLATION = {
    "grid-cnn": 52.58,
    "transmodel": 57.65,
    "unified-neural": 77.35,
    "neural": None,
}
_TRAINED_FOR_DIALOGUE = {
    "grid-cnn": (0.18, 0.39, 0.49, 0.29, 73.18),
    "transmodel": (0.045, 0.14, 0.26, 0.12, 70.94),
    "unified-neural": (0.035, 0.17, 0.33, 0.13, 74.49),
    "neural": (None,) * 5,
}


def _trained_on_shuffles(
    lab: Lab, published: Sequence[float]
) -> Iterator[tuple[str, TextModel, float | None]]:
    for name, figure in zip(_COMPARED, published, strict=True):
        yield name, lab.on_wsj_grids(name) if "grid" in name else lab.on_prose(name), figure
    yield "neural, bundled", load_model("neural"), None


def _for_the_task(name: str, pairs: Sequence[tuple[Discourse, Discourse]]) -> TextModel:
    return train_any_on_pairs(
        name, pairs, {"epochs": 2 if name == "unified-neural" else 4, "batch": 8}
    )


def abstractive(lab: Lab) -> Iterator[Row]:
    rows = rated_sets.summeval(lab.corpora)
    texts = data.read([row.text for row in rows])
    groups = downstream.grouped([row.group for row in rows], [row.rating for row in rows])
    for name, model, published in _trained_on_shuffles(lab, (0.71, 0.68, 0.71, 0.55, 0.68)):
        figures = downstream.agreement(groups, model.text_scores(texts))
        yield Row("SummEval (different data)", name, "AC1", published, *named(figures, "ac1"))


def translation(lab: Lab) -> Iterator[Row]:
    def read(is_test: bool) -> tuple[list[Discourse], list[downstream.Group]]:
        names, is_reference, texts = zip(*task_data.translations(lab.corpora, is_test), strict=True)
        return data.read(texts), downstream.grouped(names, is_reference)

    (train, train_groups), (test, groups) = read(False), read(True)
    where = "WMT 2021 and 2022 (different data)"
    for name, model, published in _trained_on_shuffles(lab, (51.75, 54.75, 49.34, 48.67, 43.36)):
        yield Row(
            where,
            name,
            "accuracy",
            published,
            *named(downstream.accuracy(groups, model.text_scores(test)), "accuracy"),
        )
    pairs = [(train[a], train[b]) for group in train_groups for a, b in group.pairs()]
    for name, published in _TRAINED_FOR_TRANSLATION.items():
        figures = downstream.accuracy(groups, _for_the_task(name, pairs).text_scores(test))
        yield Row(
            where,
            f"{name}, trained for the task",
            "accuracy",
            published,
            *named(figures, "accuracy"),
        )


def dialogue(lab: Lab) -> Iterator[Row]:
    train = downstream.continuations(task_data.dialogues(lab.corpora, "train", 4000, 9))
    pairs = [(true, false) for true, *others in train for false in others]
    test = list(downstream.continuations(task_data.dialogues(lab.corpora, "test", 300, 99)))
    for name, published in _TRAINED_FOR_DIALOGUE.items():
        model = _for_the_task(name, pairs)
        figures = downstream.retrieval([model.text_scores(texts) for texts in test])
        for (key, measure), figure in zip(_RETRIEVAL.items(), published, strict=True):
            yield Row(
                "Ubuntu chat (different data)",
                f"{name}, trained for the task",
                measure,
                figure,
                *named(figures, key),
            )
