"""Trains the built-in coreference resolver."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from scipy.linalg import block_diag
from sklearn.decomposition import PCA
from torch import nn
from torch.nn import functional as F

from ..entities import resolver_features as features
from ..entities import resolver_pairs as pairs
from ..entities.discourse import Chains, ParsedSentence
from ..entities.resolver import HEADS, CoreferenceModel, unit_meanings
from ..syntax.encoder import Encoder, Tap
from .loop import device, train

_HIDDEN, _PRODUCT = 128, 48
_LEAST_DOCUMENTS = 4
_FEATURE_DROPOUT, _DROPOUT = 0.15, 0.3
_LEARNING_RATE = 1.6e-3
_PARTIAL_SHARE = 0.25
_TYPICAL_MENTIONS = 400
# These set how fast each part learns, and where the odds of a link start.
_STATES_SCALE, _LIKENESS_SCALE, _FIRST_ODDS = 0.4, 3.0, 4.0
_FEATURE_STEP = 1 / 128
_TITLES = {
    "Mr": features.MAN,
    "Sir": features.MAN,
    "Mrs": features.WOMAN,
    "Ms": features.WOMAN,
    "Miss": features.WOMAN,
}


def read_lexicon(folder: Path) -> dict[int, int]:
    """Which nouns and first names are of men, women or people, by the words' hashes."""
    kinds: dict[str, set[int]] = {}
    for entry in json.loads((folder / "gendered_words" / "gendered_words.json").read_text("utf8")):
        # A word's later senses would make a person of every "plant" and "machine".
        if entry.get("wordnet_senseno", ".01").endswith(".01") and entry["word"] + "." in entry.get(
            "wordnet_senseno", entry["word"] + "."
        ):
            kinds.setdefault(entry["word"].lower(), set()).add(
                {"m": features.MAN, "f": features.WOMAN}.get(entry["gender"], features.PERSON)
            )
    for file, kind in (("male.txt", features.MAN), ("female.txt", features.WOMAN)):
        for name in (folder / "names" / file).read_text("utf8").split("\n"):
            kinds.setdefault(name.strip(), set()).add(kind)
    lexicon = {
        word: found.pop() if len(found) == 1 else features.PERSON
        for word, found in kinds.items()
        if word
    }
    return {features.word_key(word): kind for word, kind in (lexicon | _TITLES).items()}


class Annotated(NamedTuple):
    """A text with word states.

    chains: Its gold chains. kinds: Each mention's type of entity, or "" for none.
    Without kinds, only some types of entity were annotated, and the other mentions teach nothing.
    """

    sentences: Sequence[ParsedSentence]
    chains: Chains
    kinds: Sequence[Sequence[str]] | None


def fit_tap(encoder: Encoder, sample: Sequence[Sequence[str]]) -> Tap:
    """The main axes of the word embeddings and of the last layer's states, partly whitened."""
    graph = onnx.load_from_string(encoder.files["encoder.onnx"]).graph
    # The very last normalisation is of the sentence's vector.
    first, *_, last, _ = (n.output[0] for n in graph.node if n.op_type == "LayerNormalization")
    outputs = [
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None, None])
        for name in (first, last)
    ]
    addition = onnx.ModelProto(graph=onnx.GraphProto(output=outputs)).SerializeToString()
    width = next(t.dims[0] for t in graph.initializer if t.name.endswith("LayerNorm.weight"))
    unchanged = np.stack([np.eye(width, dtype=np.float32)] * 2)
    raw = Tap(encoder.version, addition, np.zeros((2, width), np.float32), unchanged)
    words = np.vstack(
        [
            encoding.states[[mention.head for mention in ParsedSentence.of(tree).mentions]]
            for tree, encoding in encoder(sample, tap=raw)
            if encoding.states is not None
        ]
    )
    means, axes = [], []
    for states in np.split(words.astype(float), 2, 1):
        pca = PCA(features.STATE_SIZE, svd_solver="full").fit(states)
        scaled = pca.components_.T / pca.explained_variance_**0.25
        means.append(pca.mean_)
        axes.append(scaled / ((states - pca.mean_) @ scaled).std())
    return raw._replace(means=np.array(means, np.float32), axes=np.array(axes, np.float32))


