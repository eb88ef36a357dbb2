import csv
import json

import pyarrow as pa
import pytest
from pyarrow import parquet
from samples import ASSETS

import spacy_coherence
from spacy_coherence.assessment.results import OK, Assessment
from spacy_coherence.assessment.screening import MOST_RISKS, rejection_on_reading
from spacy_coherence.batch import filtering, workers
from spacy_coherence.pipeline.coherence import Coherence

QUESTION = "Why is Canberra the capital of Australia?"
CAPITAL = "The capital of Australia is Canberra. It was chosen in 1908 as a compromise between Sydney and Melbourne."
ASKED = "--prompt-column", "prompt"
SOUND = [
    CAPITAL,
    "It was a compromise between Sydney and Melbourne.",
    "Canberra",
    "Canberra won for two reasons:\n\n- It lies between Sydney and Melbourne\n- It is far from the coast",
]
SEEN = [
    ("repetition", CAPITAL + "\nThank you" * 40),
    ("repetition", "the " * 59),
    ("cut_off", CAPITAL + " It was later expanded by the"),
    ("cut_off", CAPITAL + " As it lies inland,"),
    ("cut_off", CAPITAL + "<|im_end|>"),
    ("not_english_prose", "La capitale est Canberra, et elle est dans le sud du pays."),
    ("not_english_prose", "```python\nprint(capitals['Australia'])\n```"),
    ("empty", " ?! "),
]
READ = [
    ("cut_off", CAPITAL + " It was later expanded to make room for"),
    ("off_prompt", "Boil the pasta in salted water. Then stir it into the tomato sauce."),
    ("contradiction", "The capital of Australia is Canberra. The capital of Australia is not Canberra."),
]  # fmt: skip


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read(path):
    return list(map(json.loads, path.read_text("utf8").splitlines()))


@pytest.fixture
def annotated(monkeypatch):
    """The texts that have gone through the models."""
    texts, annotate = [], Coherence.annotate

    def spy(self, docs):
        texts.extend(doc.text for doc in docs)
        annotate(self, docs)

    monkeypatch.setattr(Coherence, "annotate", spy)
    return texts


def test_rows_are_kept_whole_or_rejected_with_a_reason(cli, tmp_path, annotated):
    cases = [*SEEN[:4], *((None, text) for text in SOUND), *READ, *SEEN[4:]]
    rows = [
        {"n": n, "prompt": QUESTION, "text": text, "reason": "theirs", "tags": [n]}
        for n, (_, text) in enumerate(cases)
    ]
    del rows[4]["tags"]
    kept, rejected = tmp_path / "kept.jsonl", tmp_path / "rejected.jsonl"
    source = write(tmp_path / "in.jsonl", rows)
    outcome = cli("filter", source, "-o", kept, "--rejected", rejected, "--json", *ASKED)
    assert outcome.code == 0, outcome.err
    assert read(kept) == rows[4:8]
    assert [(row["reason"], row["text"]) for row in read(rejected)] == [c for c in cases if c[0]]
    assert all(row["detail"] and row["input_reason"] == "theirs" for row in read(rejected))
    assert json.loads(outcome.out) == {
        "read": 15, "kept": 4, "rejected": 11, "cut_off": 4, "repetition": 2,
        "not_english_prose": 2, "off_prompt": 1, "contradiction": 1, "empty": 1,
    }  # fmt: skip
    assert annotated == SOUND + [text for _, text in READ]
    assert {path.name for path in tmp_path.iterdir()} == {source.name, kept.name, rejected.name}


def test_the_least_score_spares_a_text_that_has_none():
    whole, sentence = spacy_coherence.screen(SOUND[:2], min_score=1)
    assert (whole["keep"], whole["reason"]) == (False, "low_score")
    assert whole["score"] == pytest.approx(spacy_coherence.score(CAPITAL)[0]["score"], abs=1e-6)
    assert (sentence["keep"], sentence["score"]) == (True, None)


def test_a_loop_in_other_words():
    text = (ASSETS / "reworded.txt").read_text().splitlines()[0]
    assert spacy_coherence.screen(text)[0]["reason"] == "repetition"


