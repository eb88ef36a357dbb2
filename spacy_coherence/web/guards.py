"""What keeps other sites, and requests that are too large, away from the app."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..report.html import script_source
from . import limits

ADDRESS = "127.0.0.1"
API_PAGE = "/docs"
_UPLOADS = "/files"


def _headers(path: str) -> dict[str, str]:
    # The API's page holds no one's text, and starts itself with a script of its own.
    scripts = "'unsafe-inline'" if path == API_PAGE else script_source()
    return {
        "Content-Security-Policy": (
            f"default-src 'self'; script-src 'self' {scripts}; style-src 'self' 'unsafe-inline'; "
            "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
        ),
        "X-Content-Type-Options": "nosniff",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        # A deleted class must not live on in the browser's cache.
        "Cache-Control": "no-store",
    }


class Guard:
    """A page of another site can make a browser call this port, by its own name or by ours.

    The first shows in the Host header, and the second in Origin or Sec-Fetch-Site.
    """

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}" for name in (ADDRESS, "localhost")}

    def _refusal(self, headers: Headers, most_bytes: int) -> JSONResponse | None:
        if headers.get("host", "").lower() not in self._hosts:
            hosts = " and ".join(sorted(self._hosts))
            return JSONResponse({"detail": f"This app answers only as {hosts}."}, 400)
        origins = {None, *(f"http://{host}" for host in self._hosts)}
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_followed_link = headers.get("sec-fetch-dest") == "document"
        if headers.get("origin") not in origins or (is_foreign and not is_followed_link):
            return JSONResponse({"detail": "This app does not answer other sites."}, 403)
        if int(headers.get("content-length", 0)) > most_bytes:
            megabytes = most_bytes // limits.MEGABYTE
            return JSONResponse({"detail": f"This is over the limit of {megabytes} MB."}, 413)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_headers(scope["path"]))
            await send(message)

        most_bytes = limits.FILE_BYTES if scope["path"].endswith(_UPLOADS) else limits.REQUEST_BYTES
        refusal = self._refusal(Headers(scope=scope), most_bytes)
        answer = refusal or RequestBodyLimitMiddleware(self._app, most_bytes)
        await answer(scope, receive, send_guarded)
