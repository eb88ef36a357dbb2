"""The app: its routes, its guard, and how it tells of what went wrong."""

import sqlite3
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from ..errors import CoherenceError
from ..version import __version__
from . import classes, editor, essays, exports, scoring_api
from .desk import AtDesk, Desk, page
from .guards import API_PAGE, Guard
from .work import NotFound

STATIC = Path(__file__).parent / "static"
_NO_TELEMETRY = dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False)

_router = APIRouter()


@_router.get("/help")
def show_help(desk: AtDesk) -> HTMLResponse:
    return page("help.html", database=desk.store.path)


@_router.post("/quit")
def quit_app(desk: AtDesk) -> dict[str, str]:
    desk.quit()
    return {}


def _status_and_cause(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        if any(each["type"] == "json_invalid" or len(each["loc"]) == 1 for each in error.errors()):
            return 422, "Send a JSON object, with the header Content-Type: application/json."
        faults = [f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()]
        return 422, "; ".join(faults)
    if isinstance(error, sqlite3.Error):
        return 507, f"Your work could not be saved or read: {error}."
    cause = str(error).rstrip(".")
    return 404 if isinstance(error, NotFound) else 400, f"{cause[:1].upper()}{cause[1:]}."


def _explain(request: Request, error: Exception) -> Response:
    """A page for a person, and JSON for a program."""
    status, cause = _status_and_cause(error)
    cause = cause.encode(errors="replace").decode()
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        return page("error.html", status, cause=cause)
    return JSONResponse({"detail": cause}, status, getattr(error, "headers", None))


def create_app(desk: Desk, port: int) -> FastAPI:
    app: FastAPI = FastAPIOffline(
        docs_url=API_PAGE,
        redoc_url=None,
        title="spacy-coherence",
        summary="How coherent an English text is, where it breaks, and why.",
        version=__version__,
        favicon_url="/static/icon.svg",
        swagger_ui_parameters={"validatorUrl": None},
        telemetry=_NO_TELEMETRY,
    )
    app.state.desk = desk
    app.include_router(scoring_api.router)
    for router in (_router, classes.router, essays.router, editor.router, exports.router):
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    for error in (CoherenceError, HTTPException, RequestValidationError, sqlite3.Error):
        app.add_exception_handler(error, _explain)
    app.add_middleware(Guard, port=port)
    return app