class _Text(NamedTuple):
    """rows: The mentions to learn from. The pairs' tensors have a row for each of those."""

    features: torch.Tensor
    vectors: torch.Tensor
    meanings: torch.Tensor
    rows: torch.Tensor
    codes: torch.Tensor
    is_earlier: torch.Tensor
    corefer: torch.Tensor
    kinds: torch.Tensor | None


def _prepared(text: Annotated, describe: features.Describer, kind_ids: Mapping[str, int]) -> _Text:
    described = [describe(s, s.states) for s in text.sentences if s.states is not None]
    referents, traits = features.text_traits(described)
    where = list(zip(traits.sentence.tolist(), traits.index_in_sentence.tolist(), strict=True))
    chains = np.array([-1 if (c := text.chains[i][k]) is None else c for i, k in where])
    rows = np.flatnonzero((chains >= 0) | (text.kinds is not None))
    codes, overlap = pairs.fixed_codes(traits.of(rows), traits)
    places = pairs.places(traits, np.arange(len(described))[None])
    distances = pairs.Places(*(each[0, rows, None] - each for each in places))
    for k, bucket in enumerate(pairs.distance_buckets(distances, overlap)):
        table = k * pairs.N_OVERLAPS + overlap.astype(int)
        codes.append(pairs.N_FIXED + table * pairs.N_BUCKETS + bucket)
    is_earlier, vectors = distances.mention > 0, referents.vectors.astype(np.float32)
    arrays = (
        referents.features.astype(np.int64),
        vectors,
        unit_meanings(vectors),
        rows,
        np.stack(codes, 1).astype(np.int16),
        is_earlier,
        is_earlier & (chains[rows, None] == chains) & (chains >= 0),
    )
    kinds = [kind_ids[text.kinds[i][k]] for i, k in where] if text.kinds else None
    tensors = [torch.from_numpy(array).to(device()) for array in arrays]
    return _Text._make([*tensors, torch.tensor(kinds, device=device()) if kinds else None])


class _Network(nn.Module):
    """`entities.resolver_links.fixed_scores` and the distances, for one order."""

    def __init__(self, n_features: int, n_kinds: int) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(n_features, _HIDDEN, mode="sum")
        self.states = nn.Linear(features.N_PARTS * features.STATE_SIZE, _HIDDEN)
        sizes = (pairs.N_CODES, _PRODUCT, _PRODUCT, 2 * len(features.MEANINGS))
        self.heads = nn.ModuleList(nn.Linear(_HIDDEN, size) for size in sizes)
        # A mention's score as an antecedent, and for having none under each way of annotating.
        self.own = nn.Linear(_HIDDEN, 3)
        self.kinds = nn.Linear(_HIDDEN, n_kinds)
        # What a comparison is worth to every mention, which learns faster
        self.common = nn.Parameter(torch.zeros(pairs.N_CODES))
        with torch.no_grad():
            self.features.weight *= 0.05
            for head in (*self.heads, self.own):
                head.get_parameter("weight").mul_(0.3)

    def losses(self, text: _Text) -> dict[str, torch.Tensor]:
        kept = text.features * (
            torch.rand_like(text.features, dtype=torch.float) > _FEATURE_DROPOUT
        )
        vectors = text.vectors * F.dropout(torch.ones_like(text.vectors[:1]), _DROPOUT)
        hidden = self.features(kept) + _STATES_SCALE * self.states(vectors)
        hidden = F.dropout(hidden.relu(), _DROPOUT)
        weights, query, key, likeness = (head(hidden) for head in self.heads)
        own, rows, codes = self.own(hidden), text.rows, text.codes.long()
        compared = (weights[rows] + self.common).gather(1, codes.flatten(1)).view(codes.shape)
        scores = compared.sum(1) + query[rows] @ key.T / _PRODUCT**0.5 + own[:, 0]
        for k, meaning in enumerate(text.meanings):
            cosines = meaning[rows] @ meaning.T
            linear, cubic = (_LIKENESS_SCALE * likeness[rows, 2 * k + j, None] for j in (0, 1))
            scores = scores + cosines * (linear + cubic * cosines * cosines)
        scores = scores - own[rows, 1 if text.kinds is not None else 2, None] - _FIRST_ODDS
        odds = scores.clamp(-40, 30).exp() * text.is_earlier
        right = (odds * text.corefer).sum(1) + ~text.corefer.any(1)
        losses = {"links": (odds.sum(1).log1p() - right.log()).sum() / _TYPICAL_MENTIONS}
        if text.kinds is not None:
            losses["kinds"] = F.cross_entropy(self.kinds(hidden), text.kinds)
        return losses

    def arrays(self) -> dict[str, np.ndarray]:
        """With the scales and the mentions' own scores folded into the resolver's matrices."""

        def affine(layer: Any) -> np.ndarray:
            return np.asarray(torch.cat([layer.weight.T, layer.bias[None]]).detach().cpu())

        weights, query, key, likeness = map(affine, self.heads)
        own, one = affine(self.own), np.eye(_HIDDEN + 1)[:, -1:]
        weights = weights + one * self.common.detach().cpu().numpy()
        return {
            "features": self.features.weight.detach().cpu().numpy(),
            "states": _STATES_SCALE * affine(self.states),
            "weights": weights,
            "query": np.c_[query / _PRODUCT**0.5, one, -own[:, 1:2] - _FIRST_ODDS * one],
            "key": np.c_[key, own[:, :1], one],
            "likeness": _LIKENESS_SCALE * likeness,
        }


