"""The losses that adapt the neural model's light layer. The encoder stays as it is."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..entities.discourse import Discourse, ParsedSentence
from ..models.networks.backend import Backend
from ..models.networks.sentences import pool_sentences
from ..models.neural import pair_layer as layer
from ..models.neural.model import Neural
from ..models.neural.reading import PLAIN_BLEND
from ..syntax.encoding import USE_SIZE
from .damage import Example
from .order_head import order_losses, pair_outputs

_WINDOW = 18


def restarted(model: Neural, ranks_texts: bool) -> Neural:
    """Without the blend, which was fitted to the weights as they were."""
    return model.changed({"blend": PLAIN_BLEND, "ranks_texts": np.array(ranks_texts)})


def _inputs(run: Backend, sentences: Sequence[ParsedSentence]) -> tuple[Any, Any]:
    encodings = [sentence.encoding for sentence in sentences if sentence.encoding]
    return (
        run.constant(np.array([encoding.vector for encoding in encodings])),
        run.constant(np.vstack([encoding.marks[:, :USE_SIZE] for encoding in encodings])),
    )


def losses(run: Backend, texts: Sequence[Discourse], rng: np.random.Generator) -> dict[str, Any]:
    """Insertion and discrimination, on a window of each text."""
    starts = [int(rng.integers(max(len(text) - _WINDOW, 0) + 1)) for text in texts]
    windows = [text.sentences[at : at + _WINDOW] for text, at in zip(texts, starts, strict=True)]
    found = order_losses(
        run.weights,
        [[Example(list(sentence.words)) for sentence in window] for window in windows],
        [at == 0 for at in starts],
        *_inputs(run, [sentence for window in windows for sentence in window]),
        rng,
    )
    return {name: found[name] for name in ("insert", "shuffle")}


def merits(model: Neural, run: Backend, texts: Sequence[Discourse]) -> Any:
    """`Neural.text_score` of a model that ranks texts, with shared sentences read once."""
    sentences, rows = pool_sentences(list(map(model.encoded, texts)))
    near = [layer.nearby_pairs(len(each)) for each in rows]
    earlier, later = np.hstack([each[places] for each, (places, _) in zip(rows, near, strict=True)])
    codes, which = np.unique(earlier * len(sentences) + later, return_inverse=True)
    text = layer.PairLayer(run.weights, *_inputs(run, sentences))
    outputs = pair_outputs(text, [s.words for s in sentences], *np.divmod(codes, len(sentences)))
    terms = run.split(
        outputs[which, np.hstack([columns for _, columns in near])],
        [len(columns) for _, columns in near],
    )
    return run.concat(
        [each.sum()[None] / max(len(text), 1) for each, text in zip(terms, texts, strict=True)]
    )
