"""The bundled reader, from the labelled texts."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from spacy_coherence import storage
from spacy_coherence.assessment.reader.calibration import Calibration, coherence_odds
from spacy_coherence.assessment.reader.model import Reader, bundled_reader
from spacy_coherence.assessment.results import Layout
from spacy_coherence.assessment.writing import Writing
from spacy_coherence.training import prose
from spacy_coherence.training.reader import faults
from spacy_coherence.training.reader.calibrate import confidence_weights, rating_line
from spacy_coherence.training.reader.export import export_reader, import_network
from spacy_coherence.training.reader.fit import fit
from spacy_coherence.training.reader.lessons import Lesson, batches, in_order, lessons
from spacy_coherence.training.reader.pretrained import pretrained_network
from spacy_coherence.training.reader.texts import Text, lines_of, text_of

from .judged import Record, natural_records, written_records

# How often a pass shows the texts of a source, where that is not once. Sound essays and answers
# are plentiful, and much of model-written essays makes the marks on real ones worse. The first
# written texts name no source.
_SHOWINGS = {
    "": 0.3,
    "argrewrite": 0.3,
    "helpsteer2": 0.6,
    "oasst_val": 0.5,
    "outfox_essays": 0.6,
    "realec": 0.8,
    "exam essays": 0.4,
    "school essays": 0.3,
    "short texts": 0.6,
}
# How many passages a pass takes from each corpus
_PROSE_TEXTS = {"wikinews": 110, "onestopenglish": 110, "litbank": 330}
_PROSE_SENTENCES, _PROSE_RATING = (5, 20), 0.9
# Chosen on the development essays; `python -m benchmarks.quality` prints what they give.
CHOSEN = Calibration(
    doubt_weight=0.5,
    language_share=0.07,
    thresholds={
        "off_topic": 0.55,
        "topic_jump": 0.55,
        "non_sequitur": 0.78,
        "contradiction": 0.78,
        "repetition": 0.75,
        "unclear_pronoun": 0.6,
        "unintroduced_reference": 0.85,
        "faulty_transition": 0.65,
        "misplaced_sentence": 0.7,
    },
    stray_bias=0.0,
    cut_off=0.65,
)


def _drawn(records: Sequence[Record], rng: np.random.Generator) -> list[Text]:
    return [
        text_of(record)
        for record in records
        if record["split"] == "train"
        for _ in range(int(_SHOWINGS.get(record.get("source", ""), 1) + rng.random()))
    ]


def edited_prose(corpora: Path, rng: np.random.Generator) -> list[Lesson]:
    """News and novels, taken to be sound: the labelled texts have few such that are long."""
    texts = []
    for source, count in _PROSE_TEXTS.items():
        usable = [
            passage
            for passage in prose.read_passages(corpora, source)
            if (passage.opens or source == "litbank")
            and prose.split_of(source, passage.name) == "train"
        ]
        for k in rng.permutation(len(usable))[:count]:
            sentences = usable[k].sentences[: rng.integers(*_PROSE_SENTENCES)]
            # Many texts arrive without their paragraphs.
            paragraphs = usable[k].paragraphs if rng.random() < 0.3 else [0] * len(sentences)
            layout = Layout(paragraphs, [False] * len(sentences))
            lines = lines_of(Writing.of_words(sentences, layout).passage, faulty=0.0)
            texts.append(Text(lines, _PROSE_RATING))
    intruded = [
        Lesson(faults.with_intruder(text, texts[rng.integers(len(texts))], rng))
        for text in texts[::3]
    ]
    return [*(Lesson(text) for k, text in enumerate(texts) if k % 3), *intruded]


def calibrated(reader: Reader, corpora: Path) -> Reader:
    """Fitted on the natural texts of the development split."""
    records = [record for record in natural_records(corpora) if record["split"] == "dev"]
    texts = list(map(text_of, records))
    logits = reader.logits([text.passage for text in texts])
    own = [coherence_odds(each, CHOSEN) for each in logits]
    language = [float(each.language) for each in logits]
    twice = [k for k, record in enumerate(records) if "second" in record]
    calibration = CHOSEN._replace(
        coherence=rating_line(own, [text.coherence for text in texts]) or CHOSEN.coherence,
        language=rating_line(language, [text.language for text in texts]) or CHOSEN.language,
        confidence=confidence_weights([logits[k] for k in twice], [texts[k] for k in twice]),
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
        planned += batches(in_order(lessons(texts, rng) + edited_prose(corpora, rng), rng))
    fit(network, planned[:steps], checkpoint=work / "reader.pt")
    reader = export_reader(network, [text.passage for text in texts], CHOSEN)
    storage.write_folder(storage.BUNDLED / "reader", calibrated(reader, corpora).files)
