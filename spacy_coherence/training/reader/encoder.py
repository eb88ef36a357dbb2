"""DeBERTa (He et al. 2021) over unpadded windows, with fewer relative positions.

Near positions are told apart exactly and far ones ever more coarsely, which leaves a fifth of the
published model's positions to multiply by.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ...assessment.reader.passage import MAX_WINDOW

NORM_EPSILON = 1e-7
_EXACT_DISTANCE, _GROWTH = 28, 1.15


class Shape(NamedTuple):
    pieces: int
    width: int
    heads: int
    layers: int


@cache
def distance_buckets() -> np.ndarray:
    """The bucket of each distance, from 1 - MAX_WINDOW to MAX_WINDOW - 1."""
    distance = np.arange(1 - MAX_WINDOW, MAX_WINDOW)
    size = np.abs(distance)
    beyond = np.ceil(np.log(size.clip(_EXACT_DISTANCE) / _EXACT_DISTANCE) / np.log(_GROWTH))
    bucket = np.sign(distance) * (size.clip(max=_EXACT_DISTANCE) + beyond)
    return (bucket - bucket.min()).astype(np.int64)


def bucket_table() -> np.ndarray:
    """The bucket of each place in a window, seen from each other."""
    places = np.arange(MAX_WINDOW)
    return distance_buckets()[places[:, None] - places + MAX_WINDOW - 1]


class Layer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.scale = heads, (3 * width / heads) ** -0.5
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.mix_norm, self.down_norm = (nn.LayerNorm(width, NORM_EPSILON) for _ in range(2))

    def by_head(self, rows: torch.Tensor) -> torch.Tensor:
        return rows.unflatten(1, (self.heads, -1)).transpose(0, 1)

    def positions(self, embeddings: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The relative positions as scaled queries and as keys, by head."""
        return self.by_head(self.query(embeddings) * self.scale), self.by_head(self.key(embeddings))

    def forward(
        self, x: torch.Tensor, embeddings: torch.Tensor, buckets: Sequence[torch.Tensor]
    ) -> torch.Tensor:
        lengths = [len(table) for table in buckets]
        place_queries, place_keys = self.positions(embeddings)
        projected = (self.query(x) * self.scale, self.key(x), self.value(x))
        mixed = []
        for table, *rows in zip(buckets, *(p.split(lengths) for p in projected), strict=True):
            queries, keys, values = map(self.by_head, rows)
            index = table.expand(self.heads, -1, -1)
            bias = (queries @ place_keys.mT).gather(2, index)
            bias += (place_queries @ keys.mT).gather(1, index)
            attention = bias.baddbmm_(queries, keys.mT).softmax(2)
            mixed.append((attention @ values).transpose(0, 1).flatten(1))
        x = self.mix_norm(x + self.mix(torch.cat(mixed)))
        return self.down_norm(x + self.down(functional.gelu(self.up(x))))


class Encoder(nn.Module):
    buckets: torch.Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.Embedding(shape.pieces, shape.width)
        self.words_norm = nn.LayerNorm(shape.width, NORM_EPSILON)
        self.places = nn.Parameter(torch.randn(distance_buckets().max() + 1, shape.width))
        self.layers = nn.ModuleList(Layer(shape.width, shape.heads) for _ in range(shape.layers))
        self.register_buffer("buckets", torch.from_numpy(bucket_table()), persistent=False)

    def forward(self, windows: Sequence[np.ndarray]) -> torch.Tensor:
        """The states of all the windows' pieces, end to end."""
        ids = torch.from_numpy(np.concatenate(windows)).to(self.places.device)
        buckets = [self.buckets[: len(ids), : len(ids)].contiguous() for ids in windows]
        x = self.words_norm(self.words(ids))
        for layer in self.layers:
            x = layer(x, self.places, buckets)
        return x
