"""benepar's published models are a separate download, so these tests train a tiny one."""

from importlib import metadata

import pytest
import spacy
from samples import ASSETS, results
from spacy.tokens import Doc, DocBin

from spacy_coherence import CoherenceError
from spacy_coherence.syntax.treebank import read_documents
from spacy_coherence.syntax.trees import brackets_of

pytestmark = pytest.mark.extras

# A label that the bundled parser never gives shows whose trees these are.
TREES = read_documents((ASSETS / "trees.mrg").read_text().replace("(PP ", "(ODD "))[0]
TEXT = "Ida bought a red kite at the market. The kite tore on a fence. She mended it with tape."


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    benepar = pytest.importorskip("benepar")
    import nltk
    import torch
    from benepar import char_lstm, decode_chart, nkutil
    from benepar.parse_chart import ChartParser

    class Example(benepar.InputSentence):
        pass

    examples = []
    for tree in TREES:
        example = Example(
            tree.words(), [True] * tree.end, [leaf.label for leaf in tree.leaves()], tree.words()
        )
        Example.tree = None
        for node in tree.nodes():
            node.chain = None
        example.tree = nltk.Tree.fromstring(str(tree).replace("S1", "TOP"))
        examples.append(example)
    tags = ["UNK", *sorted({tag for example in examples for tag in example.tags})]
    torch.manual_seed(0)
    parser = ChartParser(
        {tag: k for k, tag in enumerate(tags)},
        decode_chart.ChartDecoder.build_vocab([example.tree for example in examples]),
        char_lstm.RetokenizerForCharLSTM.build_vocab([example.words for example in examples]),
        nkutil.HParams(
            use_chars_lstm=True, use_pretrained=False, use_encoder=True, predict_tags=True, force_root_constituent=True,
            d_model=64, d_char_emb=16, num_layers=1, num_heads=2, d_kv=16, d_ff=64, d_label_hidden=64, d_tag_hidden=32,
            encoder_max_len=512, tag_loss_scale=5.0, char_lstm_input_dropout=0.0, morpho_emb_dropout=0.0,
            relu_dropout=0.0, residual_dropout=0.0, attention_dropout=0.0,
        ),
    )  # fmt: skip
    optimizer = torch.optim.Adam(parser.parameters(), 5e-3)
    [(_, batch)] = parser.encode_and_collate_subbatches(examples, 1000)
    for _ in range(120):
        optimizer.zero_grad()
        parser.compute_loss(batch).backward()
        optimizer.step()
    path = tmp_path_factory.mktemp("benepar") / "tiny.pt"
    torch.save({"config": parser.config, "state_dict": parser.state_dict()}, path)
    return str(path)


@pytest.fixture(scope="module")
def own(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("coherence", config={"parser": model})
    return nlp


@pytest.fixture(scope="module")
def hosted(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("benepar", config={"model": model})
    nlp.add_pipe("coherence")
    return nlp


@pytest.mark.parametrize("name", ["own", "hosted"])
def test_its_trees_are_used_and_survive_saving(name, request):
    nlp = request.getfixturevalue(name)
    doc = nlp(TEXT)
    assert [brackets_of(s._.parse_tree) for s in doc.spans["coherence_sents"]] == [
        brackets_of(t) for t in TREES[:3]
    ]
    assert results(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == results(doc)
    [again] = (
        DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    )
    assert results(again) == results(doc)


def test_the_hosts_own_attributes_still_work(hosted):
    doc = Doc(hosted.vocab).from_bytes(hosted(TEXT).to_bytes())
    assert list(next(doc.sents)._.labels) == ["S"]
    assert doc[0]._.parse_string == "(NP (NNP Ida))"


def test_white_space_brackets_and_long_sentences(own):
    assert results(own(TEXT.replace(" ", " \t\n", 3))) == results(own(TEXT))
    doc = own("Nora (my aunt) signed the form(s) :) " + "and then they ran " * 200)
    assert [word for s in doc.spans["coherence_sents"] for word in s._.parse_tree.words()] == [
        t.text for t in doc
    ]


@pytest.mark.parametrize(
    ("name", "method"), [("own", "fork"), ("own", "spawn"), ("hosted", "fork")]
)
def test_in_two_processes_after_torch_has_started_its_threads(name, method, request, monkeypatch):
    import multiprocessing

    nlp = request.getfixturevalue(name)
    expected = results(nlp(TEXT))
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))
    docs = nlp.pipe([TEXT] * 2, n_process=2, batch_size=1)
    assert [results(doc) for doc in docs] == [expected] * 2


def test_a_missing_model_gives_its_install_command():
    with pytest.raises(CoherenceError, match=r"spacy-coherence\[benepar\]|benepar\.download"):
        spacy.blank("en").add_pipe("coherence", config={"parser": "benepar_absent"})


def test_a_mismatch_names_a_version_that_works(monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda name: "5.0.0")
    with pytest.raises(CoherenceError, match="4.57.6"):
        spacy.blank("en").add_pipe("coherence_parser", config={"parser": "benepar_en3"})
