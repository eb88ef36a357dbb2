import pytest
import spacy

from spacy_coherence.assessment.indices.lexicon import ENTRIES
from spacy_coherence.assessment.indices.linking import find_connectives
from spacy_coherence.entities.discourse import ParsedSentence
from spacy_coherence.syntax.encoder import bundled_encoder

tokenize = spacy.blank("en").tokenizer


def found_in(text):
    [(tree, _)] = bundled_encoder()([[token.text for token in tokenize(text)]])
    return list(find_connectives(ParsedSentence.of(tree)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The dog was so big.", ""),
        ("I do not think so.", ""),
        ("So many people came.", ""),
        ("It rained, so we left.", "so:causal"),
        ("It rained so we left.", "so:causal"),
        ("We ran so that we could catch the bus.", "so that:causal"),
        ("When the bell rang, we left.", "when:temporal"),
        ("When did the bell ring?", ""),
        ("I do not know when the bell rang.", ""),
        ("That was the day when we met.", ""),
        ("We left after the bell rang.", "after:temporal"),
        ("We left after eating lunch.", "after:temporal"),
        ("We left after lunch.", ""),
        ("Wait until the water boils.", "until:temporal"),
        ("Wait until noon.", ""),
        ("She has lived here since she was born.", "since:temporal"),
        ("Since the shop was shut, we went home.", "since:causal"),
        ("She has lived here since 1990.", ""),
        ("He read while she cooked.", "while:temporal"),
        ("He read for a while.", ""),
        ("If it rains, we will stay.", "if:conditional"),
        ("I wonder if it will rain.", ""),
        ("First, boil the water.", "first:enumerating"),
        ("The first train was late.", ""),
        ("She came first.", ""),
        ("Next week is too busy.", ""),
        ("Finally, serve the soup.", "finally:enumerating"),
        ("The bus finally came.", "finally:temporal"),
        ("We took a later train.", ""),
        ("She came too.", "too:additive"),
        ("It is small, yet it is strong.", "yet:contrastive"),
        ("He has not come yet.", ""),
        ("We ate nothing but rice.", ""),
        ("However hard she tried, she failed.", ""),
        ("In short, we won.", "in short:concluding"),
        ("He believes in short meetings.", ""),
        ("Even though it rained, we left because of the cold.", "even though:contrastive because of:causal"),
    ],
)  # fmt: skip
def test_the_tree_tells_a_connective_from_its_other_uses(text, expected):
    names = [f"{' '.join(each.words)}:{each.relation}" for each, _ in found_in(text)]
    assert " ".join(names) == expected


def test_a_coordinator_may_join_phrases_or_clauses():
    found = found_in("Cats and dogs came, and we fed them.")
    assert [each.joins_clauses for each in found] == [False, True]


def test_every_phrase_is_listed_as_the_tokenizer_cuts_it():
    for entries in ENTRIES.values():
        for connective in entries:
            typed = " ".join(connective.words).replace(" 's", "'s")
            assert [token.text for token in tokenize(typed)] == connective.words
