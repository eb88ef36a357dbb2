"""Fine-tunes a trained reader on a user's texts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import expit
from scipy.stats import spearmanr

from ...assessment.reader.model import SECTION_SENTENCES, Reader
from ...assessment.reader.outputs import KINDS, Logits
from .calibrate import rating_line
from .export import export_reader, import_network
from .fit import fit
from .lessons import batches, lessons
from .settings import Settings
from .texts import Text

_HELD_OUT_SHARE, _LEAST_HELD_OUT = 0.15, 5
# Where the reader doubts a sentence this much, it is also held to the kind that it gave.
_LEAST_DOUBT = 0.3


def _opening(text: Text) -> Text:
    """No more than the heads see at once, which also bounds a step's memory."""
    end = SECTION_SENTENCES
    if len(text.lines) <= end:
        return text
    edits = [edit for edit in text.edits if edit.sentence < end]
    return replace(
        text, lines=text.lines[:end], edits=edits, revised=text.revised[:end], is_cut_off=None
    )


def _completed(text: Text, logits: Logits[np.ndarray]) -> Text:
    """Labels that a text lacks become the reader's own, so that it does not forget them."""
    lines = [
        line
        if line.faulty is not None
        else line._replace(
            faulty=float(doubt), kind=KINDS[kinds.argmax()] if doubt > _LEAST_DOUBT else None
        )
        for line, doubt, kinds in zip(text.lines, expit(logits.faulty), logits.kinds, strict=True)
    ]
    language = float(expit(logits.language)) if text.language is None else text.language
    return replace(text, lines=lines, language=language)


def _agreement(reader: Reader, texts: Sequence[Text]) -> float | None:
    rated = [text for text in texts if text.coherence is not None]
    ratings = [text.coherence for text in rated]
    if len(set(ratings)) < 2:
        return None
    scores = [verdict.coherence for verdict in reader([text.passage for text in rated])]
    return float(spearmanr(scores, ratings).statistic)


def adapt(
    start: Reader,
    texts: Sequence[Text],
    held_out: Sequence[Text],
    settings: Settings,
    checkpoint: Path | None = None,
) -> tuple[Reader, dict[str, float | None]]:
    """The new reader, and its agreement with the held-out ratings before and after.

    held_out: If there are none, a share of `texts` is set aside.
    """
    rng = np.random.default_rng(settings.seed)
    count = round(_HELD_OUT_SHARE * len(texts))
    if not held_out and count >= _LEAST_HELD_OUT:
        shuffled = [texts[k] for k in rng.permutation(len(texts))]
        held_out, texts = shuffled[:count], shuffled[count:]
    texts = list(map(_opening, texts))
    passages = [text.passage for text in texts]
    texts = list(map(_completed, texts, start.logits(passages)))
    network = import_network(start)
    planned = [lesson for _ in range(settings.epochs) for lesson in lessons(texts, rng)]
    fit(network, batches(planned), settings.learning_rate, checkpoint)

    # The network now aims at the new ratings themselves, so the old line no longer holds.
    calibration = start.calibration._replace(
        coherence=(1.0, 0.0), doubt_weight=0.0, language_share=0.0
    )
    reader = export_reader(network, passages, calibration)
    odds = [float(each.coherence) for each in reader.logits([text.passage for text in held_out])]
    if line := rating_line(odds, [text.coherence for text in held_out]):
        reader = reader.with_calibration(calibration._replace(coherence=line))
    return reader, {
        "texts": len(texts),
        "held_out": len(held_out),
        "spearman_before": _agreement(start, held_out),
        "spearman_after": _agreement(reader, held_out),
    }
