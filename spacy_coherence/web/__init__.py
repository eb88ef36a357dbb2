"""The local web app: `spacy-coherence serve`."""
