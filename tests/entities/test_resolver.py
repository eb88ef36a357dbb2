import numpy as np
import pytest
import spacy
from samples import FERRY, GARDEN, results

from spacy_coherence import storage
from spacy_coherence.entities import resolver_links
from spacy_coherence.entities.discourse import Discourse
from spacy_coherence.entities.resolver import bundled_resolver, resolver_from_files
from spacy_coherence.models.orders import shuffles
from spacy_coherence.models.registry import load_model
from spacy_coherence.syntax.encoder import Encoder


@pytest.fixture(scope="module")
def linking():
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"reader": None, "coreference": "builtin"})
    return nlp


def discourse(nlp, text):
    return nlp.get_pipe("coherence").discourse(nlp.make_doc(text))


@pytest.mark.parametrize("reach", [resolver_links.REACH, 12])
@pytest.mark.parametrize("name", ["grid", "discourse-new", "extended-grid"])
def test_orders_choose_as_new_texts_would(linking, monkeypatch, name, reach):
    """With the short reach, the text is handled as a long one is."""
    monkeypatch.setattr(resolver_links, "REACH", reach)
    monkeypatch.setattr(resolver_links, "_BLOCK", 7)
    text, model = discourse(linking, f"{FERRY} {FERRY}"), load_model(name)
    orders = shuffles(len(text), 8, np.random.default_rng(0))
    anew = [
        Discourse.of([text.sentences[k] for k in order], resolver=bundled_resolver())
        for order in orders
    ]
    assert len({str(each.grid.salient().shape) + str(each.chains) for each in anew}) > 1
    assert model.prepare(text)(orders) == pytest.approx([model.prepare(t).original() for t in anew])


def test_a_name_is_found_again_beyond_the_reach(linking, monkeypatch):
    monkeypatch.setattr(resolver_links, "REACH", 4)
    monkeypatch.setattr(resolver_links, "_BLOCK", 2)
    filler = "Rain fell on a roof. A dog chased a cat. Some bells rang in a tower."
    chains = discourse(linking, f"Okafor opened a shop. {filler} Okafor smiled.").chains
    assert chains[0][0] == chains[-1][0] is not None


@pytest.mark.parametrize("text", ["", "Go! Run! Stop! Wait here quietly!", "Ida ran. Go! Run now!"])
def test_texts_with_few_mentions_or_none(linking, text):
    assert linking(text)._.coherence_scores["grid"] is None


def test_the_text_is_encoded_once_and_a_second_pass_gives_the_same(linking, monkeypatch):
    passes, encode = [], Encoder.__call__

    def counted(self, sentences, *arguments, **options):
        passes.extend(sentences[:1])
        return encode(self, sentences, *arguments, **options)

    monkeypatch.setattr(Encoder, "__call__", counted)
    at_once = linking(GARDEN)
    assert len(passes) == 1
    parser = spacy.blank("en")
    parser.add_pipe("coherence_parser")
    assert results(linking(parser(GARDEN))) == results(at_once)


def test_a_pipeline_with_the_first_releases_resolver_opens(linking, tmp_path):
    linking.to_disk(tmp_path)
    # As that release wrote them: no list of files, and a resolver that names no encoder.
    (tmp_path / "coherence" / "meta.json").write_text('{"format":1}')
    first = storage.pack({"kind": "coreference"}, {"caution": np.array(0.5)})
    storage.write_folder(tmp_path / "coherence" / "coreference", first)
    assert results(spacy.load(tmp_path)(FERRY)) == results(linking(FERRY))


def test_a_saved_resolver_is_its_own(linking):
    saved = resolver_from_files(bundled_resolver().to_files())
    text = discourse(linking, FERRY)
    assert saved is not bundled_resolver() and saved(text.sentences) == text.chains
