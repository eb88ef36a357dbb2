"""The component in one process, beside the peers."""

import gc
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import spacy

from .bench import Bench, Table, coherence, seconds

_OURS, _BENEPAR = "spacy-coherence", "en_core_web_sm with benepar"
_COREFERENCE = "spacy-coherence, builtin coreference"
_ROUNDS = 4
# The slowest pipeline gets only the opening of one text in each round.
_BENEPAR_CHARACTERS = 2500
_LABELS, _TAGS = 113, 46


def _benepar_model(path: Path) -> str:
    """An untrained parser of t5-small and two more layers, which is enough for timing."""
    import torch
    from benepar import nkutil
    from benepar.parse_chart import ChartParser

    shape = {
        "d_model": 1024,
        "num_layers": 2,
        "num_heads": 8,
        "d_kv": 64,
        "d_ff": 2048,
        "d_label_hidden": 256,
        "d_tag_hidden": 256,
    }
    dropouts = {f"{name}_dropout": 0.0 for name in ("morpho_emb", "relu", "residual", "attention")}
    settings = nkutil.HParams(
        use_pretrained=True,
        pretrained_model="google-t5/t5-small",
        use_chars_lstm=False,
        use_encoder=True,
        predict_tags=True,
        force_root_constituent=True,
        encoder_max_len=512,
        tag_loss_scale=5.0,
        **shape,
        **dropouts,
    )
    parser = ChartParser(
        {f"T{k}": k for k in range(_TAGS)},
        {f"L{k}" if k else "": k for k in range(_LABELS)},
        None,
        settings,
    )
    torch.save({"config": parser.config, "state_dict": parser.state_dict()}, path)
    return str(path)


def _pipelines(bench: Bench) -> dict[str, spacy.Language]:
    import benepar  # noqa: F401 (each of these registers its components)
    import textdescriptives  # noqa: F401

    descriptives, parser = spacy.load("en_core_web_md"), spacy.load("en_core_web_sm")
    descriptives.add_pipe("textdescriptives/coherence")
    parser.add_pipe("benepar", config={"model": _benepar_model(bench.scratch / "benepar.pt")})
    return {
        _OURS: coherence(),
        _COREFERENCE: coherence(coreference="builtin"),
        "en_core_web_sm alone": spacy.load("en_core_web_sm"),
        "TextDescriptives on en_core_web_md": descriptives,
        _BENEPAR: parser,
    }


def _rates(
    pipelines: Mapping[str, spacy.Language], texts: Sequence[str], batched: bool
) -> dict[str, float]:
    """Tokens a second. The pipelines take turns, so that a slow spell costs them all alike."""
    tokens, taken = dict.fromkeys(pipelines, 0), dict.fromkeys(pipelines, 0.0)
    for turn in range(_ROUNDS):
        for name, nlp in pipelines.items():
            some = texts[turn::_ROUNDS]
            if name == _BENEPAR:  # It fails on white space between tokens.
                sizes = np.cumsum([0, *map(len, some[:-1])])
                some = [
                    " ".join(text[:_BENEPAR_CHARACTERS].split())
                    for text in some[: (sizes < _BENEPAR_CHARACTERS).sum()]
                ]
            elif name == _COREFERENCE:
                some = some[: len(some) // 4 + 1]
            taken[name] += seconds(partial(list, nlp.pipe(some) if batched else map(nlp, some)))
            tokens[name] += sum(len(nlp.make_doc(text)) for text in some)
    return {name: tokens[name] / taken[name] for name in pipelines}


def _draw(rates: Mapping[str, float], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    names, figure = sorted(rates, key=rates.__getitem__), Figure((7, 2.2), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        names,
        [rates[name] for name in names],
        color=["#1f5f8b" if name == _OURS else "#9aa5ad" for name in names],
    )
    axes.bar_label(bars, fmt="{:,.0f}", padding=3)
    axes.set(xlabel="Tokens a second: essays through nlp.pipe, one thread", xticks=[], xmargin=0.12)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "speed"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def peers(bench: Bench) -> Table:
    pipelines, essays = _pipelines(bench), bench.essays(200)
    for nlp in pipelines.values():
        nlp("The first call loads the weights. It is not timed.")
    # Or the collector would charge each pipeline for scanning the others, and torch.
    gc.collect()
    gc.freeze()
    columns = {
        "Essays, `nlp.pipe`": _rates(pipelines, essays[:120], True),
        "Essays, `nlp(text)`": _rates(pipelines, essays[120:], False),
        "Summaries, `nlp.pipe`": _rates(pipelines, bench.summaries(400), True),
        "Speeches, `nlp(text)`": _rates(pipelines, bench.speeches(_ROUNDS), False),
    }
    yield ["Tokens a second", *columns]
    for name in pipelines:
        yield [
            name,
            *(
                f"{rates[name]:,.0f}" + f" ({rates[_OURS] / rates[name]:.1f}×)" * (name != _OURS)
                for rates in columns.values()
            ),
        ]
    _draw(
        {name: rate for name, rate in next(iter(columns.values())).items() if name != _COREFERENCE},
        bench.chart,
    )


def latency(bench: Bench) -> Table:
    yield ["Milliseconds for one text", "Threads", "Median", "95th percentile"]
    for threads in (1, 2):
        nlp = coherence(threads=threads)
        nlp("The first call loads the weights. It is not timed.")
        for name, texts in (("Summary", bench.summaries(200)), ("Essay", bench.essays(100))):
            times = np.percentile([1000 * seconds(partial(nlp, text)) for text in texts], [50, 95])
            yield [name, str(threads), *(f"{time:.0f}" for time in times)]


def length(bench: Bench) -> Table:
    """The same 5,000 sentences, as one text and as a hundred."""
    nlp, splitter = coherence(), spacy.blank("en")
    splitter.max_length = nlp.max_length = 10**7
    splitter.add_pipe("sentencizer")
    sentences = [
        span.text for span in splitter(" ".join(" ".join(bench.speeches(20)).split())).sents
    ][:5000]
    nlp("The first call loads the weights. It is not timed.")
    yield ["Sentences in each text", "Milliseconds a sentence"]
    for size in (50, 5000):
        texts = [" ".join(sentences[at : at + size]) for at in range(0, len(sentences), size)]
        yield [
            f"{size:,}",
            f"{1000 * seconds(partial(list, map(nlp, texts))) / len(sentences):.2f}",
        ]
