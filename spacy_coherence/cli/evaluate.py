"""The `evaluate` commands."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

from ..batch.evaluation import agreement_with_ratings
from ..batch.running import Setup, discourses, scoring_setup
from ..batch.workers import Workers, run
from ..errors import CoherenceError
from ..formats.inputs import read_paths
from ..formats.rated import RatedTable
from ..formats.records import Columns
from ..models.reference.discourse_new import DiscourseNew
from ..models.registry import load_model
from ..storage import BUNDLED
from ..syntax.encoder import bundled_encoder
from ..tasks.detection import detection_accuracy
from ..tasks.parsing import bracket_scores
from . import downstream, options
from .screen import print_figures, print_table

app = typer.Typer(help="Compare scores, trees or labels with people's.", no_args_is_help=True)

_HEADINGS = {
    "spearman": "Spearman",
    "kendall": "Kendall",
    "pairwise_accuracy": "pairwise accuracy",
    "spearman_partial": "Spearman, length held",
}


def _print_agreement(figures: Mapping[str, Any]) -> None:
    titles = {
        "overall": f"Over all {figures['texts']} texts",
        "within_groups": f"Mean within {figures['groups']} groups",
    }
    for part, title in titles.items():
        rows = [
            {"": name, "unscored": found["unscored"]}
            | {
                label: "{:.3f} ({:.3f} to {:.3f})".format(
                    found[part][key], *found[part][f"{key}_interval"]
                )
                for key, label in _HEADINGS.items()
            }
            for name, found in figures["scores"].items()
            if part in found
        ]
        if rows:
            print(f"{title}, with 95% intervals:")
            print_table(["", *_HEADINGS.values(), "unscored"], rows.copy)
            print()
    print(
        f"An unscored text takes the median. Rows without a rating, left out: {figures['unrated']}."
    )


@app.command()
def ratings(
    paths: options.Paths,
    text_column: options.TextColumn = None,
    rating_column: options.RatingColumn = "rating",
    group_column: Annotated[
        str | None, typer.Option(help="Also compare within groups, such as one prompt's essays.")
    ] = None,
    resamples: Annotated[int, typer.Option(min=10, help="Bootstrap resamples.")] = 1000,
    reader: options.Reader = "builtin",
    rater: options.Rater = None,
    model: options.NamedModels = None,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """How well each score, and a word count, agrees with the ratings in a table."""
    table = RatedTable(read_paths(paths, Columns(text_column)))
    setup = scoring_setup(
        options.named_models(model),
        rater,
        parser,
        coreference,
        reader=options.reader_source(reader),
    )
    figures = agreement_with_ratings(
        table, rating_column, group_column, resamples, setup, Workers(jobs, scheduler)
    )
    if as_json:
        print_figures(figures, True)
    else:
        _print_agreement(figures)


for command in (
    downstream.pairs,
    downstream.summaries,
    downstream.translations,
    downstream.next_utterance,
):
    app.command()(command)


@app.command("discourse-new")
def discourse_new(
    paths: options.Paths,
    model: Annotated[
        str | None,
        typer.Option(
            "--model", "-m", help="A discourse-new model; by default the bundled detector."
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """How well first mentions are told from later ones, by .conllu or treebank chains."""
    detector = load_model(model or BUNDLED / "new-detector")
    if not isinstance(detector, DiscourseNew):
        raise CoherenceError(
            f"{model} is a {detector.name} model; this task takes a discourse-new model"
        )
    documents = run(discourses, Setup(coreference="gold"), read_paths(paths, Columns()), Workers())
    print_figures(detection_accuracy(detector, documents), as_json)


@app.command()
def parser(paths: options.Paths, as_json: options.Json = False) -> None:
    """The bundled parser's labelled bracket F1 on treebank files, from their own words."""
    gold = []
    for record in read_paths(paths, Columns()):
        if record.error:
            raise CoherenceError(record.error)
        gold += record.trees or []
    if not gold:
        raise CoherenceError("the input holds no treebank files")
    trees = (tree for tree, _ in bundled_encoder()([tree.words() for tree in gold]))
    print_figures(bracket_scores(gold, trees) | {"sentences": len(gold)}, as_json)