def test_a_bare_number_is_kept_only_as_an_answer():
    found = spacy_coherence.screen(["51", "51"], ["What is 17 times 3?", None])
    assert [each["reason"] for each in found] == [None, "not_english_prose"]


@pytest.mark.parametrize("kind", MOST_RISKS)
def test_a_risk_counts_without_a_mark(kind):
    def reason(risk):
        assessment = Assessment(OK, {}, {}, [], score=0.9, risks={kind: risk})
        rejection = rejection_on_reading(CAPITAL, assessment, 0.5)
        return rejection and rejection.reason

    assert (reason(MOST_RISKS[kind]), reason(MOST_RISKS[kind] * 0.99)) == (kind, None)


def test_chats_stay_chats_in_parquet(cli, tmp_path):
    rows = [
        {"messages": [{"role": "user", "content": QUESTION}, {"role": "assistant", "content": text}]}
        for text in (SOUND[1], READ[1][1])
    ]  # fmt: skip
    parquet.write_table(pa.Table.from_pylist(rows), tmp_path / "in.parquet")
    outcome = cli("filter", tmp_path / "in.parquet", "-o", tmp_path / "kept.parquet")
    assert outcome.out.split() == ["read", "2", "kept", "1", "rejected", "1", "off_prompt", "1"]
    assert parquet.read_table(tmp_path / "kept.parquet").to_pylist() == rows[:1]


def test_whole_files_and_one_that_cannot_be_read(cli, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.txt").write_text(SOUND[1])
    (folder / "b.docx").write_text("broken")
    kept, rejected = tmp_path / "kept.jsonl", tmp_path / "rejected.csv"
    outcome = cli("filter", folder, "-o", kept, "--rejected", rejected)
    assert outcome.code == 1 and "b.docx" in outcome.err and "1 of 2" in outcome.err
    assert read(kept) == [{"id": str(folder / "a.txt"), "text": SOUND[1]}]
    [row] = csv.DictReader(rejected.read_text("utf-8-sig").splitlines())
    assert (row["reason"], row["id"]) == ("error", str(folder / "b.docx"))


def test_a_table_keeps_its_header_when_no_row_is_kept(cli, tmp_path):
    source = write(tmp_path / "in.jsonl", [{"id": "a", "text": SEEN[1][1]}])
    assert cli("filter", source, "-o", tmp_path / "kept.csv").code == 0
    assert (tmp_path / "kept.csv").read_text("utf-8-sig").split() == ["id,text"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "in.jsonl"], "one of the inputs"),
        (["-o", "kept.jsonl", "--rejected", "in.jsonl"], "one of the inputs"),
        (["-o", "kept.jsonl", "--rejected", "./kept.jsonl"], "two different files"),
        (["-o", "kept.jsonl", "--reader", "none"], "needs a reader"),
    ],
)
def test_refusals(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    source = write(tmp_path / "in.jsonl", [{"text": CAPITAL}])
    outcome = cli("filter", source, *arguments)
    assert outcome.code == 1 and message in outcome.err
    assert list(tmp_path.iterdir()) == [source] and read(source) == [{"text": CAPITAL}]


def test_a_stopped_run_goes_on(cli, tmp_path, monkeypatch, annotated):
    rows = [{"text": f"The ferry leaves at {hour}."} for hour in range(5)]
    arguments = "filter", write(tmp_path / "in.jsonl", rows), "-o", tmp_path / "kept.jsonl"
    decisions = filtering.decisions

    def dying(*given):
        if annotated:
            raise KeyboardInterrupt
        return decisions(*given)

    monkeypatch.setattr(workers, "_ITEMS_AT_ONCE", 2)
    with monkeypatch.context() as patch:
        patch.setattr(filtering, "decisions", dying)
        assert cli(*arguments).code != 0
    assert not (tmp_path / "kept.jsonl").exists()
    assert "Going on after 2" in cli(*arguments).err
    assert read(tmp_path / "kept.jsonl") == rows
    assert annotated == [row["text"] for row in rows]
