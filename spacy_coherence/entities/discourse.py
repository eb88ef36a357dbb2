"""What every model reads: a text's sentences, mentions and entities, free of spaCy."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from ..errors import CoherenceError
from ..syntax.encoding import Encoding
from ..syntax.trees import Tree
from .grid import EntityGrid
from .mentions import Mention, find_mentions

T = TypeVar("T")


class Referents(NamedTuple):
    """What the built-in resolver makes of a sentence: a row of each array for each mention."""

    traits: np.ndarray
    features: np.ndarray
    vectors: np.ndarray


class ParsedSentence(NamedTuple):
    """A sentence with all that can be known of it without its neighbours."""

    tree: Tree
    words: tuple[str, ...]
    tags: tuple[str, ...]
    mentions: tuple[Mention, ...]
    encoding: Encoding | None
    referents: Referents | None = None

    @property
    def states(self) -> np.ndarray | None:
        return self.encoding.states if self.encoding else None

    @classmethod
    def of(cls, tree: Tree, encoding: Encoding | None = None) -> ParsedSentence:
        leaves = tree.leaves()
        words, tags = tuple([leaf.word for leaf in leaves]), tuple([leaf.label for leaf in leaves])
        return cls(tree, words, tags, find_mentions(tree), encoding)


# For each mention of each sentence, its coreference chain or None.
Chains = Sequence[Sequence[int | None]]


class Resolver(Protocol):
    def described(self, sentences: Sequence[ParsedSentence]) -> tuple[ParsedSentence, ...]:
        """The sentences with all that the resolver needs of each by itself."""

    def linker(self, sentences: Sequence[ParsedSentence]) -> Callable[[np.ndarray], np.ndarray]:
        """From orders of described sentences to each mention's chain in each.

        Mentions are counted through the sentences as given, and chains stay below that count.
        """


def _chains_of(sentences: Sequence[ParsedSentence], numbers: np.ndarray) -> Chains:
    """One of a linker's rows, sentence by sentence. A mention alone is in no chain."""
    is_linked = (np.bincount(numbers)[numbers] > 1).tolist()
    flat = (n if linked else None for n, linked in zip(numbers.tolist(), is_linked, strict=True))
    return [list(islice(flat, len(sentence.mentions))) for sentence in sentences]


def gold_chains(sentences: Sequence[ParsedSentence]) -> Chains:
    return [[mention.chain for mention in sentence.mentions] for sentence in sentences]


