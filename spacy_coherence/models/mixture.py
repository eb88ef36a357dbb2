"""A weighted sum of models, trained for ordering (Soricut and Marcu, 2006)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from pydantic import Field

from .. import storage
from ..entities.discourse import Discourse
from . import base
from .joint import Joint
from .orders import identity, kendall_tau, near_swaps, shuffles
from .registry import model_class, model_from_files
from .search import anneal

_FOLDS = 3
_MOST_HELD_OUT = 50
_LONGEST = 20
_ROUNDS = 2
_SEARCH_STEPS = 60


def _train_parts(documents: Iterable[Discourse], settings: Any) -> list[base.Model]:
    return [
        model_class(part.get("model", "")).train(
            documents, **{k: v for k, v in part.items() if k != "model"}
        )
        for part in settings.parts
    ]


def _tune(
    held_out: Sequence[Sequence[base.Scorer]], objective: str, rng: np.random.Generator
) -> np.ndarray:
    """Positive weights that favour each text's better orders, among a pool of them."""
    from scipy.optimize import minimize
    from scipy.special import log_expit, softmax

    pools = [
        np.vstack([identity(n), shuffles(n, 20, rng)])
        for n in (scorers[0].n for scorers in held_out)
    ]
    if objective == "tau":
        pools = [np.vstack([pool, near_swaps(pool.shape[1], 10, rng)]) for pool in pools]
    logs = np.full(len(held_out[0]), -1.0)
    for round_ in range(_ROUNDS + 1 if objective == "tau" else 1):
        for k, scorers in enumerate(
            held_out if round_ else ()
        ):  # Add the orders that these weights favour.
            found: list[np.ndarray] = []
            joint = base.weighted_sum(scorers, np.exp(logs - logs.max()).tolist())
            anneal(
                joint,
                rng.permutation(joint.n),
                rng,
                _SEARCH_STEPS,
                lambda *step, found=found: found.append(step[-1]),
            )
            pools[k] = np.unique(np.vstack([pools[k], *found]), axis=0)
        tables = [
            np.transpose([scorer(pool) for scorer in scorers])
            for scorers, pool in zip(held_out, pools, strict=True)
        ]
        taus = [np.array([kendall_tau(order) for order in pool]) for pool in pools]

        def loss(
            logs: np.ndarray, tables: list[np.ndarray] = tables, taus: list[np.ndarray] = taus
        ) -> float:
            totals = [table @ np.exp(logs) for table in tables]
            if objective == "tau":
                gains = [softmax(total) @ tau for total, tau in zip(totals, taus, strict=True)]
            else:
                gains = [log_expit(total[0] - total[1:]).mean() for total in totals]
            return float(0.002 * ((logs + 1) ** 2).sum() - np.mean(gains))

        logs = minimize(loss, logs, method="L-BFGS-B", bounds=[(-8, 4)] * len(logs)).x
    return np.asarray(np.exp(logs - logs.max()))


class Mixture(base.Model):
    """Other models' log scores, weighted by how well they order held-out texts."""

    name = "mixture"
    parts: list[base.Model]

    class Settings(base.Settings):
        parts: list[dict[str, Any]] = Field(
            [
                {"model": "ibm1"},
                {"model": "ibm1", "backward": True},
                {"model": "content-hmm"},
                {"model": "grid"},
            ],
            min_length=1,
            description="Each part's model and settings",
        )
        objective: Literal["tau", "logistic"] = Field(
            "tau", description="Ordering quality, or discrimination"
        )
        seed: int = Field(0, ge=0, description="Seeds the orders tried")

    @classmethod
    def _fit(cls, documents: Iterable[Discourse], settings: Any) -> base.Arrays:
        texts = [discourse for discourse in documents if len(discourse) > 1]
        base.require(len(texts) > 1, "two texts of two sentences or more")
        held_out = []
        for fold in range(min(_FOLDS, len(texts))):
            parts = _train_parts(
                [text for k, text in enumerate(texts) if k % _FOLDS != fold], settings
            )
            for text in texts[fold::_FOLDS][:_MOST_HELD_OUT]:
                excerpt = text.select(range(min(len(text), _LONGEST)))
                held_out.append([part.prepare(excerpt) for part in parts])
        return {
            "weights": _tune(held_out, settings.objective, np.random.default_rng(settings.seed))
        }

    @classmethod
    def train(cls, documents: Iterable[Discourse], **settings: Any) -> Mixture:
        model = super().train(documents, **settings)
        model.parts = _train_parts(documents, model.settings)
        return model

    @cached_property
    def _joint(self) -> Joint:
        return Joint(self.parts, self.arrays["weights"].tolist())

    def _prepare(self, discourse: Discourse) -> base.Scorer:
        return self._joint.prepare(discourse)

    def prepare(self, discourse: Discourse) -> base.Scorer:
        """Each part knows for itself whether coreference must be resolved again."""
        return self._prepare(discourse)

    def text_score(self, discourse: Discourse) -> float:
        return self._joint.text_scores([discourse])[0]

    def parameters(self) -> Iterator[str]:
        for weight, part in zip(self.arrays["weights"], self.parts, strict=True):
            yield (
                f"{weight:.4f}  {part.name} {part.settings.model_dump_json(exclude_defaults=True)}"
            )

    def to_files(self) -> storage.Files:
        nested = (storage.nest(f"part{k}", part.to_files()) for k, part in enumerate(self.parts))
        return super().to_files() | {name: data for files in nested for name, data in files.items()}

    @classmethod
    def from_files(cls, files: storage.Files) -> Mixture:
        model = super().from_files(files)
        model.parts = [
            model_from_files(storage.subfolder(files, f"part{k}"))
            for k in range(len(model.settings.parts))
        ]
        return model

    @cached_property
    def version(self) -> str:
        return storage.fingerprint(
            super().version.encode(), *(part.version.encode() for part in self.parts)
        )
