"""Training the networks, and the bundled layer, through the command."""

import json
import logging
import subprocess
import sys

import numpy as np
import pytest
from samples import ASSETS, GOOD, random_network

torch = pytest.importorskip("torch")

from spacy_coherence.models.registry import load_model, model_class  # noqa: E402
from spacy_coherence.training import adapt, loop  # noqa: E402
from spacy_coherence.training.torch_backend import TorchBackend  # noqa: E402

pytestmark = pytest.mark.extras

NETWORKS = [
    "window-net",
    "grid-cnn",
    "extended-grid-cnn",
    "lexical-grid-cnn",
    "transmodel",
    "unified-neural",
]
RATED = ASSETS / "rated.csv"


def settings(name, vectors, **values):
    small = {
        "vectors": vectors,
        "size": 32,
        "filters": 20,
        "epochs": 12,
        "patience": 12,
        "batch": 2,
        "learning_rate": 0.005,
    }
    fields = model_class(name).Settings.model_fields
    return [
        part for k, v in (small | values).items() if k in fields for part in ("--set", f"{k}={v}")
    ]


class WithoutDropout(TorchBackend):
    def dropout(self, values, rate):
        return values


@pytest.mark.parametrize("name", [*NETWORKS, "neural"])
def test_torch_computes_what_numpy_scores(nlp, pipe, vectors, name):
    texts = [pipe.discourse(doc) for doc in nlp.pipe(GOOD[:3])]
    texts += [texts[0].select([3, 1, 2]), texts[0].select([4])]
    model = (
        adapt.restarted(load_model(name), True)
        if name == "neural"
        else random_network(model_class(name), texts, vectors)
    )
    run = WithoutDropout(
        {key: torch.tensor(array, device=loop.device()) for key, array in model.learned.items()}
    )
    merits = adapt.merits(model, run, texts) if name == "neural" else model.merits(run, texts)
    assert merits.tolist() == pytest.approx(model.text_scores(texts), abs=1e-3)


@pytest.mark.parametrize("name", NETWORKS)
def test_it_learns_its_texts(cli, figures, vectors, tmp_path, name):
    (tmp_path / "texts.json").write_text(json.dumps(GOOD))
    outcome = cli(
        "train", name, tmp_path / "texts.json", "-o", tmp_path / "model", *settings(name, vectors)
    )
    assert outcome.code == 0, outcome.err
    assert (
        figures("discriminate", tmp_path / "texts.json", "-m", tmp_path / "model")["accuracy"]
        > 0.85
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "texts.json"]


def test_a_trained_model_scores_without_torch(cli, vectors, tmp_path):
    cli(
        "train",
        "unified-neural",
        RATED,
        "-o",
        tmp_path,
        *settings("unified-neural", vectors, epochs=1),
    )
    code = (
        "import sys; sys.modules['torch'] = None; from spacy_coherence.cli.app import main; main()"
    )
    arguments = ["discriminate", RATED, "-m", tmp_path, "--json"]
    assert (
        subprocess.run(
            [sys.executable, "-c", code, *arguments], capture_output=True, text=True
        ).stdout
        == cli(*arguments).out
    )


@pytest.mark.parametrize("name", ["grid-cnn", "transmodel", "unified-neural", "neural"])
def test_it_learns_a_task_even_against_its_grain(cli, figures, vectors, tmp_path, name):
    """With --ranks, the lowest ratings are the best."""
    rows = [{"group": k % 2, "rating": k, "text": text} for k, text in enumerate(GOOD)]
    (table := tmp_path / "rated.json").write_text(json.dumps(rows))
    outcome = cli(
        "train",
        name,
        table,
        "--task",
        "summaries",
        "--ranks",
        "-o",
        tmp_path / "model",
        *settings(name, vectors),
    )
    assert outcome.code == 0, outcome.err
    assert figures("evaluate", "summaries", table, "-m", tmp_path / "model")["accuracy"] < 0.15


def test_replies_are_learned(cli, figures, tmp_path):
    lines = [text.split(". ") for text in GOOD]
    rows = [
        {"context": own[:2], "answer": other[2], "distractors": own[2:4]}
        for own, other in zip(lines, lines[1:], strict=False)
    ]
    (table := tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert figures("evaluate", "next-utterance", table, "-m", "neural")["recall_at_1"] < 0.7
    cli(
        "train",
        "neural",
        table,
        "--task",
        "next-utterance",
        "-o",
        tmp_path / "model",
        *settings("neural", ""),
    )
    assert (
        figures("evaluate", "next-utterance", table, "-m", tmp_path / "model")["recall_at_1"] == 1
    )


def test_a_stopped_run_ends_as_an_unbroken_one(cli, tmp_path, monkeypatch, caplog):
    arguments, save = (
        ("train", "grid-cnn", RATED, *settings("grid-cnn", "", epochs=4), "-o"),
        loop._save,
    )
    cli(*arguments, tmp_path / "whole")

    def dying(state, path):
        save(state, path)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop, "_save", dying)
        assert cli(*arguments, tmp_path / "broken").code != 0
    with caplog.at_level(logging.INFO):
        assert cli(*arguments, tmp_path / "broken").code == 0
    assert "going on from step" in caplog.text
    for name, array in load_model(tmp_path / "whole").arrays.items():
        assert load_model(tmp_path / "broken").arrays[name] == pytest.approx(array, abs=1e-5)


def test_early_stopping_keeps_the_best_weights():
    weights, seen = torch.nn.ParameterList([torch.zeros(1)]), []

    def accuracy(values):
        seen.append(values[0].item())
        return [0.5, 0.9, 0.7, 0.8, 1.0][len(seen) - 1]

    groups, stopping = [{"params": list(weights), "lr": 0.1}], loop.EarlyStopping(accuracy, 3, 2)
    loop.train(weights, groups, lambda *_: {"loss": weights[0].sum()}, 100, stopping=stopping)
    assert len(set(seen)) == 4 and weights[0].item() == seen[1]


def test_going_on_from_another_model(cli, tmp_path):
    cli("train", "grid-cnn", RATED, "-o", tmp_path / "a", *settings("grid-cnn", "", epochs=1))
    arguments = (
        "train",
        "grid-cnn",
        ASSETS / "essays",
        "--start",
        tmp_path / "a",
        "-o",
        tmp_path / "b",
        "--set",
    )
    assert "has settled width" in cli(*arguments, "width=3").err
    assert cli(*arguments, "learning_rate=1e-6").code == 0
    first, second = (load_model(tmp_path / name).arrays["filters"] for name in "ab")
    assert 0 < np.abs(first - second).max() < 1e-4
