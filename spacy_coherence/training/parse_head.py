"""The tag and span heads, shared by the teacher and the bundled encoder."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from ..syntax import chart
from ..syntax.trees import Tree, brackets_of, build_tree
from .backbone import Backbone
from .loop import half_precision

HIDDEN = 512
_UNKNOWN = -100  # The target that torch's cross-entropy skips.


def inventory(trees: Iterable[Tree]) -> tuple[list[str], list[tuple[str, ...]]]:
    """The tags, and the chains of phrase labels, that occur often enough to be learned."""
    tags: Counter[str] = Counter()
    labels: Counter[tuple[str, ...]] = Counter()
    for tree in trees:
        tags.update(leaf.label for leaf in tree.leaves())
        labels.update(tuple(chain) for _, _, chain in brackets_of(tree))
    least = min(8, labels.total() // 1000)
    return sorted(tags), [(), *sorted(chain for chain, n in labels.items() if n >= least)]


class ParseHead(nn.Module):
    """Maps the states around each gap to the columns that `syntax.chart` reads."""

    def __init__(self, width: int, tags: Sequence[str], labels: Sequence[Sequence[str]]) -> None:
        super().__init__()
        self.tags, self.labels = list(tags), [tuple(chain) for chain in labels]
        self._tag_ids = {tag: k for k, tag in enumerate(self.tags)}
        self._label_ids = {chain: k for k, chain in enumerate(self.labels)}
        self.hidden = nn.Linear(2 * width, HIDDEN)
        self.columns = nn.Linear(HIDDEN, chart.TAGS.start + len(tags))
        self.label = nn.Linear(chart.LABEL_SIZE, len(labels))
        with torch.no_grad():  # Most spans are not phrases: start there.
            self.columns.bias[chart.OPENS.start], self.columns.bias[chart.CLOSES.start] = 2, -2

    def forward(self, fences: torch.Tensor) -> torch.Tensor:
        return self.columns(F.gelu(self.hidden(fences))).float()

    def loss(self, sentences: Sequence[torch.Tensor], trees: Sequence[Tree]) -> torch.Tensor:
        """The tag, span and label losses per word; `sentences` holds each one's output."""
        padded = pad_sequence(list(sentences), batch_first=True)
        size = padded.shape[1]
        labels = np.full((len(trees), size, size), -1)
        tags = []
        for k, tree in enumerate(trees):
            labels[k][np.triu_indices(tree.end + 1, 1)] = 0
            for start, end, chain in brackets_of(tree):
                labels[k, start, end] = self._label_ids.get(tuple(chain), _UNKNOWN)
            tags += [*(self._tag_ids.get(leaf.label, _UNKNOWN) for leaf in tree.leaves()), _UNKNOWN]
        target = torch.from_numpy(labels).to(padded.device)
        is_span = target != -1
        is_phrase = is_span & (target != 0)
        scores = padded[..., chart.OPENS] @ padded[..., chart.CLOSES].mT
        total = F.binary_cross_entropy_with_logits(
            scores[is_span], is_phrase[is_span].float(), reduction="sum"
        )
        b, i, j = torch.where(is_phrase | is_span & (scores > chart.CANDIDATE_SCORE))
        hidden = padded[..., chart.LABEL_OPENS][b, i] + padded[..., chart.LABEL_CLOSES][b, j]
        total = total + F.cross_entropy(self.label(hidden.relu()), target[b, i, j], reduction="sum")
        tag_scores = torch.cat(list(sentences))[:, chart.TAGS]
        tag_loss = F.cross_entropy(tag_scores, target.new_tensor(tags), reduction="sum")
        return (total + 0.5 * tag_loss) / len(tags)

    def decoder(self) -> chart.ChartDecoder:
        weights, bias = (p.detach().cpu().numpy() for p in (self.label.weight, self.label.bias))
        return chart.ChartDecoder(self.tags, self.labels, weights.T.copy(), bias)


@torch.no_grad()
def parse(backbone: Backbone, head: ParseHead, sentences: Sequence[Sequence[str]]) -> list[Tree]:
    """Parse with the torch modules, as the exported encoder will."""
    decode, trees = head.decoder(), []
    for at in range(0, len(sentences), 96):
        batch = sentences[at : at + 96]
        with half_precision():
            states = backbone([backbone.split(words) for words in batch])
            outputs = head(states.fences).cpu().split(states.sizes)
        trees += [build_tree(w, *decode(o.numpy())) for w, o in zip(batch, outputs, strict=True)]
    return trees
