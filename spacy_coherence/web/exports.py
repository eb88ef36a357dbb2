"""What leaves the app. Every file follows the teacher's choices."""

import io
import tempfile
import zipfile
from enum import StrEnum
from pathlib import Path
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from ..errors import CoherenceError
from ..formats.outputs import Row, write_rows
from ..report import files, html, word
from ..report.advice import advise
from ..report.review import Review
from ..report.wording import KINDS, verdict
from .classes import score_change
from .desk import AtDesk, Desk, Id
from .editor import typed_review
from .work import Draft, Group

router = APIRouter()

_MEDIA_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "zip": "application/zip",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


class TableEnding(StrEnum):
    csv = "csv"
    xlsx = "xlsx"


class FeedbackEnding(StrEnum):
    html = "html"
    docx = "docx"


def _download(contents: bytes | str, stem: str, ending: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(f'{stem}.{ending}')}"
    return Response(
        contents, headers={"Content-Disposition": disposition}, media_type=_MEDIA_TYPES[ending]
    )


def _finished(desk: Desk, id: int) -> tuple[Group, list[list[Draft]]]:
    """An export of half a class would leave students out without a word."""
    with desk.store.transaction():
        group, essays = desk.store.group(id), desk.store.essays(id)
    if not essays:
        raise CoherenceError("this class has no essays yet")
    if any(drafts[-1].review is None for drafts in essays):
        raise CoherenceError("this class is still being scored; export it when that is done")
    return group, essays


def _latest(group: Group, essays: list[list[Draft]]) -> list[Review]:
    return [drafts[-1].seen(group) for drafts in essays]


def _unread(desk: Desk, id: int) -> list[Review]:
    """So that a student whose file failed is not missing without a word."""
    return [Review(each.name, f"Not read: {each.cause}") for each in desk.store.problems(id)]


def _two_places(value: float | None) -> float | None:
    return None if value is None else round(value, 2)


def _row(review: Review, drafts: list[Draft]) -> Row:
    band, meaning, _ = verdict(review.score, review.status)
    advice, change = advise(review, review.marks), score_change(drafts)
    marks = [
        f"{number}. {KINDS[mark.kind].name}: {mark.reason}"
        for number, mark in enumerate(review.marks, 1)
    ]
    return {
        "name": review.name,
        "score": _two_places(review.score),
        "band": band,
        **{key: _two_places(getattr(review, key)) for key in ("language", "relevance", "coverage")},
        "rating": _two_places(review.rating),
        "draft": len(drafts),
        "change": float(change) if change else None,
        "n_sentences": len(review.sentences),
        "n_issues": len(review.issues),
        "marks": "\n".join(marks),
        "done_well": advice.praise,
        "next_step": advice.next_step,
        "status": "ok" if review.is_scored else meaning,
        "file": drafts[-1].source,
        "version": review.version,
    }


@router.get("/classes/{id}/table.{ending}")
def export_table(desk: AtDesk, id: Id, ending: TableEnding) -> Response:
    """A file that could not be read has a row too, with the cause as its status."""
    group, essays = _finished(desk, id)
    rows = list(map(_row, _latest(group, essays), essays))
    rows += [
        {"name": each.name, "status": each.status, "file": each.name} for each in _unread(desk, id)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"table.{ending}")
        write_rows(path, list(rows[0]), lambda: rows)
        return _download(path.read_bytes(), files.file_stem(group.name), ending)


@router.get("/classes/{id}/report.html")
def export_report(desk: AtDesk, id: Id) -> Response:
    group, essays = _finished(desk, id)
    report = html.class_page(_latest(group, essays) + _unread(desk, id), group.name)
    return _download(report, files.file_stem(group.name), "html")


@router.get("/classes/{id}/handouts")
def show_handouts(desk: AtDesk, id: Id) -> HTMLResponse:
    group, essays = _finished(desk, id)
    reviews = _latest(group, essays)
    return HTMLResponse(html.handouts(reviews, group.handout_marks, "", group.handout_scores))


def _owner(essay_id: int) -> str:
    return files.owner_digest(f"essay {essay_id}")


def _stems(desk: Desk, class_id: int) -> dict[int, str]:
    """Each essay's file name, which is the same in a zip and alone."""
    roll = desk.store.roll(class_id)
    ids = [row["essay_id"] for row in roll]
    stems = files.file_stems([row["name"] for row in roll], list(map(_owner, ids)))
    return dict(zip(ids, stems, strict=True))


def _feedback(group: Group, draft: Draft, ending: str) -> bytes:
    owner = _owner(draft.essay_id)
    return files.student_file(
        draft.seen(group), f".{ending}", owner, group.handout_marks, group.handout_scores
    )


@router.get("/classes/{id}/{ending}.zip")
def export_feedback(desk: AtDesk, id: Id, ending: FeedbackEnding) -> Response:
    with desk.store.transaction():
        (group, essays), stems = _finished(desk, id), _stems(desk, id)
    contents = io.BytesIO()
    with zipfile.ZipFile(contents, "w", zipfile.ZIP_DEFLATED) as archive:
        for *_, draft in essays:
            archive.writestr(f"{stems[draft.essay_id]}.{ending}", _feedback(group, draft, ending))
    what = "Word files" if ending == FeedbackEnding.docx else "handouts"
    return _download(contents.getvalue(), files.file_stem(f"{group.name} {what}"), "zip")


def _scored_draft(desk: Desk, id: int) -> tuple[Group, Draft]:
    draft = desk.store.draft(id)
    if draft.review is None:
        raise CoherenceError("this text is still being scored")
    return desk.store.group(draft.class_id), draft


@router.get("/drafts/{id}/handout")
def show_handout(desk: AtDesk, id: Id) -> HTMLResponse:
    return HTMLResponse(_feedback(*_scored_draft(desk, id), "html"))


@router.get("/drafts/{id}/feedback.{ending}")
def export_one(desk: AtDesk, id: Id, ending: FeedbackEnding) -> Response:
    with desk.store.transaction():
        group, draft = _scored_draft(desk, id)
        stem = _stems(desk, group.id)[draft.essay_id]
    return _download(_feedback(group, draft, ending), stem, ending)


@router.get("/text/handout")
def show_typed_handout(desk: AtDesk) -> HTMLResponse:
    return HTMLResponse(html.handouts([typed_review(desk, *desk.store.scratch())]))


@router.get("/text/feedback.docx")
def export_typed(desk: AtDesk) -> Response:
    return _download(word.word_file([typed_review(desk, *desk.store.scratch())]), "text", "docx")
