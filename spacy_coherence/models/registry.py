"""Models by name, and their folders."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from .. import storage
from ..entities.discourse import Discourse
from ..errors import CoherenceError
from .base import Model
from .calibration import calibrate
from .neural.model import Neural

# Each model's module and class, imported when first needed.
_CLASSES = {
    "grid": "grids.naive_grid.NaiveGrid",
    "relaxed-grid": "grids.relaxed_grid.RelaxedGrid",
    "consistent-grid": "grids.relaxed_grid.ConsistentGrid",
    "extended-grid": "grids.extended_grid.ExtendedGrid",
    "barzilay-lapata": "grids.barzilay_lapata.BarzilayLapata",
    "multiple-rank": "grids.multiple_rank.MultipleRank",
    "graph": "grids.graph.EntityGraph",
    "discourse-new": "reference.discourse_new.DiscourseNew",
    "discourse-new-generative": "reference.discourse_new_generative.GenerativeDiscourseNew",
    "pronoun": "reference.pronoun_em.PronounEM",
    "pronoun-ge": "reference.pronoun_ge.PronounGe",
    "ibm1": "lexical.ibm1.IBM1",
    "word-pairs": "lexical.word_pairs.WordPairs",
    "content-hmm": "lexical.content_hmm.ContentHMM",
    "topic-grid": "grids.topic_grid.TopicGrid",
    "mixture": "mixture.Mixture",
    "window-net": "networks.window_net.WindowNet",
    "grid-cnn": "networks.grid_cnn.GridCNN",
    "extended-grid-cnn": "networks.grid_cnn.ExtendedGridCNN",
    "lexical-grid-cnn": "networks.grid_cnn.LexicalGridCNN",
    "transmodel": "networks.transmodel.TransModel",
    "unified-neural": "networks.unified.UnifiedNeural",
    "neural": "neural.model.Neural",
}
MODEL_NAMES = tuple(_CLASSES)
# The component's score names, with the bundled model behind each.
DEFAULT_MODELS = {
    "grid": "grid",
    "discourse_new": "discourse-new",
    "pronoun": "pronoun",
    "neural": "neural",
}
_HELD_OUT_EVERY = 6
_MOST_HELD_OUT = 300


def model_class(name: str) -> type[Model]:
    if name not in _CLASSES:
        raise CoherenceError(
            f"there is no model named {name!r}. The models: {', '.join(MODEL_NAMES)}"
        )
    module, cls = _CLASSES[name].rsplit(".", 1)
    found: type[Model] = getattr(import_module(f".{module}", __package__), cls)
    return found


def model_from_files(files: storage.Files) -> Model:
    meta = json.loads(files["meta.json"])
    if meta["format"] > storage.FORMAT or "model" not in meta:
        storage.unpack(files)
        raise CoherenceError("it holds a rater or an encoder, not a coherence model")
    return model_class(meta["model"]).from_files(files)


def _load_folder(folder: Path) -> Model:
    with storage.loading(folder):
        return model_from_files(storage.read_folder(folder))


@cache
def _load_bundled(name: str) -> Model:
    return _load_folder(storage.BUNDLED / name)


def is_bundled(source: str | Path) -> bool:
    name = source.replace("_", "-") if isinstance(source, str) else None
    return name in _CLASSES and (storage.BUNDLED / name).is_dir()


def load_model(source: str | Path) -> Model:
    """A bundled model by its name, or a saved one by its folder."""
    name = source.replace("_", "-") if isinstance(source, str) else None
    if is_bundled(source):
        return _load_bundled(name)
    if Path(source).exists() and (name not in _CLASSES or Path(source, "meta.json").exists()):
        return _load_folder(Path(source))
    if name in _CLASSES:
        raise CoherenceError(
            f"{name} has no bundled weights. Train it with `spacy-coherence train {name} TEXTS "
            "--output DIR`, then name that folder"
        )
    bundled = ", ".join(filter(is_bundled, _CLASSES))
    raise CoherenceError(
        f"{str(source)!r} is neither a model folder nor a bundled model ({bundled})"
    )


def save_model(model: Model, folder: Path) -> None:
    storage.check_output_folder(folder)
    storage.write_folder(folder, model.to_files())


class _Remainder:
    """The documents that are not held out, readable several times."""

    def __init__(self, documents: Iterable[Discourse]) -> None:
        self._documents = documents

    def __iter__(self) -> Any:
        return (discourse for k, discourse in enumerate(self._documents) if not _is_held_out(k))


def _is_held_out(k: int) -> bool:
    return k % _HELD_OUT_EVERY == _HELD_OUT_EVERY - 1 and k < _HELD_OUT_EVERY * _MOST_HELD_OUT


def train_model(
    name: str,
    documents: Iterable[Discourse],
    held_out: Sequence[Discourse] = (),
    **settings: Any,
) -> Model:
    """Train on all the documents, and calibrate on `held_out`.

    Without `held_out`, the calibration is that of a second model, trained on five sixths of the
    documents and tried on the rest. Fewer than six documents serve for both.
    """
    fit = model_class(name).train
    model = judge = fit(documents, **settings)
    if getattr(model.settings, "new_head", False):  # A detector, which scores no orders
        return model
    if not held_out:
        held_out = [discourse for k, discourse in enumerate(documents) if _is_held_out(k)]
        judge = fit(_Remainder(documents), **settings) if held_out else model
    model.calibration = calibrate(judge, held_out or documents)
    return model


def bundled_neural() -> Neural:
    return cast(Neural, _load_bundled("neural"))
