"""The component by itself: one text at a time, and texts of growing length."""

from functools import partial

import numpy as np
import spacy

from .bench import WARM_UP, Bench, Table, coherence, cpu_seconds, seconds

_SENTENCES, _FEW = 1500, 30


def latency(bench: Bench) -> Table:
    yield ["Milliseconds for one text", "Threads", "Median", "95th percentile"]
    for threads in (1, 2):
        nlp = coherence(threads=threads)
        nlp(WARM_UP)
        for name, texts in (("Summary", bench.summaries(40)), ("Essay", bench.essays(20))):
            times = np.percentile([1000 * seconds(partial(nlp, text)) for text in texts], [50, 95])
            yield [name, str(threads), *(f"{time:.0f}" for time in times)]


def length(bench: Bench) -> Table:
    """The same sentences, as one text and as many."""
    splitter = spacy.blank("en")
    splitter.add_pipe("sentencizer")
    speeches = splitter.pipe(" ".join(speech.split()) for speech in bench.speeches(8))
    sentences = [span.text for speech in speeches for span in speech.sents][:_SENTENCES]
    sizes = (_FEW, len(sentences))
    yield ["Milliseconds a sentence", *(f"Texts of {size:,} sentences" for size in sizes)]
    for name, nlp in (
        ("Default", coherence()),
        ("`reader=None`, `builtin` coreference", coherence(reader=None, coreference="builtin")),
    ):
        nlp(WARM_UP)
        cuts = (range(0, len(sentences), size) for size in sizes)
        texts = ([" ".join(sentences[at : at + cut.step]) for at in cut] for cut in cuts)
        taken = (cpu_seconds(partial(list, map(nlp, each))) for each in texts)
        yield [name, *(f"{1000 * each / len(sentences):.1f}" for each in taken)]
