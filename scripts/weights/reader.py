"""The bundled reader, from the labelled texts."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from spacy_coherence import storage
from spacy_coherence.assessment.reader.calibration import Calibration
from spacy_coherence.assessment.reader.model import Reader, bundled_reader
from spacy_coherence.training.reader.calibrate import confidence_line, rating_line
from spacy_coherence.training.reader.export import export_reader, import_network
from spacy_coherence.training.reader.fit import fit
from spacy_coherence.training.reader.lessons import Lesson, batches, lessons
from spacy_coherence.training.reader.pretrained import pretrained_network
from spacy_coherence.training.reader.texts import Text, text_of

from .judged import Record, natural_records, written_records

# How often a pass shows the texts of a source, where that is not once. Text with no thread and
# sound answers are plentiful, and weak school essays are scarce.
_SHOWINGS = {
    "outfox_essays": 0.35,
    "argrewrite": 0.6,
    "hanna": 0.7,
    "helpsteer2": 0.8,
    "oasst_val": 0.8,
    "school essays": 2.0,
    "short texts": 1.3,
}
# Chosen on the development essays; `python -m benchmarks.quality` prints what they give.
CHOSEN = Calibration()


def _drawn(records: Sequence[Record], rng: np.random.Generator) -> list[Text]:
    return [
        text_of(record)
        for record in records
        if record["split"] == "train"
        for _ in range(int(_SHOWINGS.get(record.get("source", ""), 1) + rng.random()))
    ]


def calibrated(reader: Reader, corpora: Path) -> Reader:
    """Fitted on the natural texts of the development split."""
    records = [record for record in natural_records(corpora) if record["split"] == "dev"]
    texts = list(map(text_of, records))
    logits = reader.logits([text.passage for text in texts])
    own = [float(each.coherence - CHOSEN.language_share * each.language) for each in logits]
    language = [float(each.language) for each in logits]
    twice = [k for k, record in enumerate(records) if "second" in record]
    calibration = CHOSEN._replace(
        coherence=rating_line(own, [text.coherence for text in texts]) or CHOSEN.coherence,
        language=rating_line(language, [text.language for text in texts]) or CHOSEN.language,
        confidence=confidence_line([logits[k] for k in twice], [texts[k] for k in twice]),
    )
    logging.info("%s", calibration)
    return reader.with_calibration(calibration)


def train(corpora: Path, work: Path, steps: int, warm_start: bool) -> None:
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    records = natural_records(corpora) + written_records(corpora)
    network = import_network(bundled_reader()) if warm_start else pretrained_network()
    planned: list[list[Lesson]] = []
    while len(planned) < steps:
        texts = _drawn(records, rng)
        planned += batches(lessons(texts, rng))
    fit(network, planned[:steps], checkpoint=work / "reader.pt")
    reader = export_reader(network, [text.passage for text in texts], CHOSEN)
    storage.write_folder(storage.BUNDLED / "reader", calibrated(reader, corpora).files)
