"""Sentence grammar, relations between neighbours and global topic in one (Moon et al., 2019)."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from pydantic import Field

from ...entities.discourse import Discourse, ParsedSentence
from ...syntax.encoding import MARK_SIZE, ORDER_SIZE, TOPIC_SIZE, VECTOR_SIZE
from .. import base
from ..orders import identity, shuffles
from ..trainable import TrainingSettings
from .backend import Backend
from .network import hinge, random_weights, zeros
from .sentences import MAX_WORDS, SentenceNetwork, Terms, between_edges, last_words, recur
from .vectors import VectorSettings

_DIRECTIONS = ("forward", "backward")
_LAYERS, _KERNEL, _HEADS = 6, 5, 16
_SHUFFLES = 6
_OPENING = 8
_GLOBAL_SHARE = 0.25
# The encoder's topic vector has unit length, and the rest unit variance.
_SCALES = np.r_[np.ones(ORDER_SIZE), np.full(TOPIC_SIZE, TOPIC_SIZE**0.5)]
_SENTENCES_CONVOLVED = 128


def _lstm_step(run: Backend, recurrence: Any, words: Any, state: Sequence[Any]) -> list[Any]:
    size = len(recurrence)
    gates, update = run.split(words + state[0] @ recurrence, [3 * size, size], 1)
    enter, keep, show = run.split(run.sigmoid(gates), [size] * 3, 1)
    cell = keep * state[1] + enter * run.tanh(update)
    return [show * run.tanh(cell), cell]


def _global_vectors(run: Backend, sentences: Any) -> Any:
    """The mean output of lightweight convolutions over B sequences of n sentences."""
    count, n, size = sentences.shape
    kernels = run.exp(run.log_softmax(run["kernels"]))[..., None]
    states = skipped = sentences.reshape(count, n, _HEADS, -1)
    beyond = run.constant(np.zeros((count, _KERNEL // 2, *states.shape[2:])))
    for layer in range(_LAYERS):
        wide = run.concat([beyond, states, beyond], 1)
        states = run.relu(sum(wide[:, k : k + n] * kernels[layer, :, k] for k in range(_KERNEL)))
        if layer % 2:
            states = skipped = states + skipped
    return states.mean(1).reshape(count, size)


class UnifiedNeural(SentenceNetwork):
    """A BiLSTM for each sentence, bilinear forms of neighbours, and convolutions over the text."""

    name = "unified-neural"

    class Settings(TrainingSettings, VectorSettings):
        epochs: int = Field(6, ge=1, le=1000, description="The most passes over the texts")
        margin: float = Field(5.0, gt=0, description="The lead that a better text should have")
        size: int = Field(
            256, ge=8, le=2048, multiple_of=8, description="LSTM units in each direction"
        )
        contextual: bool = Field(
            True, description="Also read the bundled encoder's outputs, in place of ELMo"
        )
        dropout: float = Field(0.15, ge=0, lt=1, description="Share of inputs dropped in training")
        language_weight: float = Field(1.0, ge=0, description="Weight of the language-model losses")

    @classmethod
    def _layers(cls, settings: Any, size: int, rng: np.random.Generator) -> base.Arrays:
        units = settings.size
        arrays = {
            "edges": random_weights(rng, 2, 2 * units, scale=0.3),
            # The paper's 32 bilinear forms feed a linear layer, so they add up to two.
            "bilinear": random_weights(rng, 2 * units, 4 * units, scale=0.1)
            + np.tile(np.eye(2 * units, dtype=np.float32), 2) / 4,
            "linear": zeros(2 * units, 3),
            "kernels": zeros(_LAYERS, _HEADS, _KERNEL),
            "global": zeros(2 * units),
        }
        for direction in _DIRECTIONS:
            arrays |= {
                f"{direction}_input": random_weights(rng, size, 4 * units, scale=0.7),
                f"{direction}_recurrence": random_weights(rng, units, 4 * units, scale=0.5),
                f"{direction}_bias": np.repeat(np.array([-1, 2, 0, 0], np.float32), units),
                f"{direction}_words": random_weights(rng, units, size, scale=0.1),
            }
            if settings.contextual:
                arrays[f"{direction}_marks"] = random_weights(rng, MARK_SIZE, 4 * units, scale=0.05)
                arrays[f"{direction}_sentence"] = random_weights(
                    rng, VECTOR_SIZE, 4 * units, scale=0.7
                )
        return arrays

    @property
    def uses_encoder(self) -> bool:
        return bool(self.settings.contextual)

    def _context(self, run: Backend, sentences: Sequence[ParsedSentence], direction: str) -> Any:
        """What the encoder adds to each word's input: its row for the word and for the sentence."""
        encodings = [sentence.encoding for sentence in sentences if sentence.encoding]
        marks = [encoding.marks[:MAX_WORDS] for encoding in encodings]
        wholes = run.dropout(
            run.constant(np.array([e.vector for e in encodings]) * _SCALES), self.settings.dropout
        )
        owners = np.repeat(np.arange(len(marks)), list(map(len, marks)))
        return run.constant(np.vstack(marks)) @ run[f"{direction}_marks"] + run.take(
            wholes @ run[f"{direction}_sentence"], owners
        )

    def _read(
        self, run: Backend, sentences: Sequence[ParsedSentence], with_losses: bool = False
    ) -> tuple[Any, dict[str, Any]]:
        """Each sentence's vector. The losses are for telling the next word from the others here."""
        static, rows = self._vocabulary(sentences)
        vectors, ends, words = run.constant(static), last_words(rows), np.concatenate(rows)
        places, finals, losses = np.split(np.arange(len(words)), ends[:-1] + 1), [], {}
        for direction, read in zip(
            _DIRECTIONS, (places, [each[::-1] for each in places]), strict=True
        ):
            inputs = run.take(
                run.dropout(vectors, self.settings.dropout) @ run[f"{direction}_input"]
                + run[f"{direction}_bias"],
                words,
            )
            if self.uses_encoder:
                inputs = inputs + self._context(run, sentences, direction)
            step = partial(_lstm_step, run, run[f"{direction}_recurrence"])
            states = recur(run, inputs, read, self.settings.size, step, states=2)
            finals.append(run.take(states, ends))
            if with_losses and len(inner := np.delete(np.arange(len(states)), ends)):
                logits = run.take(states, inner) @ run[f"{direction}_words"] @ vectors.T
                chosen = run.log_softmax(logits)[
                    np.arange(len(inner)), words[np.concatenate(read)[inner + 1]]
                ]
                losses[direction] = -self.settings.language_weight * chosen.mean()
        return run.concat(finals, 1), losses

    def _encode(self, run: Backend, sentences: Sequence[ParsedSentence]) -> Any:
        return self._read(run, sentences)[0]

    def _local_terms(self, run: Backend, vectors: Any) -> Terms:
        forms = (vectors @ run["bilinear"]).reshape(len(vectors), 2, -1)
        singles = vectors @ run["linear"]
        pairs = run.table(
            len(vectors),
            len(vectors),
            lambda a, b: (run.take(forms, a) * run.take(vectors, b)[:, None]).sum(2),
        )

        def terms(sequences: np.ndarray) -> Any:
            wide = between_edges(sequences, len(vectors) - 2)
            related, own = pairs(wide[:, :-1], wide[:, 1:]), run.take(singles, wide)
            return (
                related[:, :-1, 0]
                + related[:, 1:, 1]
                + own[:, :-2, 0]
                + own[:, 1:-1, 1]
                + own[:, 2:, 2]
            )

        return terms

    def _terms(self, run: Backend, vectors: Any) -> Terms:
        local = self._local_terms(run, vectors)

        def terms(sequences: np.ndarray) -> Any:
            step = max(1, _SENTENCES_CONVOLVED // sequences.shape[1])
            parts = (
                run.take(vectors, sequences[at : at + step])
                for at in range(0, len(sequences), step)
            )
            topics = run.concat([_global_vectors(run, part) @ run["global"] for part in parts])
            return local(sequences) + topics[:, None]

        return terms

    def losses(
        self, run: Backend, texts: Sequence[Discourse], rng: np.random.Generator
    ) -> dict[str, Any]:
        """The margin applies to each position whose window differs between the two orders."""
        sentences, whole = self._pool(texts)
        # With each text's opening alone too, so that what is learned holds at any length
        versions = whole + [rows[: rng.integers(2, _OPENING + 1)] for rows in whole]
        vectors, losses = self._read(run, sentences, bool(self.settings.language_weight))
        vectors = run.concat([run.dropout(vectors, self.settings.dropout), run["edges"]])
        # The global vector adds to every window, and would leave the rest nothing to learn.
        terms, total = (
            (self._terms if rng.random() < _GLOBAL_SHARE else self._local_terms)(run, vectors),
            0,
        )
        for rows in versions:
            orders = np.vstack([identity(len(rows)), shuffles(len(rows), _SHUFFLES, rng)])
            moved = np.pad(orders[1:] != orders[0], ((0, 0), (1, 1)))
            differing, windows = (
                np.nonzero(moved[:, :-2] | moved[:, 1:-1] | moved[:, 2:]),
                terms(rows[orders]),
            )
            total += hinge(run, (windows[0] - windows[1:])[differing], self.settings.margin)
        return losses | {"rank": total / len(versions)}