def _averaged(members: Sequence[Mapping[str, np.ndarray]], caution: float) -> dict[str, np.ndarray]:
    """One wider network whose scores are the mean of the members'. Each last row is a bias."""
    states = np.hstack([member["states"] for member in members])
    embedded = np.hstack([member["features"] for member in members])
    arrays = {
        "states": states[:-1],
        "states_bias": states[-1],
        "features": (embedded / _FEATURE_STEP).round() * _FEATURE_STEP,  # So that they compress
    }
    for name in HEADS:
        share = 1 if name == "key" else 1 / len(members)
        matrices = [member[name][:-1] * share for member in members]
        biases = [member[name][-1] * share for member in members]
        is_apart = name in ("query", "key")
        arrays[name] = block_diag(*matrices) if is_apart else np.vstack(matrices)
        arrays[f"{name}_bias"] = np.hstack(biases) if is_apart else np.sum(biases, 0)
    arrays["query_bias"][-1] -= caution  # Its key is always 1.
    return {name: array.astype(np.float16) for name, array in arrays.items()}


def _trained(
    whole: Sequence[_Text], partial: Sequence[_Text], network: _Network, steps: int, seed: int
) -> _Network:
    def losses(rng: np.random.Generator, step: int) -> dict[str, torch.Tensor]:
        # The partly annotated texts fade out over the last third.
        share = _PARTIAL_SHARE * min(1, 3 * (1 - step / steps))
        texts = partial if partial and rng.random() < share else whole
        return network.losses(texts[int(rng.integers(len(texts)))])

    others = [p for p in network.parameters() if p is not network.common]
    groups = [
        {"params": others, "lr": _LEARNING_RATE, "weight_decay": 0.1},
        {"params": [network.common], "lr": 10 * _LEARNING_RATE, "weight_decay": 0.0},
    ]
    train(network, groups, losses, steps, seed=seed)
    return network


def train_resolver(
    texts: Sequence[Annotated],
    tap: Tap,
    lexicon: dict[int, int],
    steps: int = 1300,
    members: int = 3,
    caution: float = -0.5,
) -> CoreferenceModel:
    """caution: The log odds against having no antecedent that a link needs."""
    naming = features.Describer(lexicon, [])
    counts = Counter(
        name
        for text in texts
        if text.kinds
        for name in {n for s in text.sentences for _, own, _ in naming.mentions(s) for n in own}
    )
    vocabulary = sorted(name for name, count in counts.items() if count >= _LEAST_DOCUMENTS)
    kinds = sorted({kind for text in texts for row in text.kinds or () for kind in row})
    describe, kind_ids = (
        features.Describer(lexicon, vocabulary),
        {k: n for n, k in enumerate(kinds)},
    )
    whole = [_prepared(text, describe, kind_ids) for text in texts if text.kinds]
    partial = [_prepared(text, describe, kind_ids) for text in texts if not text.kinds]
    learned = []
    for seed in range(members):
        torch.manual_seed(seed)
        network = _Network(len(vocabulary) + 1, len(kinds))
        learned.append(_trained(whole, partial, network, steps, seed).arrays())
    tables = {
        "vocabulary": np.array(vocabulary),
        "lexicon": np.array(sorted(lexicon.items()), np.uint32),
        "tap": np.frombuffer(tap.outputs, np.uint8),
        "means": tap.means,
        "axes": tap.axes,
    }
    return CoreferenceModel(tap.encoder, _averaged(learned, caution) | tables)
