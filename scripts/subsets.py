"""Makes the two rated subsets in `corpora.json` from their publishers' files.

`subsets/` lists each one's ids in order. The result is checked when it is fetched from `--local`.
"""

import csv
import json
import pickle
from pathlib import Path

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False)


def _ids(name: str) -> list[str]:
    return (Path(__file__).with_name("subsets") / f"{name}.txt").read_text("utf8").split()


@app.command()
def summeval(packed: Path, local: Path) -> None:
    """From BARTScore's SUM/SummEval/data.pkl, which is a pickle: take it only from its authors."""
    articles = pickle.loads(packed.read_bytes())
    (local / "summeval").mkdir(parents=True, exist_ok=True)
    with (local / "summeval" / "summaries.jsonl").open("w", encoding="utf8", newline="") as file:
        for group in _ids("summeval"):
            for system, summary in articles[group]["sys_summs"].items():
                text, rating = summary["sys_summ"], summary["scores"]["coherence"]
                row = {"group": group, "system": system, "text": text, "rating": rating}
                file.write(json.dumps(row) + "\n")


@app.command()
def ellipse(table: Path, local: Path) -> None:
    """From the CSV in ELLIPSE_Final_github_test.zip, whose password is in its README."""
    with table.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    by_id = {row[0]: row for row in rows}
    (local / "ellipse").mkdir(parents=True, exist_ok=True)
    with (local / "ellipse" / "essays.csv").open("w", encoding="utf8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [header, *(by_id[name] for name in _ids("ellipse"))]
        )


if __name__ == "__main__":
    app()
