"""`POST /api/score`, for other programs."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from ..formats.records import Record
from . import limits
from .desk import AtDesk

router = APIRouter(prefix="/api")


class ScoreRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: limits.Text = Field(examples=["Ida bought a kite. The kite tore. She mended it."])
    prompt: limits.Prompt | None = Field(
        None, description="The question or task that the text answers.", examples=[None]
    )


class Issue(BaseModel):
    model_config = ConfigDict(extra="allow")

    sentence: int | None = Field(description="Counted from 1; null outside the scored sentences.")
    start: int = Field(description="Offsets count Unicode code points.")
    end: int
    text: str
    kind: str
    reason: str
    confidence: float = Field(description="The chance that a careful editor would agree.")
    related: int | None = Field(description="The sentence that it repeats or contradicts.")


class Score(BaseModel):
    """The main fields. The others are the columns of the `score` command's table."""

    model_config = ConfigDict(extra="allow")

    score: float | None = Field(description="Coherence, 0 to 1; null if `status` is not `ok`.")
    language: float | None = Field(description="Grammar, spelling and punctuation, 0 to 1.")
    relevance: float | None = Field(description="How far it answers the prompt, 0 to 1.")
    coverage: float | None = Field(description="The share of the words that were scored.")
    status: str = Field(description="`ok`, or why there is no score.")
    version: str | None = Field(description="Scores are comparable within one version.")
    issues: list[Issue]


class Refusal(BaseModel):
    detail: str


_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"model": Score},
    413: {"model": Refusal, "description": f"Over {limits.REQUEST_BYTES // limits.MEGABYTE} MB"},
    422: {"model": Refusal, "description": "Not a request as described"},
}


@router.post("/score", summary="Score a text", responses=_RESPONSES)
def score(desk: AtDesk, request: ScoreRequest) -> JSONResponse:
    """How coherent the text is, where it breaks and why. The text is not stored."""
    return JSONResponse(desk.service.row(Record("0", request.text, prompt=request.prompt or None)))
