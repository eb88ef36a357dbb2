import pytest
import spacy
from samples import ASSETS, FERRY, sentences
from spacy.tokens import Doc, DocBin

from spacy_coherence import read_treebank

CAFE = "Lea’s café  closed. She wept 😢"


def linking(option):
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence_entities", config={"coreference": option})
    nlp.add_pipe("coherence", config={"reader": None})
    return nlp


def chain(doc, name):
    return [span.text for span in doc.spans["coherence_mentions"] if span.id_ == name]


def test_builtin_links_names_phrases_and_pronouns():
    doc = linking("builtin")(
        "Maria Lopez opened a bakery in May. She had saved for years. The bakery is small, but Lopez loves it."
    )
    assert chain(doc, "lopez") == ["Maria Lopez", "She", "Lopez"]
    assert chain(doc, "bakery")[:2] == ["a bakery", "The bakery"]


def test_builtin_orders_score_as_reordered_texts():
    nlp, order = linking("builtin"), [6, 5, 4, 3, 2, 1, 0]
    doc = nlp(FERRY)
    expected = nlp(" ".join(sentences(doc)[k] for k in order))._.coherence_raw_scores["grid"]
    assert nlp.get_pipe("coherence").score_orders(doc, [order], "grid")[0] == pytest.approx(
        expected
    )


def test_span_groups_align_in_a_batch():
    nlp = linking("spans")
    docs = [nlp.make_doc(text) for text in (FERRY, CAFE)]
    doc = docs[1]
    doc.spans["coref_clusters_1"] = [doc[0:2], doc[6:7], doc[3:4]]
    doc.spans["coref_head_clusters_1"] = [doc[2:3], doc[6:7]]
    with pytest.warns(UserWarning, match="no span group named coref_clusters"):
        assert [each._.coherence_skipped_mentions for each in nlp.pipe(docs)] == [0, 1]
    assert chain(doc, "lea") == ["Lea’s", "She"]
    doc.spans["coref_clusters_1"] = []
    assert chain(nlp(doc), "lea") == ["Lea’s"]


def test_fastcorefs_character_offsets():
    Doc.set_extension("coref_clusters", default=None)
    try:
        nlp = linking("spans")
        doc = nlp.make_doc(CAFE)
        doc._.coref_clusters = [[(0, 3), (20, 23), None, (90, 95)]]
        assert chain(nlp(doc), "lea") == ["Lea’s", "She"]
        assert doc._.coherence_skipped_mentions == 2
    finally:
        Doc.remove_extension("coref_clusters")


def test_the_command_finds_fastcorefs_clusters_in_a_file_and_refuses_text(cli, tmp_path):
    doc = spacy.blank("en")(CAFE)
    doc.user_data["._.", "coref_clusters", None, None] = [[(0, 3), (20, 23)]]
    DocBin(store_user_data=True, docs=[doc]).to_disk(tmp_path / "cafe.spacy")
    outcome = cli("grid", tmp_path / "cafe.spacy", "--coreference", "spans")
    assert ["LEA", "X", "S"] in [line.split() for line in outcome.out.splitlines()]
    outcome = cli("grid", ASSETS / "essays" / "ferry.txt", "--coreference", "spans")
    assert outcome.code and "no coreference clusters" in outcome.err


def test_gold_marks():
    nlp = linking("gold")
    assert chain(nlp(next(read_treebank(ASSETS / "trees.mrg", nlp.vocab))), "kite") == [
        "a red kite",
        "The kite",
        "it",
    ]
