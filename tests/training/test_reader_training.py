import json

import numpy as np
import pytest
import spacy
from samples import ASSETS, PARAGRAPHS
from scipy.stats import spearmanr

from spacy_coherence.assessment.reader.calibration import Calibration
from spacy_coherence.assessment.reader.model import bundled_reader, saved_reader
from spacy_coherence.assessment.reader.passage import Opening, Passage
from spacy_coherence.training.reader.texts import passage_of

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.extras

from spacy_coherence.training.reader.encoder import Encoder, Shape  # noqa: E402
from spacy_coherence.training.reader.export import export_reader, import_network  # noqa: E402
from spacy_coherence.training.reader.network import Network  # noqa: E402


def passage(*paragraphs):
    parts = [paragraph.split(". ") for paragraph in paragraphs]
    return Passage(
        [sentence for part in parts for sentence in part],
        [Opening(k == 0) for part in parts for k in range(len(part))],
    )


def assert_alike(network, reader, passages, tolerance):
    with torch.no_grad():
        expected = network.eval()(passages)
    pairs = list(zip(expected, reader.logits(passages), strict=True))
    for name in ("coherence", "language", "cut_off", "faulty", "kinds", "main", "close"):
        gaps = [np.abs(getattr(own, name).numpy() - getattr(got, name)) for own, got in pairs]
        assert np.mean([gap.mean() for gap in gaps]) < tolerance, name


def test_the_exported_graphs_compute_what_torch_does():
    torch.manual_seed(0)
    vocabulary = bundled_reader().vocabulary
    network = Network(vocabulary, Encoder(Shape(len(vocabulary.pieces), 32, 2, 2)))
    for parameter in network.heads.parameters():
        parameter.data *= 2
    passages = [passage(*PARAGRAPHS[:7]), passage(PARAGRAPHS[8]), passage("One")]
    reader = export_reader(network, passages, Calibration())
    for each in passages:
        assert_alike(network, reader, [each], 0.02)
    with torch.no_grad():
        pointed = network(passages[:1])[0].others.argmax(1)
    assert (pointed.numpy() == reader.logits(passages[:1])[0].others).mean() > 0.9


def test_a_warm_start_has_the_bundled_weights():
    """Rounding the activations moves one text's log odds by up to a half, so many are averaged."""
    reader = bundled_reader()
    assert_alike(import_network(reader), reader, list(map(passage, PARAGRAPHS)), 0.25)


def test_the_reader_learns_a_users_ratings(figures, nlp, tmp_path):
    """These ratings are the opposite of what the bundled reader thinks."""
    texts = [". ".join(paragraph.split(". ")[:2]) for paragraph in PARAGRAPHS]
    before = np.array([doc._.coherence_score for doc in nlp.pipe(texts)])
    rows = [
        {"text": t, "mark": int(s < np.median(before))} for t, s in zip(texts, before, strict=True)
    ]
    (tmp_path / "rated.jsonl").write_text("\n".join(map(json.dumps, rows)))
    options = ["--rating-column", "mark", "--set", "epochs=24", "--set", "learning_rate=0.0002"]
    found = figures("train", "reader", tmp_path / "rated.jsonl", "-o", tmp_path / "mine", *options)
    assert found["texts"] == 12

    mine = spacy.blank("en")
    mine.add_pipe("coherence", config={"reader": str(tmp_path / "mine")})
    after = [doc._.coherence_score for doc in mine.pipe(texts)]
    assert np.corrcoef(after, [row["mark"] for row in rows])[0, 1] > 0.5


def test_the_reader_trains_on_labelled_sentences(figures, cli, tmp_path):
    lines = (ASSETS / "judged" / "written.jsonl").read_text("utf8").splitlines()
    short = [line for line in lines if '"genre":"note"' in line]
    chosen = [line for line in short if '"train"' in line][:12]
    chosen += [line for line in short if '"dev"' in line][:5]
    path = tmp_path / "labelled.jsonl"
    path.write_text("\n".join(chosen), "utf8")
    found = figures("train", "reader", path, "-o", tmp_path / "mine", "--set", "epochs=1")
    assert (found["texts"], found["held_out"]) == (12, 5)
    held_out = [json.loads(line) for line in chosen[12:]]
    verdicts = saved_reader(tmp_path / "mine")(list(map(passage_of, held_out)))
    expected = spearmanr([v.coherence for v in verdicts], [r["coherence"] for r in held_out])
    assert found["spearman_after"] == pytest.approx(expected.statistic, abs=1e-3)

    path.write_text(
        "\n".join([*chosen, '{"sentences": ["A."], "faults": [{"sentence": 0}]}']), "utf8"
    )
    outcome = cli("train", "reader", path, "-o", tmp_path / "other")
    assert outcome.code == 1 and "line 18: 'kind' is missing" in outcome.err
