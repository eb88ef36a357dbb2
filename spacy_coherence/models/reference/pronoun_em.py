"""The pronoun model that learns from unlabelled text (Charniak and Elsner, 2009)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from ...entities import pronouns as pr
from ...entities.discourse import Discourse
from ...entities.mentions import OBJECT, SUBJECT
from ...syntax.trees import NOUNS, PROPER_NOUNS
from .. import base
from ..tables import PairTable, padded, positions, ragged

_ANAPHORIC, _NULL_IT, _NULL = 0.147, 0.0147, 0.004
_LOG_NULL = float(np.log(_NULL))
# Sentence distance, candidate role, word distance, pronoun offset, pronoun kind, candidate kind
_CHOICES = (3, 3, 6, 4, 3, 4)
_DISTANCE_LIMITS, _OFFSET_LIMITS = np.array([2, 4, 8, 16, 32]), np.array([2, 4, 8])
_PRONOUN, _PROPER, _COMMON, _OTHER = range(4)
_KINDS = {tag: _PROPER if tag in PROPER_NOUNS else _COMMON for tag in NOUNS}
# The gender table starts with a row for each kind of pronoun, then for unknown words of each kind.
_UNKNOWN_ROW = pr.NO_GENDER
_FIRST_WORD_ROW = _UNKNOWN_ROW + _OTHER + 1
_MAX_CANDIDATES = 60  # Of one sentence, nearest first; only a run-on has more.


class _Links(NamedTuple):
    """Pairs of a pronoun and a candidate: who asked, and the cell of each table that applies."""

    owner: np.ndarray
    choice: np.ndarray
    number: np.ndarray
    person: np.ndarray
    gender: np.ndarray


def _head_key(word: str, is_proper: bool) -> str:
    return word[:24].title() if is_proper else word[:24]


class _Text:
    """A text's pronouns and candidates, as columns with one entry for each."""

    def __init__(self, discourse: Discourse, rows: Mapping[str, int]) -> None:
        table = []
        self.constant = 0.0
        for i, sentence in enumerate(discourse.sentences):
            quoted = pr.quoted_words(sentence.words)
            for m in sentence.mentions:
                if agreement := pr.pronoun_agreement(m):
                    person, plural, gender = agreement
                    kind, row, form = _PRONOUN, gender, pr.pronoun_kind(m)
                    resolved = person == 3 or person == 1 and quoted[m.head]
                    self.constant += 0 if resolved else _LOG_NULL
                else:
                    kind = _KINDS.get(m.tag, _OTHER)
                    row = rows.get(_head_key(m.word, kind == _PROPER), _UNKNOWN_ROW + kind)
                    person, plural, gender = 3, m.tag in pr.PLURAL_NOUNS, pr.NO_GENDER
                    form, resolved = 0, False
                is_modifier = kind != _PRONOUN and not m.is_phrase
                table.append(
                    (i, m.head, m.role, kind, row, person - 1, plural, quoted[m.head], is_modifier,
                     gender, form, m.word == "it", resolved)
                )  # fmt: skip
        (
            self.sentence, self._offset, self._role, self._kind, self._row, self._person,
            self._plural, self._quoted, self._is_modifier, self._gender, self._form, is_it,
            resolved,
        ) = np.array(table, int).reshape(-1, 13).T  # fmt: skip
        self.pronouns = np.flatnonzero(resolved)
        self.null = np.where(is_it[self.pronouns], _NULL_IT, _NULL)
        self._bounds = np.searchsorted(self.sentence, np.arange(len(discourse) + 2))

    def links(self, which: np.ndarray, sentences: np.ndarray, distances: np.ndarray) -> _Links:
        """The candidates that pronouns have in sentences; sentence n, the text's edge, has none."""
        pronouns = self.pronouns[which]
        ends = np.where(distances, self._bounds[sentences + 1], pronouns)
        counts = np.minimum(ends - self._bounds[sentences], _MAX_CANDIDATES)
        owner, c = ragged(ends - counts, counts)
        p = pronouns[owner]
        is_plain_object = (self._form == pr.PLAIN) & (self._role == OBJECT)
        takes_subject = is_plain_object[p] & (self._role[c] == SUBJECT)
        allowed = np.where(
            distances[owner],
            self._form[p] != pr.REFLEXIVE,
            ~takes_subject & (self._is_modifier[c] == 0),
        )
        owner, p, c = owner[allowed], p[allowed], c[allowed]
        distance = distances[owner]
        words = np.where(distance, self._offset[c], self._offset[p] - self._offset[c])
        cell = (
            distance,
            self._role[c] - 1,
            _DISTANCE_LIMITS.searchsorted(words),
            _OFFSET_LIMITS.searchsorted(self._offset[p]),
            self._form[p],
            self._kind[c],
        )
        return _Links(
            owner,
            np.ravel_multi_index(cell, _CHOICES),
            self._plural[c] * 2 + self._plural[p],
            (self._person[c] * 2 + self._quoted[p]) * 3 + self._person[p],
            self._row[c] * 4 + self._gender[p],
        )

    def own_links(self, n: int) -> Iterator[_Links]:
        """Every pronoun's candidates in the text's own order."""
        which = np.arange(len(self.pronouns))
        for distance in range(3):
            earlier = self.sentence[self.pronouns] - distance
            yield self.links(
                which, np.where(earlier < 0, n, earlier), np.full_like(which, distance)
            )


def _chances(arrays: base.Arrays, links: _Links) -> np.ndarray:
    chances = np.full(len(links.owner), _ANAPHORIC)
    for name in ("choice", "number", "person", "gender"):
        chances *= arrays[name].take(getattr(links, name))
    return chances


