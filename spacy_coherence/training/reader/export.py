"""The reader as ONNX, and back again for a warm start."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np
import torch

from ... import storage
from ...assessment.reader.calibration import Calibration
from ...assessment.reader.model import ENCODER, HEADS, Reader
from ...assessment.reader.outputs import Logits
from ...assessment.reader.passage import MAX_WINDOW, Passage
from ..graph import FLOAT, INT, MICROSOFT, Graph, described, input_ranges, stored_weights
from .encoder import NORM_EPSILON, Encoder, Layer, Shape, distance_buckets
from .network import NEVER, POINTER_WIDTH, Heads, Network

# A few channels of the feed-forward layers are huge. At the usual half, the error is four times as
# large.
_SMOOTHING = 0.75
_SAMPLE_TEXTS, _SAMPLE_SENTENCES = 48, 30


def _weights(module: torch.nn.Module) -> dict[str, np.ndarray]:
    return {name: value.cpu().numpy() for name, value in module.state_dict().items()}


def _bucket_index(g: Graph, heads: int) -> str:
    """For each head, the bucket of each piece as seen from each other."""
    length = g.op("Squeeze", g.op("Shape", "ids"))
    places = g.op("Range", g.constant(0), length, g.constant(1))
    distances = g.op("Sub", g.op("Unsqueeze", places, g.constant([1])), places)
    shifted = g.op("Add", distances, g.constant(MAX_WINDOW - 1))
    buckets = g.op("Gather", g.constant(distance_buckets().astype(np.int32)), shifted)
    return g.op("Expand", buckets, g.constant([heads, 1, 1]))


@torch.no_grad()
def _attention(g: Graph, encoder: Encoder, k: int, x: str, index: str) -> str:
    layer, shape = cast(Layer, encoder.layers[k]), encoder.shape

    def by_head(rows: str, order: list[int]) -> str:
        split = g.op("Reshape", rows, g.constant([0, shape.heads, -1]))
        return g.op("Transpose", split, perm=order)

    def halved(table: torch.Tensor) -> str:
        return g.op("Cast", g.constant(table.cpu().half().contiguous().numpy()), to=FLOAT)

    queries, keys, values = g.linears(x, *(f"layers.{k}.{n}" for n in ("query", "key", "value")))
    queries = by_head(g.op("Mul", queries, g.constant(np.float32(layer.scale))), [1, 0, 2])
    keys, values = by_head(keys, [1, 2, 0]), by_head(values, [1, 0, 2])
    place_queries, place_keys = layer.positions(encoder.places)
    to_places = g.op("MatMul", queries, halved(place_keys.mT))
    from_places = g.op("MatMul", halved(place_queries), keys)
    bias = g.op(
        "Add",
        g.op("GatherElements", to_places, index, axis=2),
        g.op("GatherElements", from_places, index, axis=1),
    )
    attention = g.op("Softmax", g.op("Add", g.op("MatMul", queries, keys), bias))
    mixed = g.op("Transpose", g.op("MatMul", attention, values), perm=[1, 0, 2])
    return g.linears(g.op("Flatten", mixed), f"layers.{k}.mix")[0]


def _encoder_graph(network: Network, sample: Sequence[Passage]) -> bytes:
    encoder = network.encoder
    ranges = input_ranges(encoder, lambda: [network([passage]) for passage in sample])
    g = Graph(_weights(encoder), ranges, _SMOOTHING)
    index = _bucket_index(g, encoder.shape.heads)
    x = g.norm(g.embeddings("words", "ids"), None, "words_norm", NORM_EPSILON)
    for k in range(encoder.shape.layers):
        x = g.norm(_attention(g, encoder, k, x, index), x, f"layers.{k}.mix_norm", NORM_EPSILON)
        change = g.feed_forward(x, f"layers.{k}.up", f"layers.{k}.down")
        x = g.norm(change, x, f"layers.{k}.down_norm", NORM_EPSILON)
    g.op("Identity", x, output="states")
    inputs, outputs = [described("ids", INT, 1)], [described("states", FLOAT, 2)]
    return g.model("reader", inputs, outputs).SerializeToString()


class _HeadsGraph(Graph):
    """`Heads.forward`, in floating point."""

    def dense(self, x: str, name: str) -> str:
        weight = self.op("Transpose", self.weight(f"{name}.weight"))
        return self.op("Add", self.op("MatMul", x, weight), self.weight(f"{name}.bias"))

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain=MICROSOFT)

    def column(self, x: str, k: int | list[int], axis: int = -1) -> str:
        return self.op("Gather", x, self.constant(k), axis=axis)

    def perceptron(self, x: str, name: str) -> str:
        return self.column(self.dense(self.gelu(self.dense(x, f"{name}.0")), f"{name}.2"), 0)

    def mean(self, x: str) -> str:
        return self.op("ReduceMean", x, axes=[0], keepdims=0)

    def join(self, *parts: str, axis: int = -1) -> str:
        return self.op("Concat", *parts, axis=axis)

    def thread(self, x: str, size: int) -> str:
        # ONNX has the update gate first, and torch the reset gate.
        gates = np.r_[size : 2 * size, :size, 2 * size : 3 * size].tolist()

        def both_ways(name: str) -> str:
            each = [self.weight(f"thread.{name}_l0{way}") for way in ("", "_reverse")]
            rows = [self.op("Unsqueeze", part, self.constant([0])) for part in each]
            return self.column(self.join(*rows, axis=0), gates, axis=1)

        states = self.op(
            "GRU",
            self.op("Unsqueeze", x, self.constant([1])),
            both_ways("weight_ih"),
            both_ways("weight_hh"),
            self.join(both_ways("bias_ih"), both_ways("bias_hh")),
            direction="bidirectional",
            hidden_size=size,
            linear_before_reset=1,
        )
        return self.op("Flatten", states)

    def others(self, queries: str, keys: str) -> str:
        products = self.op("MatMul", queries, self.op("Transpose", keys))
        products = self.op("Div", products, self.constant(np.float32(POINTER_WIDTH**0.5)))
        likeness = self.op("Mul", self.weight("likeness"), self.column("pairs", 0))
        never = self.op("Expand", self.constant(np.float32(NEVER)), self.op("Shape", products))
        later = self.op("Trilu", never, self.constant(1))
        return self.op("Sum", products, self.perceptron("pairs", "pair"), likeness, later)


def _heads_graph(heads: Heads) -> bytes:
    g = _HeadsGraph(_weights(heads), {})
    means, openings, ends = (g.column("pooled", k, axis=0) for k in range(3))
    read = g.dense(g.join(means, openings), "states")
    own = g.gelu(g.op("Add", read, g.dense("features", "features")))
    queries, keys = g.dense(own, "query"), g.dense(own, "key")
    others = g.others(queries, keys)
    attention = g.op("Softmax", others)
    pointed = g.op("MatMul", attention, keys)
    around = g.join(
        g.thread(own, heads.thread.hidden_size),
        pointed,
        g.op("Mul", pointed, queries),
        g.op("Flatten", g.op("MatMul", g.op("Unsqueeze", attention, g.constant([1])), "pairs")),
    )
    states = g.op("Add", own, g.gelu(g.dense(around, "merge")))
    marks = g.dense(states, "sentence")
    faulty = g.column(marks, 0)
    cost = g.op("Mul", g.weight("fault_cost"), g.mean(g.op("Sigmoid", faulty)))
    logits = Logits(
        coherence=g.op("Sub", g.perceptron(g.mean(states), "text"), cost),
        language=g.mean(g.perceptron(means, "language")),
        cut_off=g.perceptron(g.column(g.join(means, ends), -1, axis=0), "ending"),
        faulty=faulty,
        kinds=g.column(marks, list(range(3, heads.sentence.out_features))),
        others=others,
        main=g.column(marks, 1),
        close=g.column(marks, 2),
    )
    for name, value in logits._asdict().items():
        g.op("Identity", value, output=name)
    input_ranks = {"pooled": 3, "features": 2, "pairs": 3}
    ranks = Logits(coherence=0, language=0, cut_off=0, faulty=1, kinds=2, others=2, main=1, close=1)
    return g.model(
        "heads",
        [described(name, FLOAT, rank) for name, rank in input_ranks.items()],
        [described(name, FLOAT, rank) for name, rank in ranks._asdict().items()],
    ).SerializeToString()


def export_reader(network: Network, texts: Sequence[Passage], calibration: Calibration) -> Reader:
    """texts: A sample of these fixes the scales of the activations."""
    sample = [
        Passage(sentences[:_SAMPLE_SENTENCES], openings[:_SAMPLE_SENTENCES])
        for sentences, openings in texts[:: math.ceil(len(texts) / _SAMPLE_TEXTS)]
    ]
    graphs = {ENCODER: _encoder_graph(network, sample), HEADS: _heads_graph(network.heads)}
    arrays = {
        "pieces": np.frombuffer("\n".join(network.vocabulary.pieces).encode(), np.uint8),
        "rarity": network.vocabulary.rarity,
        "places": network.encoder.places.detach().cpu().numpy(),
    }
    meta = {
        "kind": "reader",
        "checksum": storage.fingerprint(*graphs.values()),
        "shape": network.encoder.shape._asdict(),
        "calibration": calibration._asdict(),
    }
    return Reader(storage.pack(meta, arrays) | graphs)


def import_network(reader: Reader) -> Network:
    """A network to go on training, from a reader's files."""
    meta, arrays = storage.unpack(reader.files)
    network = Network(reader.vocabulary, Encoder(Shape(**meta["shape"])))
    for module, stored in (
        (network.encoder, stored_weights(reader.files[ENCODER]) | {"places": arrays["places"]}),
        (network.heads, stored_weights(reader.files[HEADS])),
    ):
        module.load_state_dict({name: torch.tensor(stored[name]) for name in module.state_dict()})
    return network
