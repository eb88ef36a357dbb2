"""Word files, with the marks as comments."""

import io
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from ..syntax.blocks import Kind
from .advice import advise
from .review import MOVE, Mark, Review
from .typeset import sentence_text, storable, typeset
from .wording import KINDS, NOT_A_GRADE, feedback_for, score_line, verdict

_STYLES = {Kind.HEADING: "Heading 2", Kind.ITEM: "List", Kind.CODE: "macro"}
_RELATED_CHARACTERS = 120
_LONGEST_PROPERTY = 255


def _comment(review: Review, mark: Mark) -> str:
    """Word does not number sentences, so the one that a move names is quoted."""
    lines = [f"{KINDS[mark.kind].name}. {mark.reason}"]
    if mark.kind == MOVE and mark.related is not None:
        other = sentence_text(review, mark.related, _RELATED_CHARACTERS)
        lines.append(f"Sentence {mark.related + 1}: “{other}”")
    return storable("\n".join(lines))


def _add_summary(document: Any, review: Review) -> None:
    document.add_heading(storable(feedback_for(review)), 1)
    advice = advise(review, review.marks)
    lines = {
        "Prompt": review.prompt,
        "What you did well": advice.praise if review.was_read else None,
        "Your next step": advice.next_step if review.was_read else None,
        "Scores": score_line(review) or verdict(review.score, review.status).meaning,
    }
    for label, words in lines.items():
        if words:
            paragraph = document.add_paragraph()
            paragraph.add_run(f"{label}: ").bold = True
            paragraph.add_run(storable(words))
    document.add_paragraph().add_run(NOT_A_GRADE).italic = True


def _add_text(document: Any, review: Review) -> None:
    runs = defaultdict(list)
    for block in typeset(review, review.marks):
        paragraph = document.add_paragraph(
            block.marker and f"{block.marker}\t", _STYLES.get(block.kind)
        )
        for piece in block.pieces:
            run = paragraph.add_run(piece.text)
            for number in piece.marks:
                runs[number].append(run)
    for number, marked in sorted(runs.items()):
        mark = review.marks[number - 1]
        author = "Teacher" if mark.by_teacher else "Coherence"
        document.add_comment(marked, f"{number}. {_comment(review, mark)}", author, author[0])


def word_file(reviews: Sequence[Review], owner: str = "") -> bytes:
    """Each text on pages of its own, under its writer's name. owner: See `files`."""
    import docx

    document = docx.Document()
    properties = document.core_properties
    properties.author = properties.last_modified_by = "spacy-coherence"
    properties.created = properties.modified = datetime.now(UTC)
    properties.comments, properties.identifier = "", owner
    if len(reviews) == 1:
        properties.title = storable(reviews[0].name)[:_LONGEST_PROPERTY]
    for k, review in enumerate(reviews):
        section = document.add_section() if k else document.sections[0]
        section.header.is_linked_to_previous = False
        section.header.paragraphs[0].text = storable(review.name)
        _add_summary(document, review)
        _add_text(document, review)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
