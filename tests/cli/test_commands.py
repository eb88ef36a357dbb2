import json

import pytest
import spacy
from samples import ASSETS, FERRY, GOOD, PARAGRAPHS

from spacy_coherence.models.registry import load_model

ESSAYS, TREES, RATED = ASSETS / "essays", ASSETS / "trees.mrg", ASSETS / "rated.csv"


@pytest.fixture
def grid_file(tmp_path):
    """Under the graph model, only this order and its reversal keep every pair together."""
    (tmp_path / "a.EGrid").write_text("A S S - -\nB - S S -\nC - - S S\n")
    return tmp_path / "a.EGrid"


def test_text_parse_and_grid(cli, nlp, tmp_path):
    assert (
        cli("text", ESSAYS / "garden.txt").out.splitlines()[0]
        == "Behind our gym there is a strip of waste ground that nobody uses ."
    )
    assert cli("parse", TREES).out == TREES.read_text()
    (tmp_path / "trees.txt").write_text(cli("parse", ESSAYS / "ferry.txt").out)
    assert cli("grid", tmp_path / "trees.txt").out == f"{nlp(FERRY)._.entity_grid}\n"


def test_a_docbin_keeps_its_trees(cli, tmp_path):
    cli("docbin", TREES, "--output", tmp_path / "t.spacy")
    assert cli("parse", tmp_path / "t.spacy").out == TREES.read_text()


def test_train_takes_settings_and_spares_other_files(cli, figures, tmp_path):
    assert (
        figures(
            "train",
            "grid",
            ESSAYS,
            TREES,
            "-o",
            tmp_path / "m",
            "--set",
            "generativity=more-gen",
            "--set",
            "history=1",
        )["documents"]
        == 5
    )
    assert load_model(tmp_path / "m").settings.generativity == "MORE_GEN"
    assert "[START 1]" in cli("show", tmp_path / "m").out
    assert "other files" in cli("train", "grid", ESSAYS, "-o", tmp_path).err
    assert "no model named" in cli("train", "gird", ESSAYS, "-o", tmp_path / "n").err
    assert "bias = 2.0" in cli("show", "ibm1").out


def test_discriminate(figures, grid_file):
    assert (
        figures("discriminate", ESSAYS / "garden.txt", "--permutations", 7).items()
        >= {"accuracy": 1, "pairs": 7}.items()
    )
    assert (
        figures("discriminate", grid_file, "-m", "graph", "--reverse").items()
        >= {"accuracy": 0, "ties": 1}.items()
    )
    for k, order in enumerate(("0 1 2 3", "3 2 1 0", "1 0 2 3"), 1):
        grid_file.with_suffix(f".perm-{k}").write_text(order.replace(" ", "\n"))
    assert (
        figures("discriminate", grid_file.parent, "-m", "graph", "--released").items()
        >= {"accuracy": 1 / 2, "f": 2 / 3}.items()
    )
    grid_file.with_suffix(".EGrid-1").write_text("A S S - -\nB S - S -\nC - - S S\n")
    assert (
        figures(
            "discriminate", grid_file, grid_file.with_suffix(".EGrid-1"), "-m", "graph", "--given"
        )["wins"]
        == 1
    )


def test_fixed_chains_are_labelled_oracular(figures):
    assert figures("discriminate", TREES, "-m", "grid", "-m", "pronoun", "--coreference", "gold")[
        "oracular"
    ]
    assert "oracular" not in figures(
        "discriminate", TREES, "-m", "grid", "--coreference", "builtin"
    )


def test_insert_and_order(cli, figures, grid_file):
    assert (
        figures("insert", grid_file, "-m", "graph").items()
        >= {"perfect_by_document": 1, "positional": 1}.items()
    )
    assert "Removed: 3\tInserted: 3" in cli("insert", grid_file, "-m", "graph", "--trace").err
    found = figures("order", grid_file, "-m", "graph")
    assert found["orders"][0]["order"] in ([0, 1, 2, 3], [3, 2, 1, 0])
    assert (abs(found["tau"]), found["exact"]) == (1, 1)
    assert "Best score" in cli("order", ESSAYS / "garden.txt", "--steps", 20, "--trace").err


