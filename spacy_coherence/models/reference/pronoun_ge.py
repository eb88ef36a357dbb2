"""The supervised pronoun model (Ge, Hale and Charniak, 1998)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from ...entities import pronouns as pr
from ...entities.discourse import Discourse, gold_chains
from ...entities.mentions import OTHER
from ...syntax.trees import NOUNS, Tree
from .. import base
from ..orders import identity
from ..tables import positions

_CANDIDATES = 15
_RANKS = np.array([0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5, 5, 5])
# Rank; mentions so far (one common, one proper, two, more); the sentence's position
_CELLS = (6, 4, 3)
_CONFIDENT = 0.45
_UNRESOLVED, _UNRESOLVED_IT = -100.0, -10.0


def _breadth_first(tree: Tree) -> dict[int, int]:
    queue = [tree]
    for node in queue:
        queue.extend(node.children)
    return {id(node): k for k, node in enumerate(queue)}


class _Text:
    """A text's candidate phrases and singular third-person pronouns. Candidate -1 is padding."""

    def __init__(self, discourse: Discourse) -> None:
        chains = discourse.chains or gold_chains(discourse.sentences)
        heads: dict[str, int] = {}
        phrases: list[tuple[int, ...]] = []
        pronouns, own = [], []
        self.words: list[list[str]] = []
        for i, sentence in enumerate(discourse.sentences):
            depth = _breadth_first(sentence.tree)
            mentions = [
                (m, -1 if chain is None else chain)
                for m, chain in zip(sentence.mentions, chains[i], strict=True)
            ]
            full = sorted(
                (pair for pair in mentions if pair[0].is_phrase and not pair[0].is_pronoun),
                key=lambda pair: depth[id(pair[0].node)],
            )
            for m, chain in mentions:
                agreement = pr.pronoun_agreement(m)
                if agreement and agreement.gender != pr.NO_GENDER:
                    before = sorted(
                        (-c.head, len(phrases) + k)
                        for k, (c, _) in enumerate(full)
                        if c.head < m.head
                    )
                    own.append(([k for _, k in before] + [-1] * _CANDIDATES)[:_CANDIDATES])
                    pronouns.append(
                        (i, agreement.gender, m.word == "it" and m.role != OTHER, chain)
                    )
            for m, chain in full:
                phrases.append(
                    (
                        i,
                        m.head,
                        heads.setdefault(m.word, len(heads)),
                        m.is_proper,
                        pr.is_plural(m),
                        chain,
                    )
                )
                places = range(max(m.node.start, m.head - 4), m.head + 1)
                self.words.append(
                    [
                        sentence.words[k].lower()[:24]
                        for k in places
                        if k == m.head or sentence.tags[k] in NOUNS
                    ]
                )
        columns = np.array([*phrases, (0, 0, len(heads), 0, 1, -2)], int).T
        self._sentence, self._head, self.entity, self._proper, self.plural, self.chain = columns
        self._home, self.gender, self.is_it, self.pronoun_chain = (
            np.array(pronouns, int).reshape(-1, 4).T
        )
        self._own = np.array(own, int).reshape(-1, _CANDIDATES)
        self._sizes = np.bincount(self._sentence[:-1], minlength=len(discourse))

    def steps(
        self, orders: np.ndarray, resolved: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Left to right in each order: the pronoun, its candidates, and their cells of the table.

        resolved: For each order and entity, its pronouns so far; the caller adds to it.
        """
        rows, places = np.arange(len(orders))[:, None], positions(orders)
        place = places[:, self._sentence]
        backwards = np.c_[np.argsort(-place[:, :-1], 1, kind="stable"), np.full(len(orders), -1)]
        skipped = self._sizes[orders][:, ::-1].cumsum(1)[:, ::-1]
        by_entity = np.argsort(
            (self.entity * orders.shape[1] + place) * (self._head.max() + 1) + self._head, 1
        )
        entities = np.sort(self.entity)
        ordinal = np.empty_like(by_entity)
        ordinal[rows, by_entity] = (
            np.arange(len(entities)) - np.searchsorted(entities, entities) + 1
        )
        for pronoun in np.argsort(places[:, self._home], 1, kind="stable").T:
            own = self._own[pronoun]
            onward = (
                skipped[rows, places[rows, self._home[pronoun][:, None]]]
                + np.arange(_CANDIDATES)
                - (own >= 0).sum(1, keepdims=True)
            )
            candidates = np.where(own >= 0, own, backwards[rows, onward.clip(0, len(entities) - 1)])
            count = ordinal[rows, candidates] + resolved[rows, self.entity[candidates]]
            mentions = np.where(count == 1, self._proper[candidates], count.clip(max=3))
            yield (
                pronoun,
                candidates,
                np.ravel_multi_index(
                    (_RANKS, mentions, (place[rows, candidates] // 3).clip(max=2)), _CELLS
                ),
            )


class PronounGe(base.Model):
    """Each "he", "she" and "it" has its likeliest antecedent. Trains on annotated chains."""

    name = "pronoun-ge"
    uses_entities = False

    class Settings(base.Settings):
        smoothing: float = Field(1.0, gt=0, description="Weight of the prior in every estimate")

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        chosen, offered = np.zeros((2, int(np.prod(_CELLS))))
        numbers = np.zeros((3, 2))
        genders: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(3))
        for discourse in documents:
            text = _Text(discourse)
            resolved = np.zeros((1, text.entity[-1] + 1), int)
            for (pronoun,), (candidates,), (cells,) in text.steps(
                identity(len(discourse)), resolved
            ):
                right = np.flatnonzero(
                    (text.chain[candidates] == text.pronoun_chain[pronoun])
                    & (text.chain[candidates] >= 0)
                )
                if len(right):
                    antecedent, gender = candidates[right[0]], text.gender[pronoun]
                    np.add.at(offered, cells[text.plural[candidates] == 0], 1)
                    chosen[cells[right[0]]] += not text.plural[antecedent]
                    numbers[gender, text.plural[antecedent]] += 1
                    resolved[0, text.entity[antecedent]] += 1
                    for word in text.words[antecedent]:
                        genders[word][gender] += 1
        base.require(
            len(genders),
            "pronouns with annotated antecedents; give .conllu files or trees with marks "
            "like NP#-1",
        )
        a = settings.smoothing
        counts = np.array(list(genders.values()))
        # A word that was never an antecedent is most like one that was so once.
        prior = (counts[counts.sum(1) == 1].sum(0) + 1) / ((counts.sum(1) == 1).sum() + 3)
        counts = np.vstack([counts, np.zeros(3)]) + a * prior
        return {
            "antecedent": ((chosen + a * chosen.sum() / max(offered.sum(), 1)) / (offered + a))
            .clip(1e-6)
            .reshape(_CELLS),
            "singular": (numbers[:, 0] + a) / (numbers.sum(1) + 2 * a),
            "words": np.array(list(genders), str),
            "gender": counts / counts.sum(1, keepdims=True),
            "evidence": (counts * np.log(counts / counts.sum(1, keepdims=True) / prior)).sum(1),
        }

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: k for k, word in enumerate(self.arrays["words"].tolist())}

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        text, arrays = _Text(discourse), self.arrays
        telling = [
            max((self._rows.get(word, -1) for word in words), key=arrays["evidence"].__getitem__)
            for words in text.words
        ]
        agreement = (
            arrays["gender"][[*telling, -1]] * arrays["singular"] * (1 - text.plural[:, None])
        )

        def score(orders: np.ndarray) -> np.ndarray:
            rows, total = np.arange(len(orders)), np.zeros(len(orders))
            resolved = np.zeros((len(orders), text.entity[-1] + 1), int)
            for pronoun, candidates, cells in text.steps(orders, resolved):
                chances = agreement[candidates, text.gender[pronoun][:, None]] * arrays[
                    "antecedent"
                ].take(cells)
                best = chances.max(1)
                total += np.log(
                    best,
                    out=np.where(text.is_it[pronoun], _UNRESOLVED_IT, _UNRESOLVED),
                    where=best > 0,
                )
                resolved[rows, text.entity[candidates[rows, chances.argmax(1)]]] += (
                    best >= _CONFIDENT * chances.sum(1)
                )
            return total

        return base.Scorer(len(discourse), len(text.gender), score)

    def parameters(self) -> Iterator[str]:
        yield (
            "P(antecedent) by rank, for one common mention, one proper, two and more, from the "
            "seventh sentence on:"
        )
        for name, row in zip(
            ("0", "1", "2", "3-4", "5-7", "8+"), self.arrays["antecedent"][:, :, 2], strict=True
        ):
            yield f"  {name:4}" + "".join(f"{chance:8.3f}" for chance in row)
        for column, name in enumerate(("masculine", "feminine", "neuter")):
            top = np.argsort(-self.arrays["gender"][:-1, column], kind="stable")[:12]
            yield f"Most {name}: {', '.join(self.arrays['words'][top])}"
