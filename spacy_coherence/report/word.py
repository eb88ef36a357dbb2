"""Word files, with the marks as comments.

All the feedback is in comments, and the body is the writer's text alone. A student can therefore
revise the file and hand it in again, and nothing of ours is scored as theirs.
"""

import hashlib
import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from ..syntax.blocks import Kind
from .advice import advise
from .review import MOVE, Mark, Review
from .typeset import sentence_text, storable, typeset
from .wording import KINDS, NOT_A_GRADE, ONLY_SUGGESTIONS, score_line, verdict

# The parts of a file that hold its words
SEALED_PARTS = ("word/document.xml", "word/comments.xml")
_STYLES = {Kind.HEADING: "Heading 2", Kind.ITEM: "List", Kind.CODE: "macro"}
_RELATED_CHARACTERS = 120
_LONGEST_PROPERTY = 255
_WHERE_TO_LOOK = "Your feedback is in the comments. You can revise your text in this file."


def seal(parts: Iterable[bytes]) -> str:
    """Kept as a file's version, this tells later whether someone has edited it."""
    return hashlib.sha256(b"".join(parts)).hexdigest()


def _mark_words(review: Review, mark: Mark) -> str:
    """Word does not number sentences, so the one that a move names is quoted."""
    if mark.kind != MOVE or mark.related is None:
        return mark.reason
    other = sentence_text(review, mark.related, _RELATED_CHARACTERS)
    return f"{mark.reason}\nSentence {mark.related + 1}: “{other}”"


def _add_comment(document: Any, runs: Any, label: str, words: str, by_teacher: bool) -> None:
    author = "Teacher" if by_teacher else "Coherence"
    [paragraph] = document.add_comment(runs, "", author, author[0]).paragraphs
    paragraph.add_run(f"{label}. ").bold = True
    paragraph.add_run(storable(words))


def _add_summary(document: Any, run: Any, review: Review, with_scores: bool) -> None:
    if review.was_read:
        praise, step = advise(review, review.marks)
        if praise:
            _add_comment(document, run, "What you did well", praise, bool(review.praise))
        _add_comment(document, run, "Your next step", step, bool(review.next_step))
    if review.score is None:
        name, meaning, _ = verdict(None, review.status)
        _add_comment(document, run, name, meaning, False)
    elif with_scores:
        _add_comment(document, run, "Scores", f"{score_line(review)} {NOT_A_GRADE}", False)
    else:
        _add_comment(document, run, "About the marks", ONLY_SUGGESTIONS, False)


def _add_text(document: Any, review: Review, with_scores: bool) -> None:
    runs = defaultdict(list)
    first = None
    for block in typeset(review, review.marks):
        paragraph = document.add_paragraph(
            block.marker and f"{block.marker}\t", _STYLES.get(block.kind)
        )
        for piece in block.pieces:
            run = paragraph.add_run(piece.text)
            first = first or run
            for number in piece.marks:
                runs[number].append(run)
    _add_summary(document, first or document.add_paragraph().add_run(), review, with_scores)
    for number, marked in sorted(runs.items()):
        mark = review.marks[number - 1]
        label = f"{number}. {KINDS[mark.kind].name}"
        _add_comment(document, marked, label, _mark_words(review, mark), mark.by_teacher)


def word_file(reviews: Sequence[Review], owner: str = "", with_scores: bool = True) -> bytes:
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
        section.header.paragraphs[0].add_run(storable(review.name)).bold = True
        section.header.add_paragraph(style="Header").add_run(_WHERE_TO_LOOK).italic = True
        _add_text(document, review, with_scores)
    parts = {part.partname.membername: part for part in document.part.package.iter_parts()}
    properties.version = seal(parts[name].blob for name in SEALED_PARTS if name in parts)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
