"""The reader's labelled texts: the `judged` folder, with the project's own additions."""

from pathlib import Path
from typing import Any

import srsly

from spacy_coherence.assessment.reader.passage import Opening, Passage
from spacy_coherence.training.reader.texts import passage_of

ADDITIONS = Path(__file__).parents[2] / "assets" / "judged"

_BREAKS = {Opening.NOTHING: " ", Opening.PARAGRAPH: "\n\n", Opening.ITEM: "\n- "}

Record = dict[str, Any]


def typed(passage: Passage) -> str:
    pairs = zip(passage.sentences, passage.openings, strict=True)
    return "".join(_BREAKS[opening] + sentence for sentence, opening in pairs).strip()


def typed_text(record: Record) -> str:
    return record.get("text") or typed(passage_of(record))


def natural_records(corpora: Path) -> list[Record]:
    """Texts that nobody wrote to be labelled: of public sources, and sampled from small models.

    Our labels name a text of `judged` or one of `unlabelled`.
    """
    records = {r["id"]: r for r in srsly.read_jsonl(corpora / "judged" / "labelled.jsonl")}
    unlabelled = {r["id"]: r for r in srsly.read_jsonl(corpora / "unlabelled" / "texts.jsonl")}
    for labels in srsly.read_jsonl(ADDITIONS / "labels.jsonl"):
        if labels["id"] in records:
            records[labels["id"]] |= labels
        else:
            source = unlabelled[labels["id"]]
            records[labels["id"]] = {"source": source["source"], "text": source["text"], **labels}
    return [*records.values(), *srsly.read_jsonl(ADDITIONS / "sampled.jsonl")]


def written_records(corpora: Path) -> list[Record]:
    folders = (corpora / "judged", ADDITIONS)
    return [record for folder in folders for record in srsly.read_jsonl(folder / "written.jsonl")]
