"""The joint network as int8 ONNX, and back again for a warm start.

Activations have fixed scales, found on sample text, so a sentence's output does not depend on its
batch. Each input channel is first rescaled to share its range with the weights (SmoothQuant, Xiao
et al. 2023). Weights use seven bits, as eight overflow on processors without VNNI.
"""

import itertools
import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from .. import storage
from ..syntax.encoding import ORDER_SIZE
from .joint import BASE, JointNetwork

_MICROSOFT = "com.microsoft"
_EMBEDDINGS = "backbone.model.embeddings"
_INT, _FLOAT = onnx.TensorProto.INT64, onnx.TensorProto.FLOAT
_INPUTS = {
    "ids": 1,
    "shapes": 1,
    "positions": 1,
    "starts": 1,
    "sides": 2,
    "group_sizes": 1,
    "group_shapes": 2,
}


@torch.no_grad()
def _input_ranges(
    network: JointNetwork, sentences: Sequence[Sequence[str]]
) -> dict[str, np.ndarray]:
    """The lowest and highest value of each input channel of each linear layer."""
    seen: dict[str, list[torch.Tensor]] = {}

    def record(name: str, _: nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        seen.setdefault(name, []).extend(inputs[0].flatten(0, -2).aminmax(dim=0))

    linears = [(name, m) for name, m in network.named_modules() if isinstance(m, nn.Linear)]
    hooks = [module.register_forward_pre_hook(partial(record, name)) for name, module in linears]
    for at in range(0, len(sentences), 64):
        states = network.backbone([network.backbone.split(s) for s in sentences[at : at + 64]])
        network.parse(states.fences), network.marks(states.fences), network.vector(states.pooled)
    for hook in hooks:
        hook.remove()
    return {
        name: torch.stack(torch.stack(v).aminmax(dim=0)).cpu().numpy() for name, v in seen.items()
    }


def _described(name: str, kind: int, rank: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, [None] * rank)


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray], ranges: dict[str, np.ndarray]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._weights, self._ranges, self._numbers = weights, ranges, itertools.count()

    def constant(self, value: Any, name: str = "") -> str:
        name = name or f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def weight(self, name: str) -> str:
        return self.constant(self._weights[name], name)

    def op(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"value{next(self._numbers)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def int8(self, name: str, rows: np.ndarray, top: int) -> tuple[np.ndarray, str]:
        scales = (np.abs(rows).max(1).clip(1e-8) / top).astype(np.float32)
        return (rows / scales[:, None]).round().astype(np.int8), self.constant(
            scales, f"{name}.scales"
        )

    def linears(self, x: str, *names: str) -> list[str]:
        """Linear layers that share an input."""
        bounds = self._ranges[names[0]]
        widest = np.abs(np.vstack([self._weights[f"{name}.weight"] for name in names])).max(0)
        smooth = np.sqrt(widest.clip(1e-5) / np.abs(bounds).max(0).clip(1e-2)).astype(np.float32)
        low, high = min((bounds[0] * smooth).min(), 0), (bounds[1] * smooth).max()
        step = self.constant(np.float32((high - low) / 255))
        zero = self.constant(np.uint8(round(-low / (high - low) * 255)))
        x = self.op("Mul", x, self.constant(smooth, f"{names[0]}.smooth"))
        x = self.op("QuantizeLinear", x, step, zero)
        outputs = []
        for name in names:
            rows, scales = self.int8(name, self._weights[f"{name}.weight"] / smooth, 63)
            inputs = x, self.constant(rows.T, f"{name}.int8"), step, scales, zero, ""
            bias = self.weight(f"{name}.bias")
            outputs.append(self.op("MatMulIntegerToFloat", *inputs, bias, domain=_MICROSOFT))
        return outputs

    def feed_forward(self, x: str, first: str, second: str) -> str:
        hidden = self.op("Gelu", *self.linears(x, first), domain=_MICROSOFT)
        return self.linears(hidden, second)[0]

    def by_sentence(self, work: Callable[..., str], width: int, *values: str) -> str:
        """Apply `work` to each group of equally long sentences, as a batch of its own.

        All else is done piece by piece, so sentences of any length can share a run unpadded.
        """
        parts = [self.op("SplitToSequence", value, "group_sizes") for value in values]
        shapes = self.op("SplitToSequence", "group_shapes", keepdims=0)
        start, names = len(self.nodes), [f"{name}.group" for name in (shapes, *parts)]
        batches = [self.op("Reshape", name, names[0]) for name in names[1:]]
        result = self.op("Reshape", work(*batches), self.constant([-1, width]))
        inputs = [
            _described(names[0], _INT, 1),
            *(_described(name, _FLOAT, 2) for name in names[1:]),
        ]
        body = helper.make_graph(
            self.nodes[start:], result, inputs, [_described(result, _FLOAT, 2)]
        )
        del self.nodes[start:]
        return self.op(
            "ConcatFromSequence", self.op("SequenceMap", shapes, *parts, body=body), axis=0
        )

    def norm(self, x: str, residual: str, name: str) -> str:
        parameters = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op(
            "LayerNormalization", self.op("Add", x, residual), *parameters, epsilon=1e-12
        )


def _mean(g: _Graph, batch: str) -> str:
    """As a product, whose order of summing does not depend on the size of the batch."""
    length = g.op("Shape", batch, start=1, end=2)
    shares = g.op("Expand", g.op("Reciprocal", g.op("Cast", length, to=_FLOAT)), length)
    return g.op("MatMul", g.op("Unsqueeze", shares, g.constant([0])), batch)


def _build(network: JointNetwork, ranges: dict[str, np.ndarray]) -> onnx.ModelProto:
    weights = {name: value.cpu().numpy() for name, value in network.state_dict().items()}
    g, config = _Graph(weights, ranges), network.backbone.model.config
    name = f"{_EMBEDDINGS}.word_embeddings"
    rows, scales = g.int8(name, weights[f"{name}.weight"], 127)
    words = g.op("Cast", g.op("Gather", g.constant(rows, f"{name}.int8"), "ids"), to=_FLOAT)
    words = g.op("Mul", words, g.op("Unsqueeze", g.op("Gather", scales, "ids"), g.constant([1])))
    shapes = g.op("Gather", g.weight(f"{_EMBEDDINGS}.token_type_embeddings.weight"), "shapes")
    places = g.op("Gather", g.weight(f"{_EMBEDDINGS}.position_embeddings.weight"), "positions")
    x = g.norm(g.op("Add", words, shapes), places, f"{_EMBEDDINGS}.LayerNorm")
    for k in range(config.num_hidden_layers):
        layer = f"backbone.model.encoder.layer.{k}"
        qkv = g.linears(
            x, *(f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        )
        attend = partial(
            g.op, "MultiHeadAttention", domain=_MICROSOFT, num_heads=config.num_attention_heads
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

    inputs = [_described(name, _INT, rank) for name, rank in _INPUTS.items()]
    outputs = [_described(name, _FLOAT, 2) for name in ("chart", "marks", "vectors")]
    return helper.make_model(
        helper.make_graph(g.nodes, "encoder", inputs, outputs, g.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)],
        ir_version=8,
    )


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
    graph = onnx.load_from_string(files["encoder.onnx"]).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for name in [name.removesuffix(".int8") for name in stored if name.endswith(".int8")]:
        rows, scales = stored[f"{name}.int8"], stored[f"{name}.scales"][:, None]
        smooth = stored.get(re.sub(r"\.(key|value)$", ".query", name) + ".smooth")
        stored[f"{name}.weight"] = rows * scales if smooth is None else rows.T * scales * smooth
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
