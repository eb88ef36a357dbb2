"""The bundled classic models, the neural model's blend, and every calibration."""

import logging

from spacy_coherence import storage
from spacy_coherence.models.calibration import calibrate
from spacy_coherence.models.registry import bundled_neural, save_model, train_model

from .ordering import fit_blend
from .workspace import Workspace

# The models of words and topics are not bundled: they serve only the domain they are trained on.
_MODELS = (
    "grid",
    "discourse-new",
    "pronoun",
    "relaxed-grid",
    "consistent-grid",
    "extended-grid",
    "graph",
    "discourse-new-generative",
)
_RANKERS = ("barzilay-lapata", "multiple-rank")
_RANKER_TEXTS = 400


def build(space: Workspace) -> None:
    documents, held_out = (
        space.silver_documents(),
        [discourse for _, discourse in space.tuning_documents()],
    )
    neural = bundled_neural()
    neural.arrays["blend"] = fit_blend(neural, space)
    neural.calibration = calibrate(neural, held_out)
    save_model(neural, storage.BUNDLED / "neural")
    for name in (*_MODELS, *_RANKERS):
        logging.info("training %s", name)
        save_model(
            train_model(
                name, documents[:_RANKER_TEXTS] if name in _RANKERS else documents, held_out
            ),
            storage.BUNDLED / name,
        )
