"""The three sets of texts that people have rated."""

import csv
import json
from pathlib import Path
from typing import NamedTuple


class Rated(NamedTuple):
    """group: The article that a summary is of, or a story's own id.

    sentences, marks: For CoheSentia, its sentences and whether most annotators faulted each.
    """

    text: str
    rating: float
    group: str
    sentences: tuple[str, ...] = ()
    marks: tuple[bool, ...] = ()


def summeval(corpora: Path) -> list[Rated]:
    rows = map(
        json.loads, (corpora / "summeval" / "summaries.jsonl").read_text("utf8").splitlines()
    )
    return [Rated(row["text"], row["rating"], row["group"]) for row in rows]


def cohesentia(corpora: Path) -> list[Rated]:
    stories = []
    for key, story in json.loads(
        (corpora / "cohesentia" / "data" / "TrainData.json").read_text("utf8")
    ).items():
        steps = story["IncrementalData"]
        votes = [
            sum(bool(given.get(str(k))) for given in steps["reasons"].values())
            for k in range(len(steps["sentences"]))
        ]
        marks = tuple(2 * count > len(steps["reasons"]) for count in votes)
        stories.append(
            Rated(
                story["Text"],
                story["HolisticData"]["consensus_score"],
                key,
                tuple(steps["sentences"]),
                marks,
            )
        )
    return stories


def ellipse(corpora: Path) -> list[Rated]:
    with (corpora / "ellipse" / "essays.csv").open(encoding="utf8", newline="") as file:
        return [
            Rated(row["full_text"], float(row["Cohesion"]), row["prompt"])
            for row in csv.DictReader(file)
        ]
