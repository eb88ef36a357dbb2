"""The operations that the networks are written in, so that one definition trains and scores."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..linear import log_sigmoid
from ..tables import PairTable


class Backend:
    """A network's weights as numpy arrays. Training swaps in a subclass for torch tensors."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.weights = weights

    def __getitem__(self, name: str) -> Any:
        return self.weights[name]

    def constant(self, values: np.ndarray) -> Any:
        """In double precision, so that equal orders tie."""
        return values.astype(float)

    def take(self, table: Any, rows: np.ndarray) -> Any:
        return table.take(rows, 0)

    def sum_rows(self, table: Any, bags: np.ndarray) -> Any:
        """For each row of `bags`, the sum of the table's rows that it lists."""
        return sum(table.take(rows, 0) for rows in bags.T)

    def max_rows(self, table: Any, bags: np.ndarray) -> Any:
        largest = table.take(bags[:, 0], 0)
        for rows in bags.T[1:]:
            np.maximum(largest, table.take(rows, 0), out=largest)
        return largest

    def concat(self, parts: Sequence[Any], axis: int = 0) -> Any:
        return np.concatenate(parts, axis)

    def split(self, values: Any, sizes: Sequence[int], axis: int = 0) -> Sequence[Any]:
        return np.split(values, np.cumsum(sizes[:-1], dtype=int), axis)

    def relu(self, values: Any) -> Any:
        return np.maximum(values, 0)

    def tanh(self, values: Any) -> Any:
        return np.tanh(values)

    def sigmoid(self, values: Any) -> Any:
        return 0.5 + 0.5 * np.tanh(0.5 * values)

    def log_sigmoid(self, values: Any) -> Any:
        return log_sigmoid(values)

    def log_softmax(self, values: Any) -> Any:
        return values - np.logaddexp.reduce(values, -1, keepdims=True)

    def exp(self, values: Any) -> Any:
        return np.exp(values)

    def dropout(self, values: Any, rate: float) -> Any:
        return values

    def table(
        self, rows: int, columns: int, compute: Callable[[np.ndarray, np.ndarray], Any]
    ) -> Callable[[np.ndarray, np.ndarray], Any]:
        """`compute` for index arrays of any shape, with no pair worked out twice."""
        return PairTable(rows, columns, compute)
