"""Ordering by the grid models on the WSJ, and by the networks that read sentences."""

from collections.abc import Iterator

from spacy_coherence.cli.tasks import released_orders
from spacy_coherence.tasks import discrimination
from spacy_coherence.training.any_model import train_any

from .. import data
from ..lab import Lab
from .rows import Row, accuracy, against_reversal, against_shuffles, inserting

# Accuracy, F, insertion and inverse
_ON_GRIDS = {
    "grid": (81.58, 81.60, 22.13, 75.78),
    "graph": (64.23, 65.01, 11.93, None),
    "extended-grid": (84.95, 84.95, 23.28, None),
    "grid-cnn": (85.57, None, 23.12, 83.94),
    "extended-grid-cnn": (88.69, None, 25.95, None),
    "lexical-grid-cnn": (88.51, None, None, 88.13),
}
# Accuracy and inverse, trained and tested on the whole WSJ
_ON_SENTENCES = {
    "grid": (81.58, 75.78),
    "window-net": (77.54, None),
    "transmodel": (91.77, 99.62),
    "unified-neural": (93.19, 96.78),
}
_ACCIDENT_EPOCHS = {"window-net": 60, "transmodel": 60, "unified-neural": 20}


def wsj_grids(lab: Lab) -> Iterator[Row]:
    paths = data.wsj_grid_paths(lab.corpora, "test")
    test = data.grids(paths)
    orders = [released_orders(path, text, 20) for path, text in zip(paths, test, strict=True)]
    for name, (right, f, inserted, inverse) in _ON_GRIDS.items():
        model = lab.on_wsj_grids(name)
        contests = [
            discrimination.discriminate(model, *pair) for pair in zip(test, orders, strict=True)
        ]
        yield Row("WSJ grids", name, "accuracy", right, *accuracy(contests))
        if f:
            yield Row("WSJ grids", name, "F", f, *accuracy(contests, "f"))
        if inserted:
            yield Row("WSJ grids", name, "insertion", inserted, *inserting(model, test))
        if inverse:
            yield Row("WSJ grids", name, "inverse", inverse, *against_reversal(model, test))


def prose(lab: Lab) -> Iterator[Row]:
    where, test = (
        "WSJ sample; trained on other prose (different data)",
        data.wsj_sample(lab.corpora),
    )
    for name, (right, inverse) in _ON_SENTENCES.items():
        model = lab.on_prose(name)
        yield Row(where, name, "accuracy", right, *against_shuffles(model, test))
        yield Row(where, name, "inverse", inverse, *against_reversal(model, test))


def accident_sentences(lab: Lab) -> Iterator[Row]:
    train, test = (data.reports(lab.corpora, "ntsb", split) for split in ("train", "test"))
    for name, epochs in _ACCIDENT_EPOCHS.items():
        model = train_any(name, train, {"epochs": epochs, "patience": epochs})
        yield Row(
            "Accidents, our parses (different data)",
            name,
            "accuracy",
            None,
            *against_shuffles(model, test),
        )
