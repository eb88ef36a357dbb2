import json

import numpy as np
import pytest
from samples import FERRY, GOOD

from spacy_coherence.tasks import downstream

SCRAMBLED = "She mended it. Owls hunt mice. However, rent rose. Copper conducts heat."


def test_ac1_of_gwets_formula():
    # Agreement is 0.85, and the first label's mean share 0.875, so chance is 2 * 0.875 * 0.125.
    assert downstream.gwet_ac1(np.array([[80, 10], [5, 5]])) == pytest.approx(
        (0.85 - 0.21875) / 0.78125
    )


def test_groups_are_compared_only_within_themselves():
    groups = downstream.grouped("aaabb", [3, 1, 1, 2, None])
    scores = [0.9, 0.2, 0.95, 0.0, 1.0]
    assert (
        downstream.accuracy(groups, scores)["pairs"] == 2
        and downstream.accuracy(groups, scores)["accuracy"] == 0.5
    )
    # Of three pairs one agrees. People tie once and the model never: shares 5/12, 2/12, 5/12.
    chance = (2 * 35 / 144 + 20 / 144) / 2
    assert downstream.agreement(groups, scores)["ac1"] == pytest.approx(
        (1 / 3 - chance) / (1 - chance)
    )


def test_tied_ranks_share_the_credit():
    figures = downstream.retrieval([[2, 1, 0], [1, 1, 3]])
    assert (figures["recall_at_1"], figures["recall_at_5"], figures["accuracy"]) == (0.5, 1, 0.5)
    assert figures["mrr"] == pytest.approx((1 + (1 / 2 + 1 / 3) / 2) / 2)


def test_translations_and_summaries(cli, figures, tmp_path):
    rows = [
        {
            "Group": f"doc{k}" if place == 1 else f"Doc{k}. ",
            "System": name,
            "text": text,
            "place": place,
        }
        for k, good in enumerate(GOOD[:3])
        for name, text, place in (("Ref-A", good, 1), ("mt", SCRAMBLED, 2))
    ]
    (table := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    plain = figures("evaluate", "translations", table)
    assert (plain["accuracy"], plain["pairs"], "ac1" in plain) == (1, 3, False)
    assert figures("evaluate", "translations", table, "--reference", "mt")["accuracy"] == 0
    assert (
        figures("evaluate", "translations", table, "--rating-column", "place", "--ranks")["ac1"]
        == 1
    )
    assert figures("evaluate", "summaries", table, "--rating-column", "place")[
        "ac1"
    ] == pytest.approx(-1 / 3)
    assert "Ref-A, mt" in cli("evaluate", "translations", table, "--reference", "human").err
    assert (
        "--group-column 'doc'" in cli("evaluate", "summaries", table, "--group-column", "doc").err
    )
    assert (
        figures(
            "train", "barzilay-lapata", table, "--task", "translations", "-o", tmp_path / "ranker"
        )["pairs"]
        == 3
    )


def test_next_utterance(cli, figures, tmp_path):
    *context, answer = FERRY.split(". ")[:3]
    row = {
        "context": context,
        "answer": answer,
        "distractors": ["Owls hunt mice", "Copper conducts heat"],
    }
    (table := tmp_path / "chat.jsonl").write_text(json.dumps(row))
    found = figures("evaluate", "next-utterance", table)
    assert (found["recall_at_1"], found["pairs"], found["dialogues"]) == (1, 2, 1)
    for fault, message in (
        ({"answer": " "}, "words in it"),
        ({"distractors": "no"}, "list of utterances"),
    ):
        table.write_text(f"{json.dumps(row)}\n{json.dumps(row | fault)}")
        error = cli("evaluate", "next-utterance", table).err
        assert "chat.jsonl:2" in error and message in error
