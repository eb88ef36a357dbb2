"""The reader's labelled texts: the `judged` folder, with the project's own additions."""

from pathlib import Path
from typing import Any

import srsly

ADDITIONS = Path(__file__).parents[2] / "assets" / "judged"

Record = dict[str, Any]


def natural_records(corpora: Path) -> list[Record]:
    """Texts from public sources. Our labels name one of `judged` or one of `unlabelled`."""
    records = {r["id"]: r for r in srsly.read_jsonl(corpora / "judged" / "labelled.jsonl")}
    unlabelled = {r["id"]: r for r in srsly.read_jsonl(corpora / "unlabelled" / "texts.jsonl")}
    for labels in srsly.read_jsonl(ADDITIONS / "labels.jsonl"):
        if labels["id"] in records:
            records[labels["id"]] |= labels
        else:
            source = unlabelled[labels["id"]]
            records[labels["id"]] = {"source": source["source"], "text": source["text"], **labels}
    return list(records.values())


def written_records(corpora: Path) -> list[Record]:
    folders = (corpora / "judged", ADDITIONS)
    return [record for folder in folders for record in srsly.read_jsonl(folder / "written.jsonl")]
