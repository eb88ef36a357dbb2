"""The networks' operations on torch tensors."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional as F

from ..models.networks.backend import Backend
from .loop import device


def _indices(rows: np.ndarray) -> torch.Tensor:
    return torch.as_tensor(np.ascontiguousarray(rows, np.int64), device=device())


class TorchBackend(Backend):
    """For training, so dropout is always on."""

    def constant(self, values: np.ndarray) -> Any:
        return torch.tensor(values, device=device()).float()

    def take(self, table: Any, rows: np.ndarray) -> Any:
        return table.index_select(0, _indices(rows.ravel())).reshape(*rows.shape, *table.shape[1:])

    def sum_rows(self, table: Any, bags: np.ndarray) -> Any:
        return F.embedding_bag(_indices(bags), table.float(), mode="sum")

    def max_rows(self, table: Any, bags: np.ndarray) -> Any:
        return F.embedding_bag(_indices(bags), table.float(), mode="max")

    def concat(self, parts: Sequence[Any], axis: int = 0) -> Any:
        return torch.cat(list(parts), axis)

    def split(self, values: Any, sizes: Sequence[int], axis: int = 0) -> Sequence[Any]:
        return torch.split(values, list(sizes), axis)

    def relu(self, values: Any) -> Any:
        return values.relu()

    def tanh(self, values: Any) -> Any:
        return values.tanh()

    def sigmoid(self, values: Any) -> Any:
        return values.sigmoid()

    def log_sigmoid(self, values: Any) -> Any:
        return F.logsigmoid(values)

    def log_softmax(self, values: Any) -> Any:
        return values.log_softmax(-1)

    def exp(self, values: Any) -> Any:
        return values.exp()

    def dropout(self, values: Any, rate: float) -> Any:
        return values * (torch.rand_like(values) >= rate) / (1 - rate) if rate else values

    def table(
        self, rows: int, columns: int, compute: Callable[[np.ndarray, np.ndarray], Any]
    ) -> Callable[[np.ndarray, np.ndarray], Any]:
        def look_up(first: np.ndarray, second: np.ndarray) -> Any:
            codes = first * columns + second
            distinct, places = np.unique(codes, return_inverse=True)
            return self.take(compute(*np.divmod(distinct, columns)), places.reshape(codes.shape))

        return look_up
