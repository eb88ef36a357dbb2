"""Self-contained HTML: a class's page, handouts, two drafts, and a notebook's view."""

import base64
import hashlib
import html
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import TYPE_CHECKING, Any, NamedTuple

from ..assessment.bands import BANDS
from . import overview, wording
from .advice import Advice, advise
from .drafts import Comparison, edits, outcome
from .review import TEACHER, WEAKEST_LINK, Chain, Mark, Review
from .terminal import describe
from .typeset import Paragraph, Piece, Stretch, marked_words, passage, sentence_text, typeset

if TYPE_CHECKING:
    import jinja2

HANDOUT_MARKS = 3
# A longer mark is underlined and not filled, or a weak text would be one block of colour.
_LONGEST_FILLED = 240


class Essay(NamedTuple):
    """A review laid out for a page. key: What the ids of its elements start with."""

    key: str
    review: Review
    marks: Sequence[Mark]
    paragraphs: list[Paragraph]
    advice: Advice

    @classmethod
    def of(
        cls,
        review: Review,
        key: str = "text",
        most_marks: int | None = None,
        edited: Sequence[Stretch] = (),
    ) -> "Essay":
        marks = review.main_marks(most_marks)
        return cls(key, review, marks, typeset(review, marks, edited), advise(review, marks))

    def colour(self, piece: Piece) -> str:
        """The kind whose colour a marked piece takes: a teacher's, or the innermost issue."""
        kinds = [self.marks[number - 1].kind for number in reversed(piece.marks)]
        return min(kinds, key=lambda kind: (kind != TEACHER, kind == WEAKEST_LINK))

    def is_filled(self, piece: Piece) -> bool:
        marks = [self.marks[number - 1] for number in piece.marks]
        return any(mark.end - mark.start <= _LONGEST_FILLED for mark in marks)


def _roles(chain: Chain) -> dict[int, str]:
    """For each sentence that mentions the entity, its most prominent role."""
    by_prominence = sorted(chain.mentions, key=lambda mention: "XOS".index(mention.role))
    return {mention.sentence: mention.role for mention in by_prominence}


@cache
def _asset(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text("utf8")


@cache
def script_source() -> str:
    """The one script that a page may run, as a Content-Security-Policy names it."""
    digest = hashlib.sha256(_asset("page.js").encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


@cache
def environment(*packages: str) -> "jinja2.Environment":
    """The templates of this package, and of others that build on them."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(p) for p in (*packages, __package__)]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.globals.update(
        asset=_asset,
        script_source=script_source(),
        words=wording,
        bands=BANDS,
        overview=overview,
        passage=passage,
        sentence_text=sentence_text,
        marked_words=marked_words,
        outcome=outcome,
        roles=_roles,
    )
    templates.filters.update(shown=wording.shown, counted=wording.counted)
    return templates


def _page(template: str, reviews: Sequence[Review], **values: Any) -> str:
    version = next((review.version for review in reviews if review.version), None)
    return environment().get_template(template).render(version=version, **values)


def class_page(reviews: Sequence[Review], title: str = "Coherence report") -> str:
    """An overview of all the texts, if there are several, and then each one in full."""
    essays = [Essay.of(review, f"text{k}") for k, review in enumerate(reviews, 1)]
    return _page("class.html", reviews, essays=essays, title=title)


def handouts(
    reviews: Sequence[Review],
    most_marks: int | None = HANDOUT_MARKS,
    owner: str = "",
    with_scores: bool = True,
) -> str:
    """Each text with its main marks, for its writer, on sheets of its own. owner: See `files`."""
    essays = [Essay.of(review, f"text{k}", most_marks) for k, review in enumerate(reviews, 1)]
    return _page("handout.html", reviews, essays=essays, owner=owner, with_scores=with_scores)


def drafts(comparison: Comparison) -> dict[str, Any]:
    """What the template of two drafts needs."""
    cut, added = edits(comparison.before, comparison.after)
    return {
        "comparison": comparison,
        "before": Essay.of(comparison.before, "before", edited=cut),
        "after": Essay.of(comparison.after, "after", edited=added),
    }


def comparison_page(comparison: Comparison) -> str:
    return _page("comparison.html", [comparison.after], **drafts(comparison))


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
