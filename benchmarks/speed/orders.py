"""Orders scored a second by each model."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.models.base import Model
from spacy_coherence.models.networks.network import Network
from spacy_coherence.models.orders import shuffles
from spacy_coherence.models.registry import MODEL_NAMES, is_bundled, load_model, model_class
from spacy_coherence.tasks.insertion import insertion_scores, judge

from .. import data
from .bench import Bench, Table, seconds

_SENTENCES, _ORDERS = 41, 10_000


def _model(name: str, articles: Sequence[Discourse]) -> Model:
    """A network's speed does not depend on its weights."""
    if is_bundled(name):
        return load_model(name)
    if issubclass(cls := model_class(name), Network):
        return cls.untrained(
            articles,
            **({"vectors": "en_core_web_md"} if "vectors" in cls.Settings.model_fields else {}),
        )
    return cls.train(articles, **({"objective": "logistic"} if name == "mixture" else {}))


def _score(model: Model, text: Discourse, drawn: np.ndarray) -> None:
    model.prepare(text.select(range(len(text))))(drawn)


def orders(bench: Bench) -> Table:
    articles = data.wsj_sample(bench.corpora)
    article = min((text for text in articles if len(text) >= _SENTENCES), key=len).select(
        range(_SENTENCES)
    )
    drawn = shuffles(_SENTENCES, _ORDERS, np.random.default_rng(0))
    yield ["Model", "Orders a second"]
    for name in MODEL_NAMES:
        model = _model(name, articles[:30])
        _score(model, article, drawn[:1])
        rate = _ORDERS / seconds(partial(_score, model, article, drawn))
        yield [f"`{name}`", f"{float(f'{rate:.2g}'):,.0f}"]
    grid, tests = load_model("grid"), data.grids(data.wsj_grid_paths(bench.corpora, "test"))
    taken = seconds(lambda: [judge(insertion_scores(grid.prepare(test))) for test in tests])
    yield [f"Insertion with `grid`, {len(tests):,} WSJ documents", f"{taken:.1f} seconds in all"]
