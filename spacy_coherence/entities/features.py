"""The extended grid's features of entities, from trees: the columns of a `.Feats` file."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from .. import storage
from ..errors import CoherenceError
from ..syntax.heads import head_path
from ..syntax.trees import PUNCTUATION
from .discourse import Discourse
from .grid import N_FEATURES
from .mentions import Mention

UNLINKABLE, LINKABLE, PROPER, TYPE, PLURAL, NEVER_PRONOUN, PRONOUN, MODIFIERS, FULL = range(
    N_FEATURES
)
N_VALUES = 8  # Of each feature
TYPES = {
    "person": 1,
    "location": 2,
    "organization": 3,
    "percentage": 4,
    "time": 5,
    "date": 6,
    "money": 7,
}
_TYPED_WORDS = {"%": 4, "percent": 4, "$": 7, "£": 7, "€": 7, "dollars": 7, "cents": 7}
_MODIFIER_LIMITS = np.array([0, 5, 10])


def lexicon_key(mention: Mention) -> str:
    return mention.word[:24].title() if mention.is_proper else mention.word[:24]


@cache
def bundled_lexicon() -> dict[str, np.ndarray]:
    """`heads`, and for each its row of the features that depend on the word alone."""
    folder = storage.BUNDLED / "entity-lexicon"
    with storage.loading(folder):
        return storage.unpack(storage.read_folder(folder))[1]


def lexicon_map(arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return dict(zip(arrays["heads"].tolist(), arrays["head_features"].astype(int), strict=True))


def entity_features(discourse: Discourse, lexicon: Mapping[str, np.ndarray]) -> np.ndarray:
    """A row for each entity, the same in any order of the sentences."""
    if discourse.features is not None:
        return discourse.features
    if discourse.parsed is None:
        raise CoherenceError(
            f"{discourse.name}: an extended grid needs the .Feats file beside the grid, or "
            "text or trees"
        )
    features = np.zeros((len(discourse.grid.entities), N_FEATURES), int)
    types, modifiers = np.zeros((len(features), len(TYPES) + 1), int), np.zeros(len(features), int)
    unknown = np.zeros(N_FEATURES, int)
    for sentence, entities in zip(discourse.sentences, discourse.entity_ids, strict=True):
        for mention, entity in zip(sentence.mentions, entities, strict=True):
            if entity < 0:
                continue
            row = lexicon.get(lexicon_key(mention), unknown).copy()
            row[PROPER], row[FULL] = mention.is_proper, mention.is_full
            np.maximum(features[entity], row, out=features[entity])
            marked = [TYPES[node.label] for node in head_path(mention.node) if node.label in TYPES]
            types[entity, marked[0] if marked else _TYPED_WORDS.get(mention.word, row[TYPE])] += 1
            modifiers[entity] += (
                sum(
                    tag not in PUNCTUATION
                    for tag in sentence.tags[mention.node.start : mention.node.end]
                )
                - 1
            )
    features[:, TYPE], features[:, MODIFIERS] = (
        types.argmax(1),
        _MODIFIER_LIMITS.searchsorted(modifiers),
    )
    return features
