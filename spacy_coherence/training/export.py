"""The joint network as int8 ONNX, and back again for a warm start."""

import json
from collections.abc import Sequence
from functools import partial

import numpy as np
import onnx
import torch

from .. import storage
from ..syntax.encoding import ORDER_SIZE
from .graph import FLOAT, INT, MICROSOFT, Graph, described, input_ranges, stored_weights
from .joint import BASE, JointNetwork

_EMBEDDINGS = "backbone.model.embeddings"
_INPUTS = {
    "ids": 1,
    "shapes": 1,
    "positions": 1,
    "starts": 1,
    "sides": 2,
    "group_sizes": 1,
    "group_shapes": 2,
}


def _input_ranges(
    network: JointNetwork, sentences: Sequence[Sequence[str]]
) -> dict[str, np.ndarray]:
    def run() -> None:
        for at in range(0, len(sentences), 64):
            states = network.backbone([network.backbone.split(s) for s in sentences[at : at + 64]])
            network.parse(states.fences), network.marks(states.fences)
            network.vector(states.pooled)

    return input_ranges(network, run)


def _mean(g: Graph, batch: str) -> str:
    """As a product, whose order of summing does not depend on the size of the batch."""
    length = g.op("Shape", batch, start=1, end=2)
    shares = g.op("Expand", g.op("Reciprocal", g.op("Cast", length, to=FLOAT)), length)
    return g.op("MatMul", g.op("Unsqueeze", shares, g.constant([0])), batch)


def _build(network: JointNetwork, ranges: dict[str, np.ndarray]) -> onnx.ModelProto:
    weights = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
    g, config = Graph(weights, ranges), network.backbone.model.config
    words = g.embeddings(f"{_EMBEDDINGS}.word_embeddings", "ids")
    shapes = g.op("Gather", g.weight(f"{_EMBEDDINGS}.token_type_embeddings.weight"), "shapes")
    places = g.op("Gather", g.weight(f"{_EMBEDDINGS}.position_embeddings.weight"), "positions")
    x = g.norm(g.op("Add", words, shapes), places, f"{_EMBEDDINGS}.LayerNorm")
    for k in range(config.num_hidden_layers):
        layer = f"backbone.model.encoder.layer.{k}"
        qkv = g.linears(
            x, *(f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        )
        attend = partial(
            g.op, "MultiHeadAttention", domain=MICROSOFT, num_heads=config.num_attention_heads
        )
        mixed = g.by_sentence(attend, config.hidden_size, *qkv)
        x = g.norm(
            g.linears(mixed, f"{layer}.attention.output.dense")[0],
            x,
            f"{layer}.attention.output.LayerNorm",
        )
        change = g.feed_forward(x, f"{layer}.intermediate.dense", f"{layer}.output.dense")
        x = g.norm(change, x, f"{layer}.output.LayerNorm")

    fences = g.op("Flatten", g.op("Gather", x, "sides"))
    g.op("Identity", g.feed_forward(fences, "parse.hidden", "parse.columns"), output="chart")
    g.op("Identity", g.feed_forward(fences, "marks.0", "marks.2"), output="marks")
    mean = g.by_sentence(partial(_mean, g), config.hidden_size, x)
    pooled = g.op("Concat", g.op("Gather", x, "starts"), mean, axis=1)
    order = g.feed_forward(pooled, "vector.hidden", "vector.order")
    order = g.op("LayerNormalization", order, g.constant(np.ones(ORDER_SIZE, np.float32)))
    g.op("Concat", order, *g.linears(mean, "vector.topic"), axis=1, output="vectors")

    inputs = [described(name, INT, rank) for name, rank in _INPUTS.items()]
    outputs = [described(name, FLOAT, 2) for name in ("chart", "marks", "vectors")]
    return g.model("encoder", inputs, outputs)


def export_encoder(network: JointNetwork, sample: Sequence[Sequence[str]]) -> storage.Files:
    """The files of a `syntax.encoder.Encoder`; the sample's sentences fix the activation scales."""
    graph = _build(network, _input_ranges(network, sample)).SerializeToString()
    tokenizer = json.dumps(
        json.loads(network.backbone.tokenizer.to_str()), separators=(",", ":")
    ).encode()
    decoder = network.parse.decoder()
    meta = {
        "version": storage.fingerprint(graph, tokenizer),
        "markers": network.backbone.markers,
        "tags": decoder.tags,
        "labels": decoder.labels,
    }
    arrays = {"label_weights": decoder.label_weights, "label_bias": decoder.label_bias}
    return {**storage.pack(meta, arrays), "encoder.onnx": graph, "tokenizer.json": tokenizer}


def import_network(
    files: storage.Files, pair_weights: dict[str, np.ndarray], base: str = BASE
) -> JointNetwork:
    """A network to go on training, from exported weights."""
    meta, arrays = storage.unpack(files)
    stored = stored_weights(files["encoder.onnx"])
    stored |= {f"pairs.{name}": value for name, value in pair_weights.items()}
    stored |= {
        "parse.label.weight": arrays["label_weights"].T,
        "parse.label.bias": arrays["label_bias"],
    }
    network = JointNetwork(meta["tags"], meta["labels"], base)
    network.load_state_dict(
        {
            name: own if name.startswith("places.") else torch.tensor(stored[name])
            for name, own in network.state_dict().items()
        }
    )
    return network
