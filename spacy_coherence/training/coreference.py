"""Trains the built-in coreference resolver."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from ..entities import resolver_features as features
from ..entities.discourse import Discourse
from ..entities.resolver import CoreferenceModel, feature_ids, mention_states, pair_scores
from .loop import device, train

_OWN, _HIDDEN, _TOP = 96, 64, 32
_MENTIONS_AT_ONCE = 160
_LEAST_DOCUMENTS = 4
_FEATURE_DROPOUT = 0.1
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


class _Text(NamedTuple):
    mentions: np.ndarray
    pairs: np.ndarray
    features: np.ndarray
    corefer: np.ndarray


def _loss(
    weights: Mapping[str, torch.Tensor], text: _Text, rng: np.random.Generator
) -> torch.Tensor:
    """Minus the log probability of some right antecedent, over a run of the text's mentions."""
    first = int(rng.integers(-_MENTIONS_AT_ONCE // 2, len(text.mentions) - _MENTIONS_AT_ONCE // 2))
    rows = slice(*np.searchsorted(text.pairs[:, 0], [first, first + _MENTIONS_AT_ONCE]))
    used, pairs = np.unique(text.pairs[rows], return_inverse=True)
    owners, places = np.unique(pairs.reshape(-1, 2)[:, 0], return_inverse=True)
    pairs = pairs.reshape(-1, 2)
    own = text.mentions[used] * (rng.random(text.mentions[used].shape) > _FEATURE_DROPOUT)
    anaphors, antecedents, alone = mention_states(weights, own)
    odds = (
        (
            pair_scores(
                weights, anaphors[pairs[:, 0]], antecedents[pairs[:, 1]], text.features[rows]
            )
            - alone[pairs[:, 0]]
        )
        .clamp(-30, 30)
        .exp()
    )
    index, right = torch.from_numpy(places).to(device()), odds.new_tensor(text.corefer[rows])
    total, correct, any_right = (
        odds.new_zeros(len(owners)).index_add(0, index, v) for v in (odds, odds * right, right)
    )
    return ((1 + total).log() - (correct + (any_right == 0)).log()).sum() / _MENTIONS_AT_ONCE


def train_resolver(
    documents: Sequence[Discourse], lexicon: dict[int, int], steps: int = 3000, caution: float = 0.5
) -> CoreferenceModel:
    """documents: With gold chains. caution: The log odds that a mention needs to be linked."""
    described = [features.describe(document.sentences, lexicon) for document in documents]
    counts = Counter(
        name for text in described for name in {name for names in text.names for name in names}
    )
    vocabulary = sorted(name for name, count in counts.items() if count >= _LEAST_DOCUMENTS)
    ids = {name: k for k, name in enumerate(vocabulary, 1)}
    texts = []
    for document, text in zip(documents, described, strict=True):
        found = [document.chains[i][k] if document.chains else None for i, k in text.places]
        chains = np.array([-1 - k if chain is None else chain for k, chain in enumerate(found)])
        corefer = chains[text.pairs[:, 0]] == chains[text.pairs[:, 1]]
        texts.append(
            _Text(
                feature_ids(text.names, ids),
                text.pairs,
                features.pair_features(text.columns, text.pairs),
                corefer,
            )
        )

    torch.manual_seed(0)
    shapes = {
        "mention": (len(ids) + 1, _OWN),
        "anaphor": (_OWN, _HIDDEN),
        "antecedent": (_OWN, _HIDDEN),
        "alone": (_OWN,),
        "pair": (features.N_PAIR_FEATURES, _HIDDEN),
        "top": (_HIDDEN, _TOP),
        "top_bias": (_TOP,),
        "score": (_TOP,),
    }
    network = nn.ParameterDict(
        {
            name: torch.randn(shape) * (0.02 if name == "mention" else 0.1)
            for name, shape in shapes.items()
        }
    )

    def losses(rng: np.random.Generator, _: int) -> dict[str, torch.Tensor]:
        return {"coreference": _loss(dict(network.items()), texts[rng.integers(len(texts))], rng)}

    groups = [
        {"params": [network["mention"]], "lr": 1.5e-3, "weight_decay": 0.5},
        {"params": [p for name, p in network.items() if name != "mention"], "lr": 3e-3},
    ]
    train(network, groups, losses, steps)
    arrays = {
        name: weight.detach().cpu().numpy().astype(np.float16) for name, weight in network.items()
    }
    return CoreferenceModel(
        arrays
        | {
            "vocabulary": np.array(vocabulary),
            "lexicon": np.array(sorted(lexicon.items()), np.uint32),
            "caution": np.array(caution),
        }
    )
