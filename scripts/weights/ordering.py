"""Weights of the terms of an order's score, fitted on held-out texts."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax

from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.models.base import Scorer
from spacy_coherence.models.joint import OrderModel
from spacy_coherence.models.neural.model import Neural
from spacy_coherence.models.neural.reading import PLAIN_BLEND
from spacy_coherence.models.orders import identity, insertions, shuffles

from .workspace import Workspace, excerpt

_SHUFFLES, _MOVED = 16, 3
_OPENINGS = ((2, 4), (5, 12))
_PENALTY = 0.003


def _texts(space: Workspace, rng: np.random.Generator) -> Iterator[Discourse]:
    """Mostly openings, as users bring whole texts; and mostly short ones, which are the hardest."""
    for k, (passage, text) in enumerate(space.tuning_documents()):
        for least, most in _OPENINGS if passage.opens else ():
            yield text.select(range(min(len(text), int(rng.integers(least, most + 1)))))
        if k % 2:
            yield Discourse.of(excerpt(text, rng), encoder=text.encoder)


def _fit(
    space: Workspace,
    terms: Callable[[Discourse], Sequence[Scorer]],
    start: np.ndarray,
    least: float | None,
) -> np.ndarray:
    """Minimise the losses of discrimination and of insertion, staying near `start`."""
    rng, leads, moves = np.random.default_rng(0), [], []
    for text in _texts(space, rng):
        n = len(text)
        orders = np.vstack(
            [
                identity(n),
                shuffles(n, _SHUFFLES, rng),
                *(insertions(n, k) for k in rng.integers(n, size=_MOVED)),
            ]
        )
        table = np.transpose([scorer(orders) for scorer in terms(text)])
        leads.append(table[0] - table[1 : _SHUFFLES + 1])
        moves.append(table[_SHUFFLES + 1 :].reshape(_MOVED, n, -1) - table[0])
    shuffled = np.vstack(leads)
    by_length = [
        np.vstack([m for m in moves if m.shape[1] == n]) for n in {m.shape[1] for m in moves}
    ]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total = _PENALTY * ((weights - start) ** 2).sum() - 2 * log_expit(shuffled @ weights).mean()
        gradient = 2 * _PENALTY * (weights - start) - 2 * expit(
            -shuffled @ weights
        ) @ shuffled / len(shuffled)
        for tables in by_length:
            scores = tables @ weights
            logs, share = log_softmax(scores, 1), 1 / (_MOVED * len(moves))
            total += share * (scores - logs)[:, 0].sum()
            gradient += share * np.einsum("op,opt->t", np.exp(logs), tables)
        return total, gradient

    return np.asarray(
        minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(least, None)] * len(start)).x
    )


def fit_blend(neural: Neural, space: Workspace) -> np.ndarray:
    return _fit(
        space,
        lambda text: [neural.read(text).scorer(term) for term in np.eye(len(PLAIN_BLEND))],
        PLAIN_BLEND,
        None,
    )


def fit_model_weights(models: Sequence[OrderModel], space: Workspace) -> np.ndarray:
    return _fit(
        space,
        lambda text: [model.prepare(text) for model in models],
        np.full(len(models), 0.5),
        0.01,
    )
