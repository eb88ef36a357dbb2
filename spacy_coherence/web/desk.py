"""What every route works with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Path, Request
from fastapi.responses import HTMLResponse

from ..batch.service import Service
from ..report.html import environment
from ..version import __version__
from . import limits
from .marking import Marker
from .store import Store

_LARGEST_ID = 2**63 - 1


@dataclass(frozen=True)
class Desk:
    """quit: Stops the server."""

    store: Store
    service: Service
    marker: Marker
    quit: Callable[[], None]


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


async def _body(request: Request) -> bytes:
    return await request.body()


AtDesk = Annotated[Desk, Depends(_desk)]
Contents = Annotated[bytes, Depends(_body)]
Id = Annotated[int, Path(ge=0, le=_LARGEST_ID)]


def rendered(template: str, **values: Any) -> str:
    found = environment(__package__).get_template(template)
    return found.render(limits=limits, release=__version__, **values)


def page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(rendered(template, **values), status)
