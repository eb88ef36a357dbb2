import pytest

pytestmark = pytest.mark.extras
pytest.importorskip("torch")

from samples import GOOD  # noqa: E402

from spacy_coherence.entities.discourse import ParsedSentence  # noqa: E402
from spacy_coherence.syntax.encoder import bundled_encoder  # noqa: E402
from spacy_coherence.training.coreference import Annotated, fit_tap, train_resolver  # noqa: E402

PEOPLE = [("Ida", "She"), ("Tom", "He"), ("Ann", "She"), ("Raj", "He")]


def test_the_exported_resolver_gives_the_chains_that_it_was_taught():
    encoder = bundled_encoder()
    tap = fit_tap(encoder, [sentence.split() for text in GOOD for sentence in text.split(". ")])
    texts = []
    for name, pronoun in PEOPLE:
        words = [f"{name} bought a kite .".split(), f"{pronoun} flew it over a lake .".split()]
        sentences = [ParsedSentence.of(*each) for each in encoder(words, tap=tap)]
        kinds = [["person", "object"], ["person", "object", "place"]]
        texts.append(Annotated(sentences, [[0, 1], [0, 1, None]], kinds))
    resolver = train_resolver(texts, tap, {}, steps=120, members=2)
    assert [resolver(text.sentences) for text in texts] == [text.chains for text in texts]
