"""What the commands do, for a Python program."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from inspect import signature
from pathlib import Path
from typing import IO, Any

from . import storage
from .assessment.screening import MIN_SCORE
from .batch import filtering, reader_training, reports, rows, training
from .batch.evaluation import agreement_with_ratings
from .batch.reviews import reviewed
from .batch.running import Setup, component, scoring_setup
from .batch.workers import Workers, run
from .errors import CoherenceError
from .formats.given import Prompts, Texts, given_records
from .formats.inputs import list_sources, read_records, uploaded
from .formats.rated import RatedTable
from .formats.records import Columns, Record
from .report import drafts
from .report.html import HANDOUT_MARKS
from .report.review import Review

_SETTINGS = (*signature(scoring_setup).parameters, "jobs", "scheduler")


def read(
    source: str | os.PathLike[str] | bytes | IO[bytes],
    name: str | None = None,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    prompt_column: str | None = None,
    author_column: str | None = None,
) -> list[Record]:
    """The texts of a file, a folder or a zip, as records with an `.id` and a `.text`.

    source: A path, a file's contents, or a file that is open in binary mode.
    name (str | None): The name of a file that is given as bytes. Its ending tells the format.
    RETURNS (list): A record for each text. One that cannot be read has an `.error` and no text.
    """
    if isinstance(source, str | os.PathLike):
        if not os.path.exists(source):
            raise CoherenceError(f"there is no file or folder named {source!s:.200}")
        sources = list_sources([Path(source)])
    elif isinstance(source, bytes | bytearray):
        sources = uploaded(bytes(source), name or "text")
    else:
        sources = uploaded(source.read(), name or Path(str(getattr(source, "name", "text"))).name)
    columns = Columns(text_column, id_column, prompt_column, author_column)
    return list(read_records(sources, columns))


def _prepared(settings: Mapping[str, Any]) -> tuple[Setup, Workers]:
    """Bad settings are refused here, before any text is read."""
    settings = dict(settings)
    workers = settings.pop("workers", None) or Workers(
        settings.pop("jobs", None), settings.pop("scheduler", None), may_spawn=False
    )
    if unknown := sorted(settings.keys() - _SETTINGS):
        raise CoherenceError(f"{unknown[0]!r} is not one of the settings: {', '.join(_SETTINGS)}")
    setup = workers.here(scoring_setup(**settings))
    component(setup)
    return setup, workers


def score(
    texts: Texts, prompts: Prompts = None, *, indices: bool = False, **settings: Any
) -> list[dict[str, Any]]:
    """Score texts: how coherent each is, where it breaks and why.

    texts: Strings or Docs, a mapping from ids to those, or the records that `read` gives.
    prompts: The question or task that the texts answer: one for all, or one for each.
    indices (bool): Add the named cohesion indices.
    settings: Those of the `coherence` component, and `jobs` or `scheduler` as for the command.
    RETURNS (list): For each text, the columns of the command's table and a list of `issues`.
    """
    setup, workers = _prepared(settings)
    contents = rows.Contents(indices=indices, issues=True)
    found = run(partial(rows.results, contents), setup, given_records(texts, prompts), workers)
    return rows.rows_of(list(found), contents, setup)


def screen(
    texts: Texts, prompts: Prompts = None, *, min_score: float = MIN_SCORE, **settings: Any
) -> list[dict[str, Any]]:
    """Decide, as the `filter` command does, which generated texts are worth keeping.

    min_score (float): Texts that score lower are rejected. The other arguments are `score`'s.
    RETURNS (list): For each text: `keep`, any `reason` and `detail`, its `score` and `relevance`.
    """
    setup, workers = _prepared(settings)
    filtering.check_settings(setup, min_score)
    found = run(
        partial(filtering.decisions, min_score), setup, given_records(texts, prompts), workers
    )
    return [{"keep": decision.reason is None, **decision._asdict()} for decision in found]


def reviews(texts: Texts, prompts: Prompts = None, **settings: Any) -> Iterator[Review]:
    """Each text as the reports show it, lazily and in order. The arguments are those of `score`."""
    setup, workers = _prepared(settings)
    return run(reviewed, setup, given_records(texts, prompts), workers)


def report(
    texts: Texts,
    output: str | os.PathLike[str],
    prompts: Prompts = None,
    *,
    format: str | None = None,
    marks: int | None = HANDOUT_MARKS,
    scores: bool = True,
    **settings: Any,
) -> list[Review]:
    """Write the marked texts, and return their reviews. The other arguments are those of `score`.

    output: An .html or .docx file, or a folder for one file a student.
    format (str | None): In a folder, "html" for handouts (the default) or "docx" for Word files.
    marks (int | None): The most marks that a handout shows; None for all.
    scores (bool): Whether handouts and Word files show the scores.
    """
    target = reports.Target(Path(output), format, marks, scores)
    records = target.inputs(given_records(texts, prompts))
    found = list(reviews(records, **settings))
    target.write(records, found)
    return found


def compare(
    earlier: str | Record, later: str | Record, prompt: str | None = None, **settings: Any
) -> drafts.Comparison:
    """Two drafts' reviews, as `before` and `after`, and the issues `mended`, `left` and `new`."""
    setup, _ = _prepared(settings)
    pair = reviewed(setup, list(given_records([earlier, later], prompt)), in_full=False)
    for review in pair:
        if not review.was_read:
            raise CoherenceError(review.status)
    return drafts.compare(*pair)


