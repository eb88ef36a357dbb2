"""Writes torch weights as an int8 ONNX graph, and reads them back.

Activations have fixed scales, found on sample text, so a sentence's output does not depend on its
batch. Each input channel is first rescaled to share its range with the weights (SmoothQuant, Xiao
et al. 2023). Weights use seven bits, as eight overflow on processors without VNNI.
"""

import itertools
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

MICROSOFT = "com.microsoft"
INT, FLOAT = onnx.TensorProto.INT64, onnx.TensorProto.FLOAT


@torch.no_grad()
def input_ranges(network: nn.Module, run: Callable[[], object]) -> dict[str, np.ndarray]:
    """The lowest and highest value of each input channel of each linear layer, during `run`."""
    seen: dict[str, list[torch.Tensor]] = {}

    def record(name: str, _: nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        seen.setdefault(name, []).extend(inputs[0].flatten(0, -2).aminmax(dim=0))

    linears = [(name, m) for name, m in network.named_modules() if isinstance(m, nn.Linear)]
    hooks = [module.register_forward_pre_hook(partial(record, name)) for name, module in linears]
    run()
    for hook in hooks:
        hook.remove()
    return {
        name: torch.stack(torch.stack(v).aminmax(dim=0)).cpu().numpy() for name, v in seen.items()
    }


def described(name: str, kind: int, rank: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, [None] * rank)


class Graph:
    def __init__(
        self, weights: dict[str, np.ndarray], ranges: dict[str, np.ndarray], smoothing: float = 0.5
    ) -> None:
        """smoothing: The share of the activations' unevenness that the weights take over."""
        self._smoothing = smoothing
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
        largest = np.abs(bounds).max(0).clip(1e-2)
        smooth = widest.clip(1e-5) ** (1 - self._smoothing) / largest**self._smoothing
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
            outputs.append(self.op("MatMulIntegerToFloat", *inputs, bias, domain=MICROSOFT))
        return outputs

    def feed_forward(self, x: str, first: str, second: str) -> str:
        hidden = self.op("Gelu", *self.linears(x, first), domain=MICROSOFT)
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
            described(names[0], INT, 1),
            *(described(name, FLOAT, 2) for name in names[1:]),
        ]
        body = helper.make_graph(self.nodes[start:], result, inputs, [described(result, FLOAT, 2)])
        del self.nodes[start:]
        return self.op(
            "ConcatFromSequence", self.op("SequenceMap", shapes, *parts, body=body), axis=0
        )

    def norm(self, x: str, residual: str | None, name: str, epsilon: float = 1e-12) -> str:
        parameters = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        total = self.op("Add", x, residual) if residual else x
        return self.op("LayerNormalization", total, *parameters, epsilon=epsilon)

    def embeddings(self, name: str, ids: str) -> str:
        rows, scales = self.int8(name, self._weights[f"{name}.weight"], 127)
        found = self.op("Gather", self.constant(rows, f"{name}.int8"), ids)
        own_scales = self.op("Unsqueeze", self.op("Gather", scales, ids), self.constant([1]))
        return self.op("Mul", self.op("Cast", found, to=FLOAT), own_scales)

    def model(
        self,
        name: str,
        inputs: Sequence[onnx.ValueInfoProto],
        outputs: Sequence[onnx.ValueInfoProto],
    ) -> onnx.ModelProto:
        return helper.make_model(
            helper.make_graph(self.nodes, name, inputs, outputs, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)],
            ir_version=8,
        )


def stored_weights(model: bytes) -> dict[str, np.ndarray]:
    """A written graph's weights by their names in torch, as near as int8 has kept them."""
    graph = onnx.load_from_string(model).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for name in [name.removesuffix(".int8") for name in stored if name.endswith(".int8")]:
        rows, scales = stored[f"{name}.int8"], stored[f"{name}.scales"][:, None]
        smooth = stored.get(re.sub(r"\.(key|value)$", ".query", name) + ".smooth")
        stored[f"{name}.weight"] = rows * scales if smooth is None else rows.T * scales * smooth
    return stored
