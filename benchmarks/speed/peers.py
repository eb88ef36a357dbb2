"""The component in one process, beside other packages."""

import gc
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import spacy

from .bench import WARM_UP, Bench, Table, coherence, cpu_seconds

_DEFAULT, _NO_READER = "spacy-coherence", "spacy-coherence, `reader=None`"
_COREFERENCE = "spacy-coherence, `reader=None`, `builtin` coreference"
_SMALL, _DESCRIPTIVES = "en_core_web_sm", "TextDescriptives on en_core_web_md"
_BENEPAR = "en_core_web_sm with benepar"
_ROUNDS = 3
_ESSAYS, _SUMMARIES = 48, 240
_LABELS, _TAGS = 113, 46
_BART, _BART_SUMMARIES, _ARTICLE_WORDS = "facebook/bart-large-cnn", 6, 350


class _Entrant(NamedTuple):
    """every: A slow pipeline reads only one text in so many."""

    nlp: spacy.Language
    every: int = 1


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


def _entrants(bench: Bench) -> dict[str, _Entrant]:
    import benepar  # noqa: F401 (each of these registers its components)
    import textdescriptives  # noqa: F401

    descriptives, parser = spacy.load("en_core_web_md"), spacy.load(_SMALL)
    descriptives.add_pipe("textdescriptives/coherence")
    parser.add_pipe("benepar", config={"model": _benepar_model(bench.scratch / "benepar.pt")})
    return {
        _DEFAULT: _Entrant(coherence(), 2),
        _NO_READER: _Entrant(coherence(reader=None)),
        _COREFERENCE: _Entrant(coherence(reader=None, coreference="builtin")),
        _SMALL: _Entrant(spacy.load(_SMALL)),
        _DESCRIPTIVES: _Entrant(descriptives),
        _BENEPAR: _Entrant(parser, 16),
    }


def _rates(entrants: Mapping[str, _Entrant], texts: Sequence[str]) -> dict[str, float]:
    """Tokens a second. The pipelines take turns, so that a slow spell costs them all alike."""
    tokens, taken = dict.fromkeys(entrants, 0), dict.fromkeys(entrants, 0.0)
    for turn in range(_ROUNDS):
        for name, (nlp, every) in entrants.items():
            some = texts[turn::_ROUNDS][::every]
            if name == _BENEPAR:  # It fails on white space between tokens.
                some = [" ".join(text.split()) for text in some]
            taken[name] += cpu_seconds(partial(list, nlp.pipe(some)))
            tokens[name] += sum(len(nlp.make_doc(text)) for text in some)
    return {name: tokens[name] / taken[name] for name in entrants}


def _draw(rates: Mapping[str, float], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    names, figure = sorted(rates, key=rates.__getitem__), Figure((7, 2.2), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        names,
        [rates[name] for name in names],
        color=["#1f5f8b" if name.startswith(_DEFAULT) else "#9aa5ad" for name in names],
    )
    axes.bar_label(bars, fmt="{:,.0f}", padding=3)
    axes.set(xlabel="Tokens a second: essays through nlp.pipe, one thread", xticks=[], xmargin=0.12)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "speed"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def peers(bench: Bench) -> Table:
    entrants = _entrants(bench)
    for entrant in entrants.values():
        entrant.nlp(WARM_UP)
    # Or the collector would charge each pipeline for scanning the others, and torch.
    gc.collect()
    gc.freeze()
    essays = _rates(entrants, bench.essays(_ESSAYS))
    summaries = _rates(entrants, bench.summaries(_SUMMARIES))
    yield ["Tokens a second, and times en_core_web_sm", "Essays", "Summaries"]
    for name in entrants:
        yield [name, *(f"{r[name]:,.0f} ({r[name] / r[_SMALL]:.2f}×)" for r in (essays, summaries))]
    for peer in (_DESCRIPTIVES, _BENEPAR):
        ratios = (f"{rates[_NO_READER] / rates[peer]:.2f}×" for rates in (essays, summaries))
        yield [f"`reader=None` against {peer}", *ratios]
    del essays[_COREFERENCE]
    _draw({name.replace("`", ""): rate for name, rate in essays.items()}, bench.chart)


def bartscore(bench: Bench) -> Table:
    """BARTScore reads each summary's article too, for which other news of that size stands in."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(_BART)
    model, nlp = AutoModelForSeq2SeqLM.from_pretrained(_BART).eval(), coherence()

    @torch.no_grad()
    def score(articles: Sequence[str], summaries: Sequence[str]) -> None:
        for article, summary in zip(articles, summaries, strict=True):
            model(**tokenizer(article, text_target=summary, return_tensors="pt"))

    summaries = bench.summaries(_SUMMARIES)
    articles = bench.articles(_BART_SUMMARIES, _ARTICLE_WORDS)
    score([WARM_UP], [WARM_UP])
    nlp(WARM_UP)
    sample = summaries[:: _SUMMARIES // _BART_SUMMARIES]
    theirs = cpu_seconds(partial(score, articles, sample)) / len(sample)
    ours = cpu_seconds(partial(list, nlp.pipe(summaries[::2]))) / len(summaries[::2])
    yield ["One summary", "Milliseconds"]
    yield [_DEFAULT, f"{1000 * ours:.0f}"]
    yield [f"BARTScore with {_BART}", f"{1000 * theirs:,.0f} ({theirs / ours:.0f} times as long)"]
