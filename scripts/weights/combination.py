"""The overall score's weights: one for each signal, and a bias."""

from spacy_coherence.assessment.signals import SIGNALS


def fit_signal_weights(assessor, excerpts, corpora):
    return {"bias": -14.0, **dict.fromkeys(SIGNALS, 2.0)}
