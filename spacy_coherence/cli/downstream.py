"""The `evaluate` commands that compare different texts."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..assessment.assessor import bundled_assessor
from ..batch.running import Setup, discourses, joint_model, model_sources
from ..batch.task_files import (
    DialogueRow,
    Task,
    TaskColumns,
    dialogue_texts,
    read_dialogues,
    read_versions,
)
from ..batch.workers import Workers, run
from ..entities.discourse import Discourse
from ..formats.rated import listed_pairs
from ..formats.records import Columns, Record
from ..tasks import downstream
from . import options
from .screen import print_figures


def _text_scores(sources: tuple[str, ...], texts: Sequence[Discourse]) -> list[float]:
    return (joint_model(sources) if sources else bundled_assessor()).text_scores(texts)


def _record_scores(
    sources: tuple[str, ...], setup: Setup, records: Sequence[Record]
) -> list[float]:
    return _text_scores(sources, discourses(setup, records))


def _reply_scores(
    sources: tuple[str, ...], setup: Setup, rows: Sequence[DialogueRow]
) -> list[list[float]]:
    return [_text_scores(sources, texts) for texts in dialogue_texts(rows)]


def _compare(
    records: Sequence[Record],
    preferred: Sequence[downstream.Group],
    rated: Sequence[downstream.Group],
    models: list[str] | None,
    setup: Setup,
    workers: Workers,
    as_json: bool,
) -> None:
    # Of the bundled models, only the grid can read a grid file.
    sources = model_sources(
        models or (["grid"] if any(r.grid is not None for r in records) else [])
    )
    scores = list(run(partial(_record_scores, sources), setup, records, workers, len(records)))
    figures = downstream.accuracy(preferred, scores) | (
        downstream.agreement(rated, scores) if rated else {}
    )
    print_figures(figures | ({} if sources else {"unscored": scores.count(0)}), as_json)


def pairs(
    pairs_file: Annotated[
        Path, typer.Argument(help="On each line, the names of a better and a worse text.")
    ],
    paths: options.Paths,
    model: options.Models = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """How often a model prefers the better of two texts, in a list of such pairs."""
    records, listed = listed_pairs(pairs_file, paths, Columns(text_column, id_column))
    groups = downstream.pair_groups(listed)
    _compare(
        records,
        groups,
        groups,
        model,
        Setup(parser, coreference),
        Workers(jobs, scheduler),
        as_json,
    )


def summaries(
    paths: options.Paths,
    model: options.Models = None,
    text_column: options.TextColumn = None,
    group_column: options.GroupColumn = "group",
    rating_column: options.RatingColumn = "rating",
    ranks: options.Ranks = False,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """How well a model ranks the rated summaries of each source as people did."""
    versions = read_versions(
        Task.summaries, paths, TaskColumns(text_column, group_column, rating_column, ranks)
    )
    _compare(*versions, model, Setup(parser, coreference), Workers(jobs, scheduler), as_json)


def translations(
    paths: options.Paths,
    model: options.Models = None,
    text_column: options.TextColumn = None,
    group_column: options.GroupColumn = "group",
    system_column: options.SystemColumn = "system",
    reference: options.Reference = "ref",
    rating_column: Annotated[
        str | None, typer.Option(help="People's ratings; by default a column named rating, if any.")
    ] = None,
    ranks: options.Ranks = False,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """How often a model prefers a reference translation to a system's, and agrees with people."""
    columns = TaskColumns(text_column, group_column, rating_column, ranks, system_column, reference)
    _compare(
        *read_versions(Task.translations, paths, columns),
        model,
        Setup(parser, coreference),
        Workers(jobs, scheduler),
        as_json,
    )


def next_utterance(
    paths: Annotated[
        list[Path], typer.Argument(help="JSON lines with a context, an answer and distractors.")
    ],
    model: options.Models = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """How highly a model ranks the true reply to a dialogue among others."""
    cases = run(
        partial(_reply_scores, model_sources(model)),
        Setup(),
        read_dialogues(paths),
        Workers(jobs, scheduler),
    )
    print_figures(downstream.retrieval(list(cases)), as_json)
