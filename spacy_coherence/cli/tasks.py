"""The `discriminate`, `insert` and `order` commands."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import numpy as np
import typer

from ..batch.running import Setup, discourses, joint_model, model_sources
from ..batch.workers import Workers, run
from ..decoding import decode
from ..entities.discourse import Discourse
from ..errors import CoherenceError
from ..formats.inputs import read_paths
from ..formats.records import Columns, Record
from ..models import search
from ..models.joint import OrderModel
from ..models.orders import kendall_tau
from ..report.terminal import printable
from ..tasks import discrimination, insertion
from . import options
from .screen import print_figures

T = TypeVar("T")
Task = Callable[[OrderModel, Discourse, Path], T]
Trace = Annotated[bool, typer.Option("--trace", help="Show the working on standard error.")]


def _apply(
    task: Task[T], sources: tuple[str, ...], setup: Setup, records: Sequence[Record]
) -> list[tuple[T | None, bool]]:
    results: list[tuple[T | None, bool]] = []
    for record, discourse in zip(records, discourses(setup, records), strict=True):
        # Of the bundled models, only the grid can read a grid file.
        model = joint_model(sources or (("grid",) if discourse.parsed is None else ()))
        results.append(
            (
                task(model, discourse, record.path or Path()) if len(discourse) > 1 else None,
                discourse.is_oracular,
            )
        )
    return results


def _run_task(
    task: Task[T],
    summarise: Callable[[list[T]], dict[str, Any]],
    paths: list[Path],
    models: list[str] | None,
    columns: Columns,
    setup: Setup,
    workers: Workers,
) -> dict[str, Any]:
    """The summary of a task over all documents of at least two sentences."""
    records = (
        replace(r, path=(r.path or Path(r.id)).absolute()) for r in read_paths(paths, columns)
    )
    outcomes = list(run(partial(_apply, task, model_sources(models)), setup, records, workers))
    results = [result for result, _ in outcomes if result is not None]
    figures = summarise(results) | {
        "documents": len(results),
        "skipped": len(outcomes) - len(results),
    }
    return figures | ({"oracular": True} if any(oracular for _, oracular in outcomes) else {})


def released_orders(path: Path, discourse: Discourse, count: int) -> np.ndarray:
    """The orders in the `.perm-1`, `.perm-2`, ... files beside a document."""
    orders = []
    for k in range(1, count + 1):
        file = path.with_suffix(f".perm-{k}")
        if file.exists():
            orders.append(decode(file.read_bytes()).split())
            if sorted(orders[-1]) != sorted(map(str, range(len(discourse)))):
                raise CoherenceError(
                    f"{file} must list each number from 0 to {len(discourse) - 1} once"
                )
    if not orders:
        raise CoherenceError(f"--released needs {path.with_suffix('.perm-1')} and its like")
    return discrimination.changing_the_grid(discourse, np.array(orders, int))


def _discriminate(
    kind: str,
    count: int,
    seed: int,
    keep_identity: bool,
    model: OrderModel,
    discourse: Discourse,
    path: Path,
) -> discrimination.Contest:
    if kind == "released":
        orders = released_orders(path, discourse, count)
    elif kind == "reverse":
        orders = discrimination.reversal(discourse)
    else:
        orders = discrimination.random_orders(discourse, count, seed, keep_identity)
    return discrimination.discriminate(model, discourse, orders)


def _own_score(model: OrderModel, discourse: Discourse, path: Path) -> float:
    return model.prepare(discourse).original()


def _against_first(scores: list[float]) -> dict[str, Any]:
    return discrimination.summarise(
        [discrimination.contest(np.subtract(scores[:1], scores[1:]))] if scores else []
    )


def discriminate(
    paths: options.Paths,
    model: options.Models = None,
    permutations: Annotated[
        int, typer.Option(min=1, max=100_000, help="Orders for each document.")
    ] = 20,
    reverse: Annotated[
        bool, typer.Option("--reverse", "--inverse", help="Compare with the reversed text.")
    ] = False,
    released: Annotated[
        bool, typer.Option("--released", help="Compare with the orders in .perm-K files.")
    ] = False,
    given: Annotated[
        bool, typer.Option("--given", help="Compare the first document with each of the others.")
    ] = False,
    keep_identity: Annotated[
        bool, typer.Option("--keep-identity", help="Let a random order be the original, a tie.")
    ] = False,
    seed: options.Seed = 0,
    text_column: options.TextColumn = None,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """How often a model prefers a text to other orders of its sentences."""
    if reverse + released + given > 1:
        raise CoherenceError("choose one of --reverse, --released and --given")
    common = (
        paths,
        model,
        Columns(text_column),
        Setup(parser, coreference),
        Workers(jobs, scheduler),
    )
    if given:
        figures = _run_task(_own_score, _against_first, *common)
        if figures["skipped"]:
            raise CoherenceError("with --given, every document needs at least two sentences")
    else:
        task = partial(
            _discriminate,
            "reverse" if reverse else "released" if released else "random",
            permutations,
            seed,
            keep_identity,
        )
        figures = _run_task(task, discrimination.summarise, *common)
    print_figures(figures, as_json)


def _workers(jobs: int | None, scheduler: str | None, trace: bool) -> Workers:
    """A trace must come from this process, to be seen and to be in order."""
    return Workers(1) if trace else Workers(jobs, scheduler)


def _sentence_lines(discourse: Discourse, order: Sequence[int] | np.ndarray) -> Iterator[str]:
    for k in order if discourse.parsed else ():
        yield printable(" ".join(discourse.sentences[k].words))


def _insert(
    trace: bool, model: OrderModel, discourse: Discourse, path: Path
) -> insertion.Insertions:
    scores = insertion.insertion_scores(model.prepare(discourse))
    if trace:
        lines = [printable(discourse.name)]
        for k, (row, positional) in enumerate(
            zip(scores, insertion.positional_scores(len(scores)), strict=True)
        ):
            lines += _sentence_lines(discourse, [k])
            lines += [f"{p}:\t{score:.3f}:\t{positional[p]:.6g}" for p, score in enumerate(row)]
            lines.append(f"Removed: {k}\tInserted: {row.argmax()}")
        print(*lines, sep="\n", file=sys.stderr)
    return insertion.judge(scores)


def insert(
    paths: options.Paths,
    model: options.Models = None,
    trace: Trace = False,
    text_column: options.TextColumn = None,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """How often a model puts a sentence back where it was taken from."""
    common = (
        paths,
        model,
        Columns(text_column),
        Setup(parser, coreference),
        _workers(jobs, scheduler, trace),
    )
    print_figures(_run_task(partial(_insert, trace), insertion.summarise, *common), as_json)


def _print_optimum(step: int, temperature: float, score: float, order: np.ndarray) -> None:
    print(
        f"{step}: {temperature:.3g}: {score:.3f}: {kendall_tau(order):.6f}:",
        *order,
        file=sys.stderr,
    )


def _order(
    steps: int, seed: int, trace: bool, model: OrderModel, discourse: Discourse, path: Path
) -> dict[str, Any]:
    scorer = model.prepare(discourse)
    if trace:
        print(f"{printable(discourse.name)}\nGold score: {scorer.original():.3f}", file=sys.stderr)
    found = search.best_order(
        scorer,
        discrimination.document_rng(discourse, seed),
        steps,
        _print_optimum if trace else None,
    )
    if trace:
        print(
            f"Best score: {scorer(found[None])[0]:.3f}",
            *_sentence_lines(discourse, found),
            sep="\n",
            file=sys.stderr,
        )
    return {
        "id": discourse.name,
        "order": found.tolist(),
        "tau": kendall_tau(found),
        "exact": search.is_exact(scorer),
    }


def _summarise_orders(results: list[dict[str, Any]]) -> dict[str, Any]:
    if not results:
        raise CoherenceError("there is nothing to order: a document needs at least two sentences")
    return {
        "tau": float(np.mean([r["tau"] for r in results])),
        "exact": sum(r["exact"] for r in results),
        "orders": results,
    }


def order(
    paths: options.Paths,
    model: options.Models = None,
    steps: Annotated[
        int, typer.Option(min=1, max=100_000, help="Annealing steps for each sentence.")
    ] = 1000,
    trace: Trace = False,
    seed: options.Seed = 0,
    text_column: options.TextColumn = None,
    parser: options.Parser = "builtin",
    coreference: options.Coreference = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Find the order that a model likes best, and its Kendall's tau with the original."""
    common = (
        paths,
        model,
        Columns(text_column),
        Setup(parser, coreference),
        _workers(jobs, scheduler, trace),
    )
    figures = _run_task(partial(_order, steps, seed, trace), _summarise_orders, *common)
    for result in () if as_json else figures.pop("orders"):
        print(f"{printable(result['id'])}  tau {result['tau']:.3f} ", *result["order"])
    print_figures(figures, as_json)
