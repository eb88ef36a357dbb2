"""The two steps before scoring, which each component runs if the Doc has not had them."""

import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from spacy.tokens import Doc

from .. import storage
from ..entities.discourse import Chains, Discourse, ParsedSentence, gold_chains
from ..entities.mentions import ROLE_SYMBOLS
from ..entities.resolver import CoreferenceModel, bundled_resolver, resolver_from_files
from ..errors import CoherenceError
from ..syntax.benepar_parser import BeneparParser, host_trees, make_getters_picklable
from ..syntax.encoder import Encoder, Tap, bundled_encoder, load_encoder
from ..syntax.sentences import find_prose
from . import state
from .clusters import cluster_chains, has_clusters

COREFERENCE_OPTIONS = ("same_head", "builtin", "spans", "gold")
# Not an error, as spaCy's own coreference leaves nothing on a text in which it finds no chain.
_NO_CLUSTERS = (
    'coreference="spans" met a Doc with no span group named {}... and no doc._.coref_clusters, and '
    "linked its mentions by their heads. Is the coreference component missing, or after this one?"
)


class Parsing:
    """Gives Docs sentences and trees."""

    def __init__(self, parser: str, threads: int | None) -> None:
        if threads is not None and threads < 1:
            raise CoherenceError(f"threads must be at least 1, not {threads}")
        self.threads = threads
        self._benepar = None if parser == "builtin" else BeneparParser(parser)
        make_getters_picklable()

    @cached_property
    def encoder(self) -> Encoder:
        return bundled_encoder()

    def to_files(self) -> storage.Files:
        return storage.nest("encoder", self.encoder.files)

    def from_files(self, files: storage.Files) -> None:
        self.encoder = load_encoder(storage.subfolder(files, "encoder"))

    def __call__(
        self, docs: Sequence[Doc], tap: Tap | None = None
    ) -> Iterator[list[ParsedSentence] | None]:
        """For each Doc its sentences, or None if it had trees already, which are kept."""
        found = [
            None if state.stored(doc) else find_prose(doc, state.given_blocks(doc)) for doc in docs
        ]
        outputs = self.encoder(
            [s.words for prose in found if prose for s in prose.sentences], self.threads, tap
        )
        for doc, prose in zip(docs, found, strict=True):
            if prose is None:
                yield None
                continue
            sentences = prose.sentences
            own = list(islice(outputs, len(sentences)))
            trees, encodings = [tree for tree, _ in own], [encoding for _, encoding in own]
            parser = self.encoder.version
            if (hosted := host_trees(doc, sentences)) is not None:
                trees, parser = hosted, "benepar"
            elif self._benepar:
                trees, parser = list(self._benepar([s.words for s in sentences], trees)), "benepar"
            state.store_syntax(doc, sentences, trees, parser, encodings, self.encoder.version)
            state.store_prose(doc, prose)
            yield list(map(ParsedSentence.of, trees, encodings))


def _as_lists(chains: Chains | None) -> list[list[int | None]]:
    """A DocBin gives back tuples."""
    return [list(row) for row in chains or ()]


class Linking:
    """Gives a parsed Doc its mentions and entities. With no option named, a Doc's own are kept."""

    def __init__(self, coreference: str | None, clusters_prefix: str) -> None:
        if coreference not in (None, *COREFERENCE_OPTIONS):
            raise CoherenceError(
                f"coreference must be one of {COREFERENCE_OPTIONS}, not {coreference!r}"
            )
        self.coreference, self._prefix = coreference, clusters_prefix

    @cached_property
    def resolver(self) -> CoreferenceModel:
        return bundled_resolver()

    @property
    def tap(self) -> Tap | None:
        """What to ask of the encoder while it parses, which saves a second pass."""
        return self.resolver.tap if self.coreference == "builtin" else None

    def to_files(self) -> storage.Files:
        return (
            storage.nest("coreference", self.resolver.to_files())
            if self.coreference == "builtin"
            else {}
        )

    def from_files(self, files: storage.Files) -> None:
        if self.coreference == "builtin" and (saved := storage.subfolder(files, "coreference")):
            self.resolver = resolver_from_files(saved)

    def _chains(
        self, doc: Doc, option: str, sentences: Sequence[ParsedSentence]
    ) -> tuple[Chains | None, int]:
        """The chains, and how many given mentions could not be aligned."""
        if option == "spans":
            if sentences and not has_clusters(doc, self._prefix):
                warnings.warn(_NO_CLUSTERS.format(self._prefix), stacklevel=1)
            return cluster_chains(doc, sentences, self._prefix)
        if option == "gold":
            chains = gold_chains(sentences)
            if sentences and all(chain is None for row in chains for chain in row):
                raise CoherenceError(
                    'coreference="gold" needs trees marked with chains, as in (NP#-1 ...), '
                    "and this "
                    'document has none. Use "same_head" or "builtin"'
                )
            return chains, 0
        return None, 0

    def __call__(self, doc: Doc, sentences: Sequence[ParsedSentence] | None = None) -> Discourse:
        record: dict[str, Any] = state.stored(doc)
        sentences = state.parsed_sentences(doc) if sentences is None else sentences
        option = self.coreference or record.get("coreference", "same_head")
        is_new = record.get("coreference") != option
        if is_new or self.coreference == "spans":  # Clusters may have changed since.
            chains, skipped = self._chains(doc, option, sentences)
        else:
            chains, skipped = record["chains"], record["skipped_mentions"]
        if option == "builtin":
            discourse = Discourse.of(sentences, resolver=self.resolver, encoder=record["encoder"])
        else:
            discourse = Discourse.of(sentences, chains=chains, encoder=record["encoder"])
        if is_new or _as_lists(discourse.chains) != _as_lists(record["chains"]):
            state.store_chains(doc, option, discourse.chains, skipped)
            span, names = state.WordSpans(doc), discourse.grid.entities
            doc.spans[state.MENTIONS] = [
                span(
                    i,
                    mention.node.start,
                    mention.node.end,
                    ROLE_SYMBOLS[mention.role],
                    names[entity],
                )
                for i, (sentence, entities) in enumerate(
                    zip(sentences, discourse.entity_ids, strict=True)
                )
                for mention, entity in zip(sentence.mentions, entities, strict=True)
                if entity >= 0
            ]
        return discourse
