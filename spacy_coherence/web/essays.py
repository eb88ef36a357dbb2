"""One essay: its page, the teacher's choices, and its drafts."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from ..errors import CoherenceError
from ..formats.records import Record
from ..report import html
from ..report.drafts import Comparison, compare
from ..report.review import Mark, Review
from . import intake, limits
from .classes import FileName
from .desk import AtDesk, Contents, Desk, Id, page
from .marking import follow_on
from .work import Draft, Group, NotFound

router = APIRouter(prefix="/drafts/{id}")


class Words(BaseModel):
    words: limits.Note


class NewMark(Words):
    start: int = Field(ge=0)
    end: int


class Renaming(BaseModel):
    name: limits.Name


class LaterText(BaseModel):
    text: limits.Text


class Earlier(BaseModel):
    """essay: The essay that it is a later draft of; 0 to make it an essay of its own."""

    essay: int


def _surroundings(desk: Desk, draft: Draft) -> dict[str, Any]:
    """What the pages of an essay share: its class, its other drafts and its classmates."""
    roll = desk.store.roll(draft.class_id)
    return {
        "draft": draft,
        "drafts": desk.store.drafts(draft.essay_id),
        "roll": roll,
        "place": [row["essay_id"] for row in roll].index(draft.essay_id),
    }


@router.get("")
def show_draft(desk: AtDesk, id: Id) -> HTMLResponse:
    with desk.store.transaction():
        draft = desk.store.draft(id)
        group, surroundings = desk.store.group(draft.class_id), _surroundings(desk, draft)
    review = draft.seen(group)
    marks = draft.choices.all_marks(draft.review) if draft.review else {}
    return page(
        "draft.html",
        group=group,
        essay=html.Essay.of(review),
        on_handout=[mark.key for mark in review.main_marks(group.handout_marks)],
        dismissed=[mark for key, mark in marks.items() if key in draft.choices.dismissed],
        kinds_off=sorted(group.kinds_off.intersection(mark.kind for mark in marks.values())),
        **surroundings,
    )


def _without_twins(review: Review, other: Draft) -> Review:
    """A mark that was dismissed in one draft is neither new nor mended in the other."""
    twins = other.dismissed_in(review)
    marks = [mark for mark in review.marks if mark.by_teacher or mark.key not in twins]
    return replace(review, marks=marks)


def _compared(group: Group, earlier: Draft, later: Draft) -> Comparison:
    return compare(
        _without_twins(earlier.seen(group), later), _without_twins(later.seen(group), earlier)
    )


@router.get("/changes")
def show_changes(desk: AtDesk, id: Id) -> HTMLResponse:
    with desk.store.transaction():
        draft = desk.store.draft(id)
        group, surroundings = desk.store.group(draft.class_id), _surroundings(desk, draft)
        drafts = desk.store.drafts(draft.essay_id)
    place = [each.id for each in drafts].index(id)
    if place == 0:
        raise NotFound("This is the first draft, so there is none to compare it with.")
    earlier = drafts[place - 1]
    return page(
        "changes.html",
        group=group,
        is_waiting=None in (earlier.review, draft.review),
        **html.drafts(_compared(group, earlier, draft)),
        **surroundings,
    )


def _scored(draft: Draft) -> Review:
    if draft.review is None:
        raise CoherenceError("this text is being scored; try again in a moment")
    return draft.review


def _mark(draft: Draft, key: str) -> Mark:
    if mark := draft.choices.all_marks(_scored(draft)).get(key):
        return mark
    raise NotFound("There is no such mark.")


def _said(words: Words) -> str:
    if not words.words:
        raise CoherenceError("write what the mark should say")
    return words.words


@router.post("/marks")
def add_mark(desk: AtDesk, id: Id, new: NewMark) -> dict[str, str]:
    with desk.store.choosing(id) as draft:
        if new.end > len(draft.text) or not draft.text[new.start : new.end].strip():
            raise CoherenceError("choose some words of the text to mark")
        mark = draft.choices.add(_scored(draft), new.start, new.end, _said(new))
    return {"say": "Your mark was added.", "focus": f"reword-{mark.key}"}


@router.put("/marks/{key}")
def reword_mark(desk: AtDesk, id: Id, key: str, words: Words) -> dict[str, str]:
    """With no words, a mark of the machine's says again what it said at first."""
    with desk.store.choosing(id) as draft:
        if not words.words and key in {mark.key for mark in _scored(draft).marks}:
            draft.choices.written.pop(key, None)
        else:
            draft.choices.reword(_mark(draft, key), _said(words))
    return {"say": "Saved."}


@router.delete("/marks/{key}")
def dismiss_mark(desk: AtDesk, id: Id, key: str) -> dict[str, str]:
    with desk.store.choosing(id) as draft:
        draft.choices.dismissed.add(_mark(draft, key).key)
    return {"say": "Dismissed. You can restore it under the text."}


@router.post("/marks/{key}")
def restore_mark(desk: AtDesk, id: Id, key: str) -> dict[str, str]:
    with desk.store.choosing(id) as draft:
        draft.choices.dismissed.discard(key)
    return {"say": "Restored.", "focus": f"reword-{key}"}


@router.put("/praise")
def reword_praise(desk: AtDesk, id: Id, words: Words) -> dict[str, str]:
    with desk.store.choosing(id) as draft:
        draft.choices.praise = words.words or None
    return {"say": "Saved."}


@router.put("/next_step")
def reword_next_step(desk: AtDesk, id: Id, words: Words) -> dict[str, str]:
    with desk.store.choosing(id) as draft:
        draft.choices.next_step = words.words or None
    return {"say": "Saved."}


@router.put("/name")
def rename(desk: AtDesk, id: Id, renaming: Renaming) -> dict[str, str]:
    desk.store.rename_essay(desk.store.draft(id).essay_id, renaming.name)
    return {"say": "Saved."}


def _add_later(desk: Desk, id: int, record: Record) -> dict[str, str]:
    with desk.store.transaction():
        earlier = desk.store.draft(id)
        record = replace(record, prompt=record.prompt or desk.store.own_prompt(id))
        later = intake.add_later_draft(desk.store, earlier.essay_id, record)
    desk.marker.wake()
    return {"go": f"/drafts/{later}/changes"}


@router.post("/files")
def add_later_file(desk: AtDesk, id: Id, name: FileName, data: Contents) -> dict[str, str]:
    return _add_later(desk, id, intake.only_record(name, data))


@router.post("/texts")
def add_later_text(desk: AtDesk, id: Id, later: LaterText) -> dict[str, str]:
    return _add_later(desk, id, Record("Pasted text", later.text))


@router.put("/essay")
def move(desk: AtDesk, id: Id, earlier: Earlier) -> dict[str, str]:
    store = desk.store
    with store.transaction():
        draft = store.draft(id)
        if earlier.essay and earlier.essay not in [
            r["essay_id"] for r in store.roll(draft.class_id)
        ]:
            raise NotFound("There is no such essay in this class.")
        essay_id = earlier.essay or store.add_essay(draft.class_id, draft.name)
        store.move_draft(id, essay_id)
        follow_on(store, id)
        has_earlier = len(store.drafts(essay_id)) > 1
    desk.marker.wake()
    return {"go": f"/drafts/{id}/changes" if has_earlier else f"/drafts/{id}"}


@router.delete("")
def delete_draft(desk: AtDesk, id: Id) -> dict[str, str]:
    draft = desk.store.draft(id)
    desk.store.delete_draft(id)
    return {"go": f"/classes/{draft.class_id}", "say": "The text was deleted."}
