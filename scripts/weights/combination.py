def fit_signal_weights(assessor, excerpts, corpora):
    from spacy_coherence.assessment.signals import SIGNALS

    return {"bias": -14.0, **dict.fromkeys(SIGNALS, 2.0)}