def _normalised(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(-1, keepdims=True)


def _estimate(links: _Links, shares: np.ndarray, kinds: np.ndarray) -> base.Arrays:
    """The M step. kinds: For each word of the gender table, the row of unknown words like it."""

    def counts(cells: np.ndarray, *shape: int) -> np.ndarray:
        return np.bincount(cells, shares, int(np.prod(shape))).reshape(shape)

    opportunities = np.bincount(links.choice, minlength=int(np.prod(_CHOICES))).reshape(_CHOICES)
    genders = counts(links.gender, _FIRST_WORD_ROW + len(kinds), 4)[:, : pr.NO_GENDER]
    np.add.at(genders, kinds, genders[_FIRST_WORD_ROW:])
    genders[:_FIRST_WORD_ROW] = _normalised(genders[:_FIRST_WORD_ROW] + 0.1)
    genders[_FIRST_WORD_ROW:] = _normalised(genders[_FIRST_WORD_ROW:] + genders[kinds])
    genders[: pr.NO_GENDER] = 0.001 + 0.997 * np.eye(pr.NO_GENDER)
    return {
        "choice": (counts(links.choice, *_CHOICES) + 0.1) / (opportunities + 2),
        "number": _normalised(counts(links.number, 2, 2) + 0.1),
        "person": _normalised(counts(links.person, 3, 2, 3) + 0.1),
        # The last column is for pronouns that show no gender.
        "gender": np.c_[genders, np.ones(len(genders))].astype(np.float32),
    }


class PronounEM(base.Model):
    """Each pronoun is generated by a mention in its own sentence or the two before it."""

    name = "pronoun"
    uses_entities = False

    class Settings(base.Settings):
        iterations: int = Field(15, ge=1, le=1000, description="Rounds of EM")
        rivalry: float = Field(
            30.0, ge=0, description="How far candidates share one weight; at 0 each adds its own"
        )
        min_count: int = Field(3, ge=1, description="Mentions that a word needs for its own gender")

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        heads = Counter(
            _head_key(m.word, m.is_proper)
            for discourse in documents
            for sentence in discourse.sentences
            for m in sentence.mentions
            if m.tag in NOUNS
        )
        words = sorted(word for word, count in heads.items() if count >= settings.min_count)
        rows = {word: k for k, word in enumerate(words, _FIRST_WORD_ROW)}
        parts, nulls, n_pronouns = [], [], 0
        for discourse in documents:
            text = _Text(discourse, rows)
            parts += [
                part._replace(owner=part.owner + n_pronouns)
                for part in text.own_links(len(discourse))
            ]
            nulls.append(text.null)
            n_pronouns += len(text.pronouns)
        base.require(n_pronouns, "third-person pronouns")
        links, null = _Links(*map(np.concatenate, zip(*parts, strict=True))), np.concatenate(nulls)
        kinds = np.array(
            [_UNKNOWN_ROW + (_PROPER if w[0].isupper() else _COMMON) for w in words], int
        )
        arrays = _estimate(links, np.zeros(len(links.owner)), kinds)
        arrays["choice"][:] = 0.1
        for _ in range(settings.iterations):
            chances = _chances(arrays, links)
            totals = null + np.bincount(links.owner, chances, n_pronouns)
            arrays = _estimate(links, chances / totals[links.owner], kinds)
        return {**arrays, "words": np.array(words, str)}

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: k for k, word in enumerate(self.arrays["words"].tolist(), _FIRST_WORD_ROW)}

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        n, text = len(discourse), _Text(discourse, self._rows)
        which, home = np.arange(len(text.pronouns)), text.sentence[text.pronouns]

        if not len(which):
            return base.Scorer(n, 0, lambda orders: np.full(len(orders), text.constant))

        def support(pronouns: np.ndarray, sources: np.ndarray) -> np.ndarray:
            """Source 0 is a pronoun's own sentence; then come each sentence one back, and two."""
            distances, sentences = np.divmod(sources + n, n + 1)
            links = text.links(pronouns, np.where(distances, sentences, home[pronouns]), distances)
            terms = _chances(self.arrays, links), self.arrays["choice"].take(links.choice)
            return np.stack([np.bincount(links.owner, term, len(pronouns)) for term in terms], 1)

        supports = PairTable(len(which), 1 + 2 * (n + 1), support)

        def score(orders: np.ndarray) -> np.ndarray:
            wide, places = padded(orders, 2), positions(orders)[:, home]
            rows = np.arange(len(orders))[:, None]
            chances = supports(which, np.zeros_like(which)) + supports(
                which, 1 + wide[rows, places + 1]
            )
            chances += supports(which, n + 2 + wide[rows, places])
            rivals = 1 + self.settings.rivalry * chances[..., 1]
            return text.constant + np.log(
                text.null + chances[..., 0] * (1 + self.settings.rivalry) / rivals
            ).sum(1)

        return base.Scorer(n, len(which), score)

    def parameters(self) -> Iterator[str]:
        choice, genders = self.arrays["choice"], self.arrays["gender"][_FIRST_WORD_ROW:]
        yield "Mean weight of a candidate, by sentence distance and role:"
        for distance in range(3):
            means = (f"{role}: {choice[distance, k].mean():.3f}" for k, role in enumerate("XOS"))
            yield f"  {distance}  {'  '.join(means)}"
        yield (
            f"P(same number): singular {self.arrays['number'][0, 0]:.3f}, plural "
            f"{self.arrays['number'][1, 1]:.3f}"
        )
        for column, name in enumerate(("masculine", "feminine", "neuter")):
            top = np.argsort(-genders[:, column], kind="stable")[:12]
            yield f"Most {name}: {', '.join(self.arrays['words'][top])}"
