"""What annotated coreference trains: the resolver, Ge's model, the lexicon and the detector."""

import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from spacy_coherence import storage
from spacy_coherence.entities import features
from spacy_coherence.entities.discourse import Discourse, ParsedSentence
from spacy_coherence.entities.grid import N_FEATURES
from spacy_coherence.formats.conllu import read_conllu
from spacy_coherence.models.registry import save_model, train_model
from spacy_coherence.syntax.encoder import Tap, bundled_encoder
from spacy_coherence.tasks.coreference import GoldDocument, GoldMention, align
from spacy_coherence.training.coreference import Annotated, fit_tap, read_lexicon, train_resolver
from spacy_coherence.training.gold_trees import gum_files

from .workspace import Workspace

ONTOGUM = "coref/ontogum/conllu"
# GUM has one type for times and dates.
_TYPES = {"person": "person", "place": "location", "organization": "organization", "time": "date"}
_FREQUENT = 5
_SAMPLED_EVERY = 4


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


def _litbank_document(path: Path) -> GoldDocument:
    """CoNLL-2012 columns: the word is the fourth, and the brackets the last."""
    document, opened = GoldDocument([], []), defaultdict(list)
    for block in path.read_text("utf8").split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if line and line[0] != "#"]
        for k, cells in enumerate(rows):
            for opens, chain, closes in re.findall(r"(\(?)(\d+)(\)?)", cells[-1]):
                if opens:
                    opened[chain].append(k)
                if closes and opened[chain]:
                    place = (len(document.sentences), opened[chain].pop(), k + 1)
                    document.mentions.append(GoldMention(place, int(chain), ""))
        if rows:
            document.sentences.append([cells[3] for cells in rows])
    return document


def _annotated(chained: GoldDocument, typed: GoldDocument | None, tap: Tap) -> Annotated:
    sentences = [ParsedSentence.of(*each) for each in bundled_encoder()(chained.sentences, tap=tap)]
    chains = [[gold and gold.chain for gold in row] for row in align(chained, sentences)]
    if typed is None:
        return Annotated(sentences, chains, None)
    kinds = [[gold.kind if gold else "" for gold in row] for row in align(typed, sentences)]
    return Annotated(sentences, chains, kinds)


def _gum(corpora: Path, folder: str) -> list[GoldDocument]:
    paths = gum_files(corpora / "gum", folder, "train")
    return [read_conllu(path.read_text("utf8")) for path in paths]


def resolver_texts(corpora: Path) -> tuple[list[Annotated], Tap]:
    """GUM's training documents, then LitBank, which marks only people, places and the like."""
    chained, typed = _gum(corpora, ONTOGUM), _gum(corpora, "dep")
    sample = [words for document in chained for words in document.sentences]
    tap = fit_tap(bundled_encoder(), sample[::_SAMPLED_EVERY])
    novels = map(_litbank_document, sorted((corpora / "litbank" / "coref" / "conll").iterdir()))
    documents = [*zip(chained, typed, strict=True), *((novel, None) for novel in novels)]
    return [_annotated(*document, tap) for document in documents], tap


def build(space: Workspace) -> None:
    (texts, tap), typed = resolver_texts(space.corpora), _gum(space.corpora, "dep")
    documents = [
        Discourse.of(text.sentences, chains=text.chains, encoder=tap.encoder)
        for text in texts[: len(typed)]
    ]
    lexicon = storage.pack({"kind": "entity lexicon"}, _entity_lexicon(documents, typed))
    storage.write_folder(storage.BUNDLED / "entity-lexicon", lexicon)
    resolver = train_resolver(texts, tap, read_lexicon(space.corpora / "gender_lists"))
    storage.write_folder(storage.BUNDLED / "coreference", resolver.to_files())
    held_out = [discourse for _, discourse in space.tuning_documents()]
    save_model(train_model("pronoun-ge", documents, held_out), storage.BUNDLED / "pronoun-ge")
    detector = train_model("discourse-new", documents, by_ref=True, new_head=True)
    save_model(detector, storage.BUNDLED / "new-detector")
