import subprocess
import sys

import pytest

from spacy_coherence.assessment.indices.terms import lemma_of


@pytest.mark.parametrize(
    "case",
    [
        "saw VBD see", "saw NN saw", "found VB found", "found VBN find", "building NN building",
        "building VBG build", "leaves NNS leaf", "leaves VBZ leave", "lives NNS life",
        "Cookies NNS cookie", "classes NN class", "news NN news", "bigger JJR big", "more JJR more",
        "texting VBG text", "’s VBZ be", "n’t RB not", "wo MD will", "her PRP she", "her PRP$ her",
        "Williams NNP williams",
    ],
)  # fmt: skip
def test_the_tag_guides_the_lemma(case):
    word, tag, lemma = case.split()
    assert lemma_of(word, tag) == lemma


_IN_A_NEW_PROCESS = """
import sys
import spacy
from spacy.tokens import Token
from spacy_coherence.assessment.indices import index_names

Token.set_extension("lemma", default="mine")
nlp = spacy.blank("en")
nlp.add_pipe("coherence", config={"reader": None})
doc = nlp("The dogs barked. The dog ran.")
assert index_names() and "lemminflect" not in sys.modules
assert doc._.coherence_indices["noun_overlap_sentences"] == 1
assert doc[0]._.lemma == "mine" and not Token.has_extension("inflect")
"""


def test_the_dictionary_loads_late_and_leaves_the_users_extensions_alone():
    subprocess.run([sys.executable, "-c", _IN_A_NEW_PROCESS], check=True)
