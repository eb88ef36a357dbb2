"""The relevance head: its lexicon and its two networks."""

import logging
from collections.abc import Sequence

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.utils.rnn import pad_sequence

from spacy_coherence import storage
from spacy_coherence.assessment.relevance import features
from spacy_coherence.assessment.relevance.gist import Lexicon, stems_of
from spacy_coherence.assessment.relevance.head import RelevanceHead
from spacy_coherence.training.loop import train

from .prompted import prompted_texts, records
from .relevance_examples import Examples, Pair, count_usages
from .workspace import Workspace

log = logging.getLogger(__name__)

# Chosen on development data: see benchmarks.generated.
THRESHOLDS = {"text": 0.03, "short_text": 0.2, "title": 0.01, "paragraph": 0.05}
_FOLDS = 4
_HIDDEN, _POOLED = 48, 16
_STEPS, _BATCH, _RATE = 3000, 128, 6e-3


def _perceptron(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, outputs))


class _Network(nn.Module):
    """`RelevanceHead`, in torch and for batches."""

    def __init__(self) -> None:
        super().__init__()
        self.asked = _perceptron(features.N_TERM_FEATURES, 1 + _POOLED)
        self.offered = _perceptron(features.N_TERM_FEATURES, 1 + _POOLED)
        self.text = _perceptron(4 * _POOLED + features.N_WHOLE_FEATURES, 1)
        self.paragraph = _perceptron(features.N_PARAGRAPH_FEATURES, 1)

    @staticmethod
    def _pooled(layer: nn.Module, rows: torch.Tensor) -> torch.Tensor:
        is_term, outputs = rows.any(-1, keepdim=True), layer(rows)
        gates, values = outputs[..., :1].sigmoid() * is_term, outputs[..., 1:] * is_term
        mean = (gates * values).sum(1) / (gates.sum(1) + 1)
        return torch.cat([mean, values.amax(1).relu()], 1)

    def forward(self, *match: torch.Tensor) -> torch.Tensor:
        asked, offered, whole = match
        pooled = self._pooled(self.asked, asked), self._pooled(self.offered, offered)
        return self.text(torch.cat([*pooled, whole], 1))[:, 0]


def fit(pairs: Sequence[Pair], paragraphs: Sequence[tuple[np.ndarray, float]]) -> _Network:
    columns = zip(*(pair.match for pair in pairs), strict=True)
    inputs = [pad_sequence(list(map(torch.from_numpy, column)), True) for column in columns]
    labels = torch.tensor([pair.label for pair in pairs])
    rows = torch.from_numpy(np.array([row for row, _ in paragraphs]))
    belongs = torch.tensor([label for _, label in paragraphs])
    torch.manual_seed(0)
    network = _Network()

    def losses(rng: np.random.Generator, step: int) -> dict[str, torch.Tensor]:
        some, others = (rng.integers(len(each), size=_BATCH) for each in (labels, belongs))
        return {
            "text": cross_entropy(network(*(each[some] for each in inputs)), labels[some]),
            "paragraph": cross_entropy(network.paragraph(rows[others])[:, 0], belongs[others]),
        }

    train(network, [{"params": network.parameters(), "lr": _RATE}], losses, _STEPS)
    return network


def packed(network: nn.Module, lexicon: Lexicon) -> storage.Files:
    arrays = {name: weights.cpu().numpy() for name, weights in network.state_dict().items()}
    arrays["stems"] = np.frombuffer("\n".join(lexicon.usages).encode(), np.uint8)
    arrays["usages"] = np.array(list(lexicon.usages.values()), np.uint16)
    meta = {"kind": "relevance", "texts": lexicon.size, "thresholds": THRESHOLDS}
    return storage.pack(meta, arrays)


def build(space: Workspace) -> None:
    texts = prompted_texts(space)
    training = [each for each in texts if each.split == "train"]
    plain = [
        set(stems_of(record["text"]))
        for record in records(space.corpora)
        if record["split"] == "train" and not record.get("prompt")
    ]
    pairs: list[Pair] = []
    paragraphs: list[tuple[np.ndarray, float]] = []
    for fold in range(_FOLDS):
        others = count_usages(plain, [each for each in training if each.fold(_FOLDS) != fold])
        examples = Examples([each for each in training if each.fold(_FOLDS) == fold], others, fold)
        pairs += [*examples.plain_pairs(), *examples.varied_pairs()]
        paragraphs += examples.paragraphs()
    lexicon = count_usages(plain, training)
    files = packed(fit(pairs, paragraphs), lexicon)
    storage.write_folder(storage.BUNDLED / "relevance", files)

    held_out = Examples([each for each in texts if each.split == "dev"], lexicon, _FOLDS)
    head = RelevanceHead(files)
    right, *wrong = np.reshape([head.of_text(p.match) for p in held_out.plain_pairs()], (-1, 3)).T
    truth = np.repeat([1, 0], len(right))
    for name, scores in zip(("a random", "the nearest"), wrong, strict=True):
        log.info("AUROC against %s prompt: %.4f", name, roc_auc_score(truth, np.r_[right, scores]))
