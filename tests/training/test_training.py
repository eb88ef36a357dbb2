"""The torch side, on a tiny encoder that is made here."""

import json

import numpy as np
import pytest
from samples import ASSETS, GOOD

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from spacy_coherence.models.neural.reading import PLAIN_BLEND, Reading  # noqa: E402
from spacy_coherence.models.orders import insertions  # noqa: E402
from spacy_coherence.models.registry import load_model  # noqa: E402
from spacy_coherence.syntax.encoder import Encoder  # noqa: E402
from spacy_coherence.syntax.treebank import read_documents, read_tree  # noqa: E402
from spacy_coherence.tasks.parsing import bracket_scores  # noqa: E402
from spacy_coherence.training import export, joint, loop  # noqa: E402
from spacy_coherence.training.batches import Batch  # noqa: E402
from spacy_coherence.training.damage import Example, damage  # noqa: E402
from spacy_coherence.training.gold_trees import join_hyphens  # noqa: E402
from spacy_coherence.training.order_head import _designs  # noqa: E402
from spacy_coherence.training.parse_head import inventory  # noqa: E402

pytestmark = pytest.mark.extras

DOCUMENTS = read_documents((ASSETS / "trees.mrg").read_text())
TREES = [tree for document in DOCUMENTS for tree in document]
SENTENCES = [tree.words() for tree in TREES]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted({w.lower() for s in SENTENCES for w in s}),
    ]
    (folder / "vocab.txt").write_text("\n".join(words))
    transformers.BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        len(words), 32, num_hidden_layers=6, num_attention_heads=2, intermediate_size=32
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def test_the_heads_learn_export_and_come_back(base):
    network = joint.JointNetwork(*inventory(TREES), base)
    batch = Batch(
        [[Example(tree.words(), tree) for tree in document] for document in DOCUMENTS],
        [True, True],
        [],
    )
    first = network.losses(batch, np.random.default_rng(0))
    loop.train(
        network,
        [{"params": list(network.parameters()), "lr": 3e-3}],
        lambda rng, _: network.losses(batch, rng),
        90,
    )
    last = network.losses(batch, np.random.default_rng(0))
    assert all(last[name] < first[name] / 2 for name in ("parse", "insert", "faults"))

    files = export.export_encoder(network, SENTENCES)
    trees, encodings = zip(*Encoder(files)(SENTENCES), strict=True)
    assert bracket_scores(TREES, trees)["f1"] > 0.9
    again = export.import_network(
        files, {name: w.detach().numpy() for name, w in network.pairs.items()}, base
    )
    for module in (network, again):
        vectors = module.vector(
            module.backbone([module.backbone.split(words) for words in SENTENCES]).pooled
        )
        assert (
            torch.cosine_similarity(
                vectors, torch.tensor(np.array([e.vector for e in encodings])).float()
            ).min()
            > 0.98
        )


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    def run(checkpoint, fail_at=None):
        torch.manual_seed(0)
        network, calls = torch.nn.Linear(2, 1), []

        def losses(rng, step):
            calls.append(0)
            if len(calls) == fail_at:
                raise KeyboardInterrupt
            return {
                "loss": network(torch.tensor(rng.random(2), dtype=torch.float32)).square().sum()
            }

        loop.train(
            network, [{"params": list(network.parameters()), "lr": 0.1}], losses, 10, checkpoint
        )
        return network.weight.tolist(), len(calls)

    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "state.pt", fail_at=5)
    assert run(tmp_path / "state.pt") == (run(None)[0], 6)


def test_training_scores_orders_as_the_bundled_model_does(nlp, pipe):
    text = pipe.discourse(nlp(GOOD[0]))
    weights = load_model("neural").arrays
    reading, n = Reading(weights | {"first_use": 0 * weights["first_use"]}, text), len(text)
    outputs = np.r_[
        reading.pairs(*np.indices((n, n)))[..., :5].ravel(), reading.singles[:, :3].ravel()
    ]
    assert (_designs(n)[1].numpy() @ outputs)[:n] == pytest.approx(
        reading.scorer(PLAIN_BLEND)(insertions(n, 0)), abs=1e-4
    )


def test_damage_is_marked_where_it_is_done():
    rng, kinds = np.random.default_rng(0), set()
    for example in (
        e
        for _ in range(100)
        for e in damage([Example(w, t) for w, t in zip(SENTENCES, TREES, strict=True)], set(), rng)
    ):
        if example.tree:
            assert example.words in SENTENCES and not (
                example.garbled or example.missing_stops or example.wrong_connective
            )
        assert all(
            example.words[k].title() in {words[0] for words in SENTENCES}
            for k in example.missing_stops
        )
        kinds |= {
            name
            for name in ("garbled", "missing_stops", "wrong_connective")
            if getattr(example, name)
        }
    assert len(kinds) == 3


def test_hyphenated_words_are_joined():
    tree = read_tree("(NP (DT a) (ADJP (RB well) (HYPH -) (VBN known)) (NN mill))")
    assert str(join_hyphens(tree)) == "(S1 (NP (DT a) (JJ well-known) (NN mill)))"


def test_the_neural_model_adapts_to_other_texts(cli, tmp_path):
    assert (
        cli("train", "neural", ASSETS / "rated.csv", "-o", tmp_path, "--set", "epochs=20").code == 0
    )
    before, after = (
        json.loads(cli("insert", ASSETS / "rated.csv", "-m", m, "--json").out)[
            "perfect_by_document"
        ]
        for m in ("neural", tmp_path)
    )
    assert after > before