def test_a_task_needs_two_sentences(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Just one sentence here.")
    for task in ("discriminate", "insert", "order"):
        assert "at least two sentences" in cli(task, tmp_path).err


def test_pairs(cli, figures, grid_file, tmp_path):
    (tmp_path / "b.x.EGrid").write_text("A S - - S\nB - S - -\nC - - S -\n")
    pairs = tmp_path / "list.pairs"
    pairs.write_text("better,worse\na,b.x\n\na b\nb\ta.EGrid\n")
    assert figures("evaluate", "pairs", pairs, tmp_path, "-m", "graph")["accuracy"] == 2 / 3
    assert (
        figures("train", "barzilay-lapata", tmp_path, "--pairs", pairs, "-o", tmp_path / ".m")[
            "pairs"
        ]
        == 3
    )
    pairs.write_text("a c")
    assert "c is not among the inputs" in cli("evaluate", "pairs", pairs, tmp_path).err


def test_discourse_new_detection(figures, tmp_path):
    figures(
        "train",
        "discourse-new",
        TREES,
        "-o",
        tmp_path,
        "--set",
        "by_ref=true",
        "--set",
        "new_head=true",
    )
    found = figures("evaluate", "discourse-new", TREES, "-m", tmp_path)
    assert (found["phrases"], found["all_new_accuracy"], found["same_head_accuracy"]) == (
        16,
        10 / 16,
        1,
    )
    assert found["accuracy"] > found["all_new_accuracy"]
    assert figures("evaluate", "discourse-new", TREES)["accuracy"] > found["all_new_accuracy"]


def test_conllu_chains_reach_the_grid(cli, tmp_path):
    sentences = [
        [("Ann", "Entity=(1)"), ("was", "_"), ("singing", "_"), (".", "_")],
        [("She", "Entity=(1)"), ("left", "_")],
    ]
    lines = [
        "".join(f"{k}\t{word}" + "\t_" * 7 + f"\t{mark}\n" for k, (word, mark) in enumerate(s, 1))
        for s in sentences
    ]
    (tmp_path / "a.conllu").write_text("# newdoc id = a\n" + "\n".join(lines))
    assert cli("grid", tmp_path, "--coreference", "gold").out == "ANN S S\n"


def test_evaluate_parser(figures):
    assert figures("evaluate", "parser", TREES)["f1"] > 0.85


def test_evaluate_ratings(cli, figures, tmp_path):
    rows = [
        {"text": text, "Mark": f"{len(text.split())},5", "set": k % 2}
        for k, text in enumerate([*PARAGRAPHS, "Hello"])
    ]
    path = tmp_path / "r.jsonl"
    path.write_text("\n".join(map(json.dumps, [*rows, {"text": FERRY, "Mark": "", "set": 0}])))
    arguments = (
        "evaluate",
        "ratings",
        path,
        "--rating-column",
        "mark",
        "--group-column",
        "set",
        "--resamples",
        20,
    )
    found = figures(*arguments)
    assert (
        found["texts"],
        found["groups"],
        found["unrated"],
        found["scores"]["score"]["unscored"],
    ) == (13, 2, 1, 1)
    assert found["scores"]["word_count"]["within_groups"]["spearman"] == pytest.approx(1)
    assert "Mean within 2 groups" in cli(*arguments).out
    path.write_text(json.dumps({"text": FERRY, "rating": "B+"}))
    assert "r.jsonl:1: the rating 'B+'" in cli("evaluate", "ratings", path).err


def test_the_manuals_rater_beats_a_word_count(figures, tmp_path):
    found = figures("train", "rater", ASSETS / "class.csv", "-o", tmp_path / "rater")
    assert found["rmse"] < found["word_count_rmse"] and found["qwk"] > found["word_count_qwk"]


def test_a_rater_from_training_to_a_saved_pipeline(cli, figures, tmp_path):
    rater = tmp_path / "rater"
    assert {"rmse", "qwk", "word_count_rmse", "word_count_qwk"} < set(
        figures("train", "rater", RATED, "-o", rater)
    )
    rows = [
        json.loads(line)
        for line in cli("score", RATED, "--rater", rater, "--json").out.splitlines()
    ]
    assert rows[0]["input_rating"] == "5"
    assert 5 >= rows[0]["rating"] > rows[-1]["rating"] + 1 >= 2
    # It keeps to its own models, whatever the pipeline's are.
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "coherence",
        config={"rater": str(rater), "coreference": "builtin", "models": {"grid": "graph"}},
    )
    nlp.to_disk(tmp_path / "pipeline")
    rater.rename(tmp_path / "moved")
    loaded = spacy.load(tmp_path / "pipeline")
    assert loaded(GOOD[1])._.coherence_rating == pytest.approx(rows[0]["rating"], abs=1e-6)
    assert loaded("Hello")._.coherence_rating is None
    assert "rmse" in cli("show", tmp_path / "moved").out
    assert "not a coherence model" in cli("insert", ESSAYS, "-m", tmp_path / "moved").err
