"""The whole reader in torch: the encoder over windows, and light heads over all the sentences."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ...assessment.reader.features import N_PAIR_FEATURES, N_SENTENCE_FEATURES, FeatureMaker
from ...assessment.reader.outputs import KINDS, Logits
from ...assessment.reader.passage import Passage, Vocabulary, pooling
from .encoder import Encoder

_WIDTH, POINTER_WIDTH = 256, 64
NEVER = -1e4


class Heads(nn.Module):
    """Sees across windows: a recurrent layer, and a pointer from each sentence to earlier ones."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.states = nn.Linear(2 * width, _WIDTH)
        self.features = nn.Linear(N_SENTENCE_FEATURES, _WIDTH)
        self.query = nn.Linear(_WIDTH, POINTER_WIDTH)
        self.key = nn.Linear(_WIDTH, POINTER_WIDTH)
        self.pair = nn.Sequential(nn.Linear(N_PAIR_FEATURES, 16), nn.GELU(), nn.Linear(16, 1))
        self.likeness = nn.Parameter(torch.tensor(3.0))
        self.thread = nn.GRU(_WIDTH, _WIDTH // 4, bidirectional=True)
        self.merge = nn.Linear(_WIDTH // 2 + 2 * POINTER_WIDTH + N_PAIR_FEATURES, _WIDTH)
        self.sentence = nn.Linear(_WIDTH, 3 + len(KINDS))
        self.text = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 1))
        self.fault_cost = nn.Parameter(torch.tensor(2.0))
        self.language = nn.Sequential(nn.Linear(width, 64), nn.GELU(), nn.Linear(64, 1))
        self.ending = nn.Sequential(nn.Linear(2 * width, 64), nn.GELU(), nn.Linear(64, 1))

    def forward(
        self, pooled: torch.Tensor, features: torch.Tensor, pairs: torch.Tensor
    ) -> Logits[torch.Tensor]:
        """pooled: Each sentence's mean state, that of its opening, and that of its end."""
        means, openings, ends = pooled[0], pooled[1], pooled[2]
        own = self.states(torch.cat([means, openings], 1)) + self.features(features)
        own = functional.gelu(own)
        queries, keys = self.query(own), self.key(own)
        others = queries @ keys.T / POINTER_WIDTH**0.5 + self.pair(pairs)[:, :, 0]
        others = others + self.likeness * pairs[:, :, 0]
        others = others + torch.full_like(others, NEVER).triu(1)
        attention = others.softmax(1)
        pointed = attention @ keys
        around = [
            self.thread(own[:, None])[0][:, 0],
            pointed,
            pointed * queries,
            (attention[:, :, None] * pairs).sum(1),
        ]
        states = own + functional.gelu(self.merge(torch.cat(around, 1)))
        marks = self.sentence(states)
        faulty = marks[:, 0]
        return Logits(
            coherence=self.text(states.mean(0))[0] - self.fault_cost * faulty.sigmoid().mean(),
            language=self.language(means).mean(),
            cut_off=self.ending(torch.cat([means[-1], ends[-1]]))[0],
            faulty=faulty,
            kinds=marks[:, 3:],
            others=others,
            main=marks[:, 1],
            close=marks[:, 2],
        )


class Network(nn.Module):
    def __init__(self, vocabulary: Vocabulary, encoder: Encoder) -> None:
        super().__init__()
        self.vocabulary, self._features = vocabulary, FeatureMaker(vocabulary)
        self.encoder, self.heads = encoder, Heads(encoder.shape.width)

    def forward(self, passages: Sequence[Passage]) -> list[Logits[torch.Tensor]]:
        pieces = [list(map(self.vocabulary.split, passage.sentences)) for passage in passages]
        windows = [
            self.vocabulary.windows(own, passage.openings)
            for own, passage in zip(pieces, passages, strict=True)
        ]
        states = self.encoder([window.ids for own in windows for window in own])
        sizes = [sum(len(window.ids) for window in own) for own in windows]

        def tensor(array: np.ndarray) -> torch.Tensor:
            return torch.from_numpy(array).to(states.device)

        results = []
        for k, own_states in enumerate(states.split(sizes)):
            features = self._features(pieces[k], passages[k].openings)
            chosen, counts = map(tensor, pooling(windows[k]))
            means = functional.embedding_bag(chosen, own_states, counts.cumsum(0) - counts)
            pooled = means.unflatten(0, (3, -1))
            results.append(self.heads(pooled, *map(tensor, features)))
        return results
