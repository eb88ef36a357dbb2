"""One text, marked as it is typed."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from ..formats.records import Record
from ..report.html import Essay
from ..report.review import Review
from . import limits
from .desk import AtDesk, Desk, page, rendered

router = APIRouter(prefix="/text")


class Typed(BaseModel):
    text: limits.Text
    prompt: limits.Prompt = ""


def typed_review(desk: Desk, text: str, prompt: str) -> Review:
    review = desk.service.quick_review(Record("The text", text, prompt=prompt or None))
    return replace(review, name="")


@router.get("")
def show_editor(desk: AtDesk) -> HTMLResponse:
    text, prompt = desk.store.scratch()
    return page("editor.html", text=text, prompt=prompt, groups=desk.store.groups())


@router.put("")
def mark_text(desk: AtDesk, typed: Typed) -> dict[str, Any]:
    """Places are counted in code points."""
    desk.store.save_scratch(typed.text, typed.prompt)
    essay = Essay.of(typed_review(desk, typed.text, typed.prompt))
    return {
        "results": rendered("results.html", essay=essay),
        "marks": [mark._asdict() for mark in essay.marks],
        "sentences": [sentence._asdict() for sentence in essay.review.sentences],
    }
