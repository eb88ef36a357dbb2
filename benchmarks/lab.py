"""What the parts share: the corpora, and trained models that are kept between runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.models.base import Model
from spacy_coherence.models.registry import load_model, save_model
from spacy_coherence.training.any_model import train_any

from . import data


@dataclass(frozen=True)
class Lab:
    corpora: Path
    work: Path

    def trained(
        self, domain: str, name: str, texts: Callable[[], Sequence[Discourse]], **settings: Any
    ) -> Model:
        folder = self.work / "models" / domain / name
        if not (folder / "meta.json").exists():
            save_model(
                train_any(name, texts(), settings, checkpoints=self.work / "checkpoints"), folder
            )
        return load_model(folder)

    def on_wsj_grids(self, name: str) -> Model:
        return self.trained(
            "wsj", name, lambda: data.grids(data.wsj_grid_paths(self.corpora, "train_dev"))
        )

    def on_prose(self, name: str) -> Model:
        """The unified model takes one pass over this much text, and the others four."""
        settings = {} if name == "grid" else {"epochs": 1 if name == "unified-neural" else 4}
        return self.trained("prose", name, lambda: data.openings(self.corpora), **settings)
