"""Speed on one thread, beside the peers: `OMP_NUM_THREADS=1 python -m benchmarks.speed CORPORA`."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import spacy
import typer

from scripts import rated_sets
from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.models.base import Model
from spacy_coherence.models.orders import shuffles
from spacy_coherence.models.registry import MODEL_NAMES, load_model, model_class
from spacy_coherence.storage import BUNDLED
from spacy_coherence.tasks.insertion import insertion_scores, judge

from . import data

_FIRST_SCORE = (
    "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('coherence'); assert nlp('It rained. "
    "We left.')._.coherence_score"
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The quickest of some runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def _coherence(**config: object) -> spacy.Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"threads": 1, **config})
    return nlp


@app.command()
def text(corpora: Path, essays: int = 100) -> None:
    """Tokens a second. Needs en_core_web_sm, en_core_web_md and textdescriptives."""
    texts = [essay.text for essay in rated_sets.ellipse(corpora)[-essays:]]
    descriptives = spacy.load("en_core_web_md")
    descriptives.add_pipe("textdescriptives/coherence")
    pipelines = {
        "coherence": _coherence(),
        "coherence, builtin coreference": _coherence(coreference="builtin"),
        "en_core_web_sm alone": spacy.load("en_core_web_sm"),
        "TextDescriptives on en_core_web_md": descriptives,
    }
    tokens = sum(len(descriptives.make_doc(text)) for text in texts)
    print("| Pipeline | `nlp.pipe` | `nlp(text)` |\n|---|---|---|")
    for name, nlp in pipelines.items():
        nlp("The first call loads the weights. It is not timed.")
        some = texts[: essays // 5] if "builtin" in name else texts
        share = sum(map(len, some)) / sum(map(len, texts))
        rates = [
            tokens * share / seconds(partial(list, docs))
            for docs in (nlp.pipe(some), map(nlp, some))
        ]
        print(f"| {name} | {rates[0]:,.0f} | {rates[1]:,.0f} |", flush=True)


@app.command()
def start() -> None:
    """Seconds from starting Python to the first score, and to importing spaCy alone."""
    for name, code in (("first score", _FIRST_SCORE), ("import spacy", "import spacy")):
        print(
            name,
            f"{seconds(partial(subprocess.run, [sys.executable, '-c', code], check=True), 3):.2f}",
        )


def _score_orders(model: Model, text: Discourse, orders: np.ndarray) -> None:
    model.prepare(text.select(range(len(text))))(orders)


@app.command()
def orders(corpora: Path, sentences: int = 41, count: int = 10_000) -> None:
    """Orders a second for each model on one WSJ article, preparation included; then insertion."""
    articles = data.wsj_sample(corpora)
    article = min((text for text in articles if len(text) >= sentences), key=len).select(
        range(sentences)
    )
    drawn = shuffles(sentences, count, np.random.default_rng(0))
    print("| Model | Orders a second |\n|---|---|")
    for name in MODEL_NAMES:
        settings = {"objective": "logistic"} if name == "mixture" else {}
        model = (
            load_model(name)
            if (BUNDLED / name).exists()
            else model_class(name).train(articles[:30], **settings)
        )
        _score_orders(model, article, drawn[:1])
        rate = count / seconds(partial(_score_orders, model, article, drawn))
        print(f"| `{name}` | {float(f'{rate:.2g}'):,.0f} |", flush=True)
    grid, tests = load_model("grid"), data.grids(data.wsj_grid_paths(corpora, "test"))
    taken = seconds(lambda: [judge(insertion_scores(grid.prepare(test))) for test in tests])
    print(f"\nInsertion over {len(tests)} WSJ documents with the naive grid: {taken:.1f} s")


if __name__ == "__main__":
    app()