@dataclass(frozen=True, eq=False)
class Discourse:
    """A text. Build one with `Discourse.of`, or from a grid alone.

    entity_ids: For each mention of each sentence, its column of the grid, or -1.
    chains: Coreference; mentions outside every chain are linked by their heads.
    resolver: What found the chains, if they are to be found again for another order.
    encoder: The version of the encoder that made the sentences' encodings.
    features: The entities' rows of a `.Feats` file.
    """

    grid: EntityGrid
    name: str = ""
    parsed: tuple[ParsedSentence, ...] | None = None
    entity_ids: Sequence[Sequence[int]] = ()
    chains: Chains | None = None
    resolver: Resolver | None = None
    encoder: str | None = None
    features: np.ndarray | None = None

    @classmethod
    def of(
        cls,
        sentences: Iterable[ParsedSentence],
        name: str = "",
        chains: Chains | None = None,
        resolver: Resolver | None = None,
        encoder: str | None = None,
    ) -> Discourse:
        parsed, linker = tuple(sentences), None
        if resolver:
            parsed = resolver.described(parsed)
        if resolver and chains is None:
            linker = resolver.linker(parsed)
            chains = _chains_of(parsed, linker(np.arange(len(parsed))[None])[0])
        grid, entity_ids = _link(parsed, chains)
        discourse = cls(grid, name, parsed, entity_ids, chains, resolver, encoder)
        if linker:
            discourse.remember("linker", lambda: linker)
        return discourse

    def __len__(self) -> int:
        return self.grid.n_sentences

    @property
    def sentences(self) -> tuple[ParsedSentence, ...]:
        if self.parsed is None:
            raise CoherenceError(
                f"{self.name or 'this document'} is only a grid, and its sentences are needed: "
                "give text or trees, or use a grid model"
            )
        return self.parsed

    @property
    def is_oracular(self) -> bool:
        """Whether the chains were fixed with the original order in view."""
        return self.chains is not None and self.resolver is None

    @cached_property
    def canonical_order(self) -> np.ndarray:
        """An order that is the same however the sentences are arranged."""
        if self.parsed is None:
            return (
                np.lexsort(self.grid.to_array().T) if self.grid.entities else np.arange(len(self))
            )
        return np.array(sorted(range(len(self)), key=lambda k: self.sentences[k].words), int)

    @cached_property
    def _memory(self) -> dict[Hashable, Any]:
        return {}

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something of this text once, however many models ask for it."""
        if key not in self._memory:
            self._memory[key] = compute()
        return self._memory[key]

    def _chain_numbers(self, orders: np.ndarray) -> np.ndarray:
        """The last few batches of orders are kept for the next model that scores them."""
        resolver, sentences = self.resolver, self.sentences
        assert resolver
        linker = self.remember("linker", lambda: resolver.linker(sentences))

        def link(packed: bytes) -> np.ndarray:
            return linker(np.frombuffer(packed, np.int64).reshape(-1, len(sentences)))

        cached = self.remember("chain numbers", lambda: lru_cache(4)(link))
        return cached(orders.astype(np.int64).tobytes())

    def relinked(self, orders: np.ndarray) -> np.ndarray:
        """For each order, each mention's entity or -1, with the resolver's choices made again.

        Mentions are counted through the text's own order. Entities stay below twice that count.
        """
        chains = self._chain_numbers(orders)
        count = chains.shape[1]
        heads = self.remember("heads", lambda: _head_numbers(self.sentences, count))
        apart = chains + np.arange(len(orders))[:, None] * count
        return np.where(np.bincount(apart.ravel())[apart] > 1, chains, heads)

    def reordered(self, orders: np.ndarray) -> Iterator[Discourse]:
        """As `select` for each order of a text with a resolver, without scoring its pairs again."""
        for order, numbers in zip(orders.tolist(), self._chain_numbers(orders), strict=True):
            chains = _chains_of(self.sentences, numbers)
            sentences, own = [self.sentences[k] for k in order], [chains[k] for k in order]
            yield Discourse.of(sentences, self.name, own, self.resolver, self.encoder)

    def select(self, order: Sequence[int] | np.ndarray) -> Discourse:
        """These sentences, in this order, as a new document."""
        if self.parsed is None:
            roles = self.grid.to_array()[np.asarray(order, int)]
            kept = np.flatnonzero(roles.any(0))
            grid = EntityGrid.from_array([self.grid.entities[e] for e in kept], roles[:, kept])
            return replace(
                self, grid=grid, features=None if self.features is None else self.features[kept]
            )
        chains = [self.chains[k] for k in order] if self.chains and self.is_oracular else None
        return Discourse.of(
            (self.parsed[k] for k in order), self.name, chains, self.resolver, self.encoder
        )


def grid_of(
    sentences: Sequence[ParsedSentence], keys: Sequence[Sequence[str | int | None]]
) -> tuple[EntityGrid, list[list[int]]]:
    """The grid in which mentions with one key are one entity, and each mention's column or -1."""
    columns: dict[str | int, int] = {}
    entity_ids = [
        [-1 if key is None else columns.setdefault(key, len(columns)) for key in row]
        for row in keys
    ]
    roles: dict[tuple[int, int], int] = {}
    for i, (sentence, entities) in enumerate(zip(sentences, entity_ids, strict=True)):
        for mention, entity in zip(sentence.mentions, entities, strict=True):
            if entity >= 0 and roles.get((entity, i), 0) < mention.role:
                roles[entity, i] = mention.role
    cells = np.array([(*place, role) for place, role in sorted(roles.items())], int).reshape(-1, 3)
    return EntityGrid(tuple(map(str, columns)), len(sentences), cells), entity_ids


def head_key(mention: Mention) -> str | None:
    """What links a mention that is in no chain. Pronouns and numbers are then no entities."""
    return None if mention.is_pronoun or mention.word.isdigit() else mention.word


def _head_numbers(sentences: Sequence[ParsedSentence], first: int) -> np.ndarray:
    numbers: dict[str, int] = {}
    keys = (head_key(mention) for sentence in sentences for mention in sentence.mentions)
    return np.array(
        [-1 if key is None else first + numbers.setdefault(key, len(numbers)) for key in keys], int
    )


def _link(
    sentences: Sequence[ParsedSentence], chains: Chains | None
) -> tuple[EntityGrid, list[list[int]]]:
    if not chains:
        return grid_of(sentences, [list(map(head_key, s.mentions)) for s in sentences])
    members: dict[str | int, list[Mention]] = defaultdict(list)
    keys: list[list[str | int | None]] = []
    for sentence, row in zip(sentences, chains, strict=True):
        keys.append([])
        for mention, chain in zip(sentence.mentions, row, strict=True):
            keys[-1].append(key := head_key(mention) if chain is None else chain)
            if key is not None:
                members[key].append(mention)
    names = []
    uses: Counter[str] = Counter()
    for name in map(_chain_name, members.values()):
        uses[name] += 1  # Two chains may have one head.
        names.append(name if uses[name] == 1 else f"{name}#{uses[name]}")
    grid, entity_ids = grid_of(sentences, keys)
    return replace(grid, entities=tuple(names)), entity_ids


def _chain_name(mentions: Sequence[Mention]) -> str:
    """The commonest head, a name before a noun before a pronoun, in whatever order they come."""
    if len(mentions) == 1:
        return mentions[0].word
    counts = Counter((m.is_pronoun, not m.is_proper, m.word) for m in mentions)
    return min(counts, key=lambda head: (head[:2], -counts[head], head[2]))[2]
