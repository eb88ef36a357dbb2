import pytest


def test_indices_by_hand(nlp):
    indices = nlp(
        "The dog chased a cat. The cat climbed a tree.\n\nHowever, the dogs waited because it was tired."
    )._.coherence_indices
    expected = {
        "n_words": 18,
        "noun_overlap_sentences": 1 / 4,
        "noun_overlap_sentences_binary": 1 / 2,
        "noun_overlap_paragraphs": 1 / 3,
        "verb_overlap_sentences": 0,
        "connectives_all": 2000 / 18,
        "connectives_causal": 1000 / 18,
        "givenness_repeated_content": 4 / 18,
        "givenness_pronouns_to_nouns": 1 / 5,
        "transition_o_s": 1 / 8,
        "transition_none_none": 2 / 8,
    }
    assert {name: indices[name] for name in expected} == pytest.approx(expected)
    assert nlp("The dog barked. The dog barked.")._.coherence_indices[
        "similarity_sentences"
    ] == pytest.approx(1)
