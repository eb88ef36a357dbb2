"""The list of classes, and one class: its page, its settings and what is added to it."""

from collections import Counter
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from ..errors import CoherenceError
from ..formats.authors import says_nothing
from ..formats.records import Columns, Record
from ..report.review import TEACHER
from ..report.wording import KINDS, change, counted
from . import intake, limits
from .desk import AtDesk, Contents, Id, page
from .work import Draft

router = APIRouter()

FileName = Annotated[str, Query(min_length=1, max_length=1000)]
SWITCHABLE = [kind for kind in KINDS if kind != TEACHER]


class NewClass(BaseModel):
    name: limits.Name
    prompt: limits.Prompt = ""


class Settings(NewClass):
    handout_marks: int = Field(ge=0, le=100, description="0 for all")
    handout_scores: bool = True


class Switch(BaseModel):
    on: bool


class Pasted(BaseModel):
    name: limits.Name
    text: limits.Text
    prompt: limits.Prompt = ""


class FileNames(BaseModel):
    names: list[str]


class Failure(BaseModel):
    cause: limits.Note


class Chosen(BaseModel):
    text: str = ""
    author: str = ""
    prompt: str = ""


@router.get("/")
def list_classes(desk: AtDesk) -> HTMLResponse:
    groups = [(group, desk.store.progress(group.id)) for group in desk.store.groups()]
    return page("classes.html", groups=groups)


@router.post("/classes")
def add_class(desk: AtDesk, new: NewClass) -> dict[str, str]:
    return {"go": f"/classes/{desk.store.add_group(new.name, new.prompt)}"}


def score_change(drafts: list[Draft]) -> str:
    """From the draft before the latest to the latest."""
    if len(drafts) < 2 or not (drafts[-2].review and drafts[-1].review):
        return ""
    return change(drafts[-2].review.score, drafts[-1].review.score)


@router.get("/classes/{id}")
def show_class(desk: AtDesk, id: Id) -> HTMLResponse:
    with desk.store.transaction():
        group, essays = desk.store.group(id), desk.store.essays(id)
        progress, problems = desk.store.progress(id), desk.store.problems(id)
    versions = {drafts[-1].review.version for drafts in essays if drafts[-1].review}
    return page(
        "one-class.html",
        group=group,
        essays=essays,
        reviews=[drafts[-1].seen(group) for drafts in essays],
        links=[f"/drafts/{drafts[-1].id}" for drafts in essays],
        changes=[score_change(drafts) for drafts in essays],
        nameless=[drafts[-1] for drafts in essays if says_nothing(drafts[-1].name)],
        progress=progress,
        problems=problems,
        kinds=SWITCHABLE,
        kind_counts=Counter(
            mark.kind for drafts in essays if drafts[-1].review for mark in drafts[-1].review.marks
        ),
        is_uneven=len(versions) > 1 or None in versions,
    )


@router.get("/classes/{id}/progress")
def show_progress(desk: AtDesk, id: Id) -> dict[str, int]:
    return desk.store.progress(id)._asdict()


@router.put("/classes/{id}")
def change_class(desk: AtDesk, id: Id, settings: Settings) -> dict[str, str]:
    with desk.store.transaction():
        group = replace(
            desk.store.group(id),
            name=settings.name,
            prompt=settings.prompt,
            handout_marks=settings.handout_marks or None,
            handout_scores=settings.handout_scores,
        )
        desk.store.update_group(group)
    desk.marker.wake()
    return {"say": "Saved."}


@router.put("/classes/{id}/kinds/{kind}")
def switch_kind(desk: AtDesk, id: Id, kind: str, switch: Switch) -> dict[str, str]:
    if kind not in SWITCHABLE:
        raise CoherenceError("there is no such kind of mark")
    with desk.store.transaction():
        group = desk.store.group(id)
        kinds_off = group.kinds_off - {kind} if switch.on else group.kinds_off | {kind}
        desk.store.update_group(replace(group, kinds_off=kinds_off))
    return {"say": f"“{KINDS[kind].name}” is {'on' if switch.on else 'off'} for this class."}


@router.post("/classes/{id}/scores")
def score_again(desk: AtDesk, id: Id) -> dict[str, str]:
    desk.store.forget_reviews(id)
    desk.marker.wake()
    return {}


@router.delete("/classes/{id}")
def delete_class(desk: AtDesk, id: Id) -> dict[str, str]:
    desk.store.delete_group(id)
    return {"go": "/", "say": "The class was deleted."}


@router.post("/turns")
def order_files(files: FileNames) -> list[tuple[int, str]]:
    return intake.in_turn(files.names)


@router.post("/classes/{id}/files")
def add_file(
    desk: AtDesk, id: Id, name: FileName, data: Contents, author: str = ""
) -> dict[str, int]:
    outcomes = intake.add_file(desk.store, id, name, data, author=author)
    desk.marker.wake()
    return outcomes


@router.post("/classes/{id}/failures")
def add_failure(desk: AtDesk, id: Id, name: FileName, failure: Failure) -> dict[str, int]:
    """A file that the browser could not send."""
    desk.store.add_problem(desk.store.group(id).id, name, failure.cause)
    return {intake.FAILED: 1}


@router.post("/classes/{id}/texts")
def add_text(desk: AtDesk, id: Id, pasted: Pasted) -> dict[str, str]:
    record = Record("Pasted text", pasted.text, prompt=pasted.prompt, author=pasted.name)
    outcomes = intake.add_records(desk.store, id, [record])
    desk.marker.wake()
    said = "That text is already in the class." if outcomes[intake.KNOWN] else "Added."
    return {"go": f"/classes/{id}", "say": said}


@router.put("/problems/{id}")
def choose_columns(desk: AtDesk, id: Id, chosen: Chosen) -> dict[str, Any]:
    problem, data = desk.store.problem(id)
    if data is None or problem.question is None:
        raise CoherenceError("this file has no columns to choose")
    names = [name for name in (chosen.text, chosen.author, chosen.prompt) if name]
    if len(set(names)) < len(names):
        raise CoherenceError("choose a different column for each")
    columns = Columns(
        text=chosen.text or None, prompt=chosen.prompt or None, author=chosen.author or None
    )
    asks_names = problem.question.needs_text and not chosen.author
    outcomes = intake.add_file(
        desk.store, problem.class_id, problem.name, data, columns, asks_names=asks_names
    )
    desk.marker.wake()
    if not outcomes:
        return {}
    return {"say": f"Added {counted(outcomes[intake.NEW] + outcomes[intake.LATER], 'text')}."}


@router.delete("/problems/{id}")
def forget_problem(desk: AtDesk, id: Id) -> dict[str, str]:
    problem, _ = desk.store.problem(id)
    desk.store.delete_problem(problem.class_id, problem.name)
    return {}
