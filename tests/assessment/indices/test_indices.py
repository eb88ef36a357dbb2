"""From raw text to values that were worked out by hand."""

import pytest

from spacy_coherence.assessment.indices import index_names
from spacy_coherence.errors import CoherenceError

DOG = "The dog chased a cat. The cat climbed a tree.\n\nHowever, the dogs waited because it was tired."


def test_indices_by_hand(measure):
    expected = {
        "n_words": 18,
        "n_paragraphs": 2,
        "noun_overlap_sentences": 1 / 4,
        "noun_overlap_sentences_binary": 1 / 2,
        "noun_overlap_paragraphs": 1 / 3,
        "noun_overlap_two_sentences": 2 / 2,
        "noun_overlap_two_sentences_count": 2,
        "noun_overlap_two_paragraphs": None,
        "noun_overlap_all_sentences": 2 / 6,
        "noun_overlap_all_sentences_binary": 2 / 3,
        "function_overlap_sentences_count": 3 / 2,
        "word_overlap_sentences": 4 / 10,
        "verb_overlap_sentences": 0,
        "word_ttr": 13 / 18,
        "noun_ttr": 3 / 5,
        "bigram_ttr": 16 / 17,
        "word_mattr": None,
        "lexical_density": 10 / 18,
        "lexical_density_types": 8 / 13,
        "connectives_all": 2000 / 18,
        "connectives_causal": 1000 / 18,
        "connectives_negative": 1000 / 18,
        "connectives_subordinating": 1000 / 18,
        "givenness_repeated_content": 4 / 18,
        "givenness_pronouns_to_nouns": 1 / 5,
        "givenness_determiners": 5 / 18,
        "transition_o_s": 1 / 8,
        "transition_none_none": 2 / 8,
    }
    found = measure(DOG)
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert measure("The dog barked. The dog barked.")["similarity_sentences"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "name", "shared"),
    [
        ("The plane was late. The plan was good.", "noun", 0),
        ("The car was old. She needed care.", "noun", 0),
        ("The building was tall. Other buildings were low.", "noun", 1),
        ("A child was singing. Two children were dancing.", "noun", 1),
        ("We make bread. Yesterday she made soup.", "verb", 1),
        ("We saw the play. Now you can see the film.", "verb", 1),
        ("They have eaten. We have slept.", "verb", 0),
        ("They have a dog. She had a cat.", "verb", 1),
        ("They left early. We followed them.", "pronoun", 1),
    ],
)
def test_words_meet_by_lemma(measure, text, name, shared):
    assert measure(text)[f"{name}_overlap_sentences_count"] == shared


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("I don't know John's dog. It isn't here.", 8),
        ("I don’t know John’s dog. It isn’t here.", 8),
        ("We saw **John**'s dog.", 4),
        ("Im sure I cannot go, and I dont care.", 9),
        ("The well-known mother-in-law paid $5.50 - twice.", 6),
        ("We sold cats,dogs and fish/birds—mostly birds.", 9),
    ],
)
def test_words_are_counted_as_a_reader_counts(measure, text, count):
    assert measure(text)["n_words"] == count


def test_pronouns_and_demonstratives(measure):
    found = measure("I said that this plan was mine. This annoyed them.")
    counts = {
        name: found[f"givenness_{name}"] * 10
        for name in ("demonstratives_attended", "demonstratives_unattended", "third_person")
    }
    assert list(counts.values()) == pytest.approx([1, 1, 2])


def test_overlap_with_a_prompt(measure):
    text = "Schools should ban phones. A phone distracts children."
    found = measure(text, "Should a school ban phones in lessons?")
    expected = {
        "prompt_content_overlap": 4 / 6,
        "prompt_content_coverage": 3 / 4,
        "prompt_noun_overlap": 3 / 4,
        "prompt_verb_overlap": 1 / 2,
        "prompt_verb_coverage": 1,
        "prompt_bigram_overlap": 1 / 7,
        "prompt_trigram_overlap": 0,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    unrelated = measure(text, "Volcanoes")
    assert unrelated["prompt_content_overlap"] == 0
    assert unrelated["prompt_similarity"] < found["prompt_similarity"]


def test_a_copy_of_its_source_overlaps_wholly(measure):
    found = measure(DOG, DOG)
    values = [value for name, value in found.items() if name.startswith("prompt_")]
    assert values == pytest.approx([1] * 9)


@pytest.mark.parametrize(("text", "prompt"), [(DOG, None), (DOG, " \n"), ("", "Dogs")])
def test_no_overlap_without_both_a_prompt_and_a_text(measure, text, prompt):
    found = measure(text, prompt)
    assert {value for name, value in found.items() if name.startswith("prompt_")} == {None}


def test_a_prompt_must_be_text(measure):
    with pytest.raises(CoherenceError, match="must be a string"):
        measure(DOG, ["Dogs"])


@pytest.mark.parametrize("text", ["", "?!", "Hello", DOG])
def test_every_text_has_the_same_names(measure, text):
    assert tuple(measure(text, "Dogs")) == index_names()
