import pytest
import spacy


@pytest.fixture(scope="session")
def measure():
    """A text's indices. They do not depend on the reader."""
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"reader": None})

    def run(text, prompt=None):
        doc = nlp(text)
        doc._.coherence_prompt = prompt
        return doc._.coherence_indices

    return run
