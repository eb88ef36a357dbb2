"""A pretrained transformer over sentences packed into rows, so that no padding is computed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from ..syntax.pieces import N_SHAPES, Pieces, PieceSplitter

_ROW = 96


class States(NamedTuple):
    """A batch's hidden states.

    fences: For each gap of each sentence, the states of the pieces on its two sides.
    sizes: How many gaps each sentence has.
    pooled: For each sentence, its opening marker's state and the mean of its states.
    """

    fences: torch.Tensor
    sizes: list[int]
    pooled: torch.Tensor


def _pack(lengths: Sequence[int], row: int) -> tuple[np.ndarray, int]:
    """First-fit decreasing: each sentence's offset in the flattened rows, and the rows needed."""
    used: list[int] = []
    offsets = np.zeros(len(lengths), int)
    for k in np.argsort(lengths)[::-1]:
        r = next((r for r, taken in enumerate(used) if taken + lengths[k] <= row), len(used))
        if r == len(used):
            used.append(0)
        offsets[k] = r * row + used[r]
        used[r] += lengths[k]
    return offsets, len(used)


class Backbone(nn.Module):
    """The lowest `layers` layers of a BERT or RoBERTa, with word shapes as its token types."""

    def __init__(self, name: str, layers: int, frozen: int = 0) -> None:
        super().__init__()
        self.model: Any = AutoModel.from_pretrained(
            name,
            num_hidden_layers=layers,
            add_pooling_layer=False,
            attn_implementation="eager",  # Several times faster than the fused kernel on a CPU.
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        embeddings = self.model.embeddings
        first_type = embeddings.token_type_embeddings.weight.detach()[:1]
        embeddings.token_type_embeddings = nn.Embedding.from_pretrained(
            first_type.repeat(N_SHAPES, 1), freeze=False
        )
        embeddings.word_embeddings.requires_grad_(False)
        if frozen:
            embeddings.requires_grad_(False)
            self.model.encoder.layer[:frozen].requires_grad_(False)
        self.width: int = self.model.config.hidden_size
        # RoBERTa counts positions from just after its padding id.
        self._first_position = getattr(embeddings, "padding_idx", -1) + 1
        tokenizer = AutoTokenizer.from_pretrained(name)
        self.tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.markers = (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.unk_token_id)
        self.split = PieceSplitter(self.tokenizer, self.markers)

    def forward(self, sentences: Sequence[Pieces]) -> States:
        lengths = [len(sentence.ids) for sentence in sentences]
        row = max(_ROW, -(-max(lengths) // 32) * 32)
        offsets, n_rows = _pack(lengths, row)
        table = np.zeros((4, n_rows * row), np.int64)
        table[3] = len(sentences)
        for k, (sentence, offset) in enumerate(zip(sentences, offsets, strict=True)):
            places = slice(offset, offset + lengths[k])
            table[:3, places] = sentence.ids, sentence.shapes, range(lengths[k])
            table[3, places] = k
        device = self.model.device
        ids, shapes, positions, owners = torch.from_numpy(table).to(device).view(4, n_rows, row)
        hidden = self.model.embeddings(ids, shapes, positions + self._first_position)
        apart = (owners[:, :, None] != owners[:, None, :])[:, None].bfloat16() * -1e4
        hidden = self.model.encoder(hidden, attention_mask=apart)[0].flatten(0, 1).float()

        after = np.concatenate(
            [np.add(s.fences, o) for s, o in zip(sentences, offsets, strict=True)]
        )
        sides = torch.from_numpy(np.stack([after - 1, after], 1)).to(device)
        sums = hidden.new_zeros(len(sentences) + 1, self.width).index_add(
            0, owners.flatten(), hidden
        )
        means = sums[:-1] / hidden.new_tensor(lengths)[:, None]
        return States(
            hidden.index_select(0, sides.flatten()).view(len(after), -1),
            [len(sentence.fences) for sentence in sentences],
            torch.cat([hidden[torch.from_numpy(offsets).to(device)], means], 1),
        )
