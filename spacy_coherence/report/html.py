"""Self-contained HTML: a class's page, one essay's handout, and a notebook's view."""

import html
import statistics
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..entities.mentions import ROLE_SYMBOLS
from .review import Finding, HeadWord, Review
from .terminal import describe
from .wording import BANDS, KINDS, meaning

_MAX_ENTITIES = 12
_HANDOUT_ISSUES = 3


class Segment(NamedTuple):
    """A stretch of text that is marked alike. notes: The numbers of the issues that end with it."""

    text: str
    sentence: int | None
    entity: int | None
    is_marked: bool
    notes: list[int]


class Chain(NamedTuple):
    name: str
    roles: list[str]
    sentences: int


def _chains(review: Review) -> list[Chain]:
    """The entities that recur most, in order of first mention."""
    if (grid := review.grid) is None:
        return []
    chains = []
    for entity in np.sort(np.argsort(-grid.occurrences, kind="stable")[:_MAX_ENTITIES]):
        if grid.occurrences[entity] > 1:
            roles = ["-"] * grid.n_sentences
            for _, sentence, role in grid.cells[grid.cells[:, 0] == entity]:
                roles[sentence] = ROLE_SYMBOLS[role]
            chains.append(Chain(grid.entities[entity], roles, int(grid.occurrences[entity])))
    return chains


def _segments(
    review: Review, issues: Sequence[Finding], chains: Sequence[Chain]
) -> Iterator[Segment]:
    numbers = {chain.name: k for k, chain in enumerate(chains)}
    heads = {head.start: head for head in review.heads if head.entity in numbers}
    openings = {sentence.start: k for k, sentence in enumerate(review.sentences, 1)}
    notes: dict[int, list[int]] = {}
    marked = np.zeros(len(review.text) + 1, bool)
    for number, issue in enumerate(issues, 1):
        notes.setdefault(issue.end, []).append(number)
        marked[issue.start : issue.end] = True
    places: list[Finding | HeadWord] = [*issues, *heads.values()]
    cuts = sorted(
        {0, len(review.text), *openings, *(p.start for p in places), *(p.end for p in places)}
    )
    for start, end in zip(cuts, cuts[1:], strict=False):
        entity = numbers[heads[start].entity] if start in heads else None
        yield Segment(
            review.text[start:end],
            openings.get(start),
            entity,
            bool(marked[start]),
            notes.get(end, []),
        )


def _essay(review: Review, issues: Sequence[Finding]) -> dict[str, Any]:
    chains = _chains(review)
    band, explanation = meaning(review.score, review.status)
    segments = _segments(review, issues, chains)
    return {
        "review": review,
        "issues": issues,
        "chains": chains,
        "segments": segments,
        "band": band,
        "explanation": explanation,
    }


@cache
def _template(name: str) -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(kinds=KINDS, bands=BANDS)
    return environment.get_template(name)


def class_page(reviews: Sequence[Review]) -> str:
    """An overview of all the texts, if there are several, and then each one in full."""
    scores = [review.score for review in reviews if review.score is not None]
    page: str = _template("class.html").render(
        essays=[_essay(review, review.issues) for review in reviews],
        spread=np.bincount(
            [min(round(100 * score) // 10, 9) for score in scores], minlength=10
        ).tolist(),
        median=statistics.median(scores) if scores else None,
        scores=scores,
        version=next((review.version for review in reviews if review.version), None),
    )
    return page


def handout(review: Review) -> str:
    """One text with its three main issues, for its writer."""
    essay = _essay(review, review.main_issues(_HANDOUT_ISSUES))
    page: str = _template("handout.html").render(essay=essay, version=review.version)
    return page


class Report:
    """A text's report: plain text when printed, and the full page in a notebook."""

    def __init__(self, review: Review) -> None:
        self.review = review

    def __repr__(self) -> str:
        return describe(self.review)

    def to_html(self) -> str:
        return class_page([self.review])

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and script apart from the notebook's.
        return (
            '<iframe title="Coherence report" sandbox="allow-scripts" '
            f'srcdoc="{html.escape(self.to_html())}" '
            'style="width:100%;height:44em;border:0;resize:vertical"></iframe>'
        )
