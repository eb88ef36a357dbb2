"""What is learned from GUM: the resolver, Ge's model, the entity lexicon and the detector."""

from collections import Counter, defaultdict

import numpy as np

from spacy_coherence import storage
from spacy_coherence.entities import features
from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.entities.grid import N_FEATURES
from spacy_coherence.formats.conllu import read_conllu
from spacy_coherence.models.registry import save_model, train_model
from spacy_coherence.syntax.encoder import bundled_encoder
from spacy_coherence.tasks.coreference import GoldDocument, align, with_gold_chains
from spacy_coherence.training.coreference import read_lexicon, train_resolver
from spacy_coherence.training.gold_trees import gum_files

from .workspace import Workspace

ONTOGUM = "coref/ontogum/conllu"
# GUM has one type for times and dates.
_TYPES = {"person": "person", "place": "location", "organization": "organization", "time": "date"}
_FREQUENT = 5


def _entity_lexicon(documents: list[Discourse], typed: list[GoldDocument]) -> dict[str, np.ndarray]:
    seen: dict[str, Counter[object]] = defaultdict(Counter)
    for discourse, gold in zip(documents, typed, strict=True):
        pairs = [
            p
            for s, row in zip(discourse.sentences, discourse.chains or (), strict=True)
            for p in zip(s.mentions, row, strict=True)
        ]
        pronominal = {chain for mention, chain in pairs if mention.is_pronoun and chain is not None}
        kinds = [
            found and _TYPES.get(found.kind)
            for row in align(gold, discourse.sentences)
            for found in row
        ]
        for (mention, chain), kind in zip(pairs, kinds, strict=True):
            if not mention.is_pronoun:
                facts = (
                    ["all", features.TYPES.get(kind or "", 0)]
                    + ["linked"] * (chain is not None)
                    + ["pronoun"] * (chain in pronominal)
                )
                seen[features.lexicon_key(mention)].update(facts)
    rows = np.zeros((len(seen), N_FEATURES), np.int8)
    for row, counts in zip(rows, seen.values(), strict=True):
        is_frequent = counts["all"] >= _FREQUENT
        row[features.LINKABLE], row[features.UNLINKABLE] = (
            counts["linked"] > 0,
            is_frequent and not counts["linked"],
        )
        row[features.PRONOUN], row[features.NEVER_PRONOUN] = (
            counts["pronoun"] > 0,
            is_frequent and not counts["pronoun"],
        )
        row[features.TYPE] = max(range(len(features.TYPES) + 1), key=counts.__getitem__)
    return {"heads": np.array(list(seen))[rows.any(1)], "head_features": rows[rows.any(1)]}


def build(space: Workspace) -> None:
    gum = space.corpora / "gum"
    chained, typed = (
        [read_conllu(path.read_text("utf8")) for path in gum_files(gum, folder, "train")]
        for folder in (ONTOGUM, "dep")
    )
    documents = [with_gold_chains(document, bundled_encoder()) for document in chained]
    lexicon = storage.pack({"kind": "entity lexicon"}, _entity_lexicon(documents, typed))
    storage.write_folder(storage.BUNDLED / "entity-lexicon", lexicon)
    resolver = train_resolver(documents, read_lexicon(space.corpora / "gender_lists"))
    storage.write_folder(storage.BUNDLED / "coreference", resolver.to_files())
    held_out = [discourse for _, discourse in space.tuning_documents()]
    save_model(train_model("pronoun-ge", documents, held_out), storage.BUNDLED / "pronoun-ge")
    detector = train_model("discourse-new", documents, by_ref=True, new_head=True)
    save_model(detector, storage.BUNDLED / "new-detector")
