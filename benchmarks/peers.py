"""Other packages' scores. Needs textdescriptives, TRUNAJOD and en_core_web_md."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import spacy

from spacy_coherence.storage import fingerprint

_GRAPHS = ("PU", "PW", "PACC", "PU_dist", "PW_dist", "PACC_dist")


def peer_scores(texts: Sequence[str], cache: Path) -> dict[str, list[float | None]]:
    """Every variant that each package offers. They are slow, so the results are kept in `cache`."""
    path = cache / f"peers-{fingerprint(json.dumps(texts).encode())}.json"
    if not path.exists():
        import textdescriptives  # noqa: F401 (registers its components)
        from TRUNAJOD.entity_grid import EntityGrid, get_local_coherence

        nlp = spacy.load("en_core_web_md", exclude=["ner", "lemmatizer"])
        nlp.add_pipe("textdescriptives/coherence")
        rows = []
        for doc in nlp.pipe(texts, batch_size=8):
            row = {
                f"TextDescriptives {name}": None if math.isnan(value) else float(value)
                for name, value in doc._.coherence.items()
            }
            graphs = (
                get_local_coherence(EntityGrid(doc))
                if len(list(doc.sents)) > 1
                else [None] * len(_GRAPHS)
            )
            rows.append(
                row
                | {f"TRUNAJOD {name}": value for name, value in zip(_GRAPHS, graphs, strict=True)}
            )
        cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({name: [row[name] for row in rows] for name in rows[0]}))
    return dict(json.loads(path.read_text()))
