import copy
from collections import defaultdict

import pytest
import spacy

from spacy_coherence.entities.subjects import subjects
from spacy_coherence.pipeline.state import parsed_sentences
from spacy_coherence.pipeline.subjects import subjects_of


@pytest.fixture(scope="module")
def parsed():
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence_entities")
    return nlp


def chains(doc):
    text, found = subjects_of(doc), defaultdict(list)
    for sentence, entities in zip(text.sentences, text.entity_ids, strict=True):
        for mention, entity in zip(sentence.mentions, entities, strict=True):
            if entity >= 0:
                found[text.grid.entities[entity]].append(sentence.words[mention.head])
    return found


def test_names_pronouns_and_plurals_are_one_entity(parsed):
    doc = parsed(
        "Maria Lopez bought a phone. She showed her brother the phone. That was a mistake. There are two phones at home now."
    )
    before = copy.deepcopy(doc.user_data)
    assert chains(doc) == {
        "Maria Lopez": ["Lopez", "She", "her"],
        "phone": ["phone", "phone", "phones"],
        "brother": ["brother"],
        "mistake": ["mistake"],
        "home": ["home"],
    }
    assert doc.user_data == before


def test_a_narrator_is_an_entity_and_empty_words_are_not(parsed):
    doc = parsed("I lost something. You know that it is hard to find my things.")
    assert chains(doc) == {"I": ["I", "my"]}


def test_plurals_are_found_by_the_dictionary(parsed):
    found = chains(parsed("A child drew a plane. The other children made plans."))
    assert found == {"child": ["child", "children"], "plane": ["plane"], "plans": ["plans"]}


def test_she_is_never_shown_as_a_plural(parsed):
    sentences = parsed_sentences(parsed("Students use phones. She reads."))
    text = subjects(sentences, [[0, None], [0]], str)
    assert text.grid.entities == ("students", "phones", "she")


def test_a_text_without_sentences_has_no_entities(parsed):
    assert chains(parsed("")) == {}