def train(
    model: str,
    texts: Texts,
    output: str | os.PathLike[str],
    settings: Mapping[str, Any] | None = None,
    *,
    parser: str = "builtin",
    coreference: str | None = None,
    jobs: int | None = None,
) -> dict[str, Any]:
    """Train a coherence model on well-written texts, and save it in a folder.

    model (str): The kind of model, such as "grid".
    settings (dict | None): Its settings, which `spacy-coherence show MODEL` lists.
    RETURNS (dict): The model's kind and version, and the number of texts.
    """
    storage.check_output_folder(Path(output))
    lesson = training.Lesson.checked(model, settings or {}, None)
    setup, workers = Setup(parser, coreference), Workers(jobs, may_spawn=False)
    return training.train_on_texts(lesson, given_records(texts, None), Path(output), setup, workers)


def train_rater(
    records: Iterable[Record],
    output: str | os.PathLike[str],
    *,
    rating_column: str = "rating",
    jobs: int | None = None,
) -> dict[str, Any]:
    """Fit a rater to the ratings in a table that `read` gave, and save it in a folder.

    RETURNS (dict): Its cross-validated errors, beside those of a word count.
    """
    storage.check_output_folder(Path(output))
    workers = Workers(jobs, may_spawn=False)
    return training.train_rater(RatedTable(records), rating_column, Path(output), workers)


def train_reader(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    settings: Mapping[str, Any] | None = None,
    *,
    text_column: str | None = None,
    rating_column: str = "rating",
) -> dict[str, Any]:
    """Fine-tune the reader on a file of labelled or rated texts, and save it in a folder.

    RETURNS (dict): Its agreement with the held-out ratings, before and after.
    """
    storage.check_output_folder(Path(output))
    return reader_training.train_reader(
        [Path(source)], Path(output), Columns(text_column), rating_column, settings or {}
    )


def evaluate(
    records: Iterable[Record],
    *,
    rating_column: str = "rating",
    group_column: str | None = None,
    resamples: int = 1000,
    **settings: Any,
) -> dict[str, Any]:
    """How well each score agrees with the ratings in a table that `read` gave.

    settings: As for `score`.
    RETURNS (dict): What `spacy-coherence evaluate ratings --json` prints.
    """
    table = RatedTable(records)
    setup, workers = _prepared(settings)
    return agreement_with_ratings(table, rating_column, group_column, resamples, setup, workers)
