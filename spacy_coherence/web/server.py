"""Starting the app on this machine alone, and stopping it."""

import contextlib
import logging
import socket
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path

import platformdirs
import uvicorn
from filelock import FileLock, Timeout

from ..batch.running import Setup
from ..batch.service import Service
from ..errors import CoherenceError
from .app import create_app
from .desk import Desk
from .guards import ADDRESS
from .marking import Marker
from .store import Store

log = logging.getLogger(__name__)

DEFAULT_PORT = 8642
_ANY_PORT = 0
_SECONDS_TO_FINISH = 5


def data_folder() -> Path:
    return platformdirs.user_data_path("spacy-coherence", appauthor=False)


def _listener(port: int | None) -> socket.socket:
    """The port asked for; or else the usual one or, if another program has it, any."""
    if port is None:
        with contextlib.suppress(OSError):
            return socket.create_server((ADDRESS, DEFAULT_PORT))
    try:
        return socket.create_server((ADDRESS, port or _ANY_PORT))
    except OSError:
        raise CoherenceError(f"port {port} is in use or not allowed; give another --port") from None


class Server:
    """It takes connections from the moment that it is made, and answers them while it runs."""

    def __init__(self, folder: Path, port: int | None, setup: Setup, jobs: int) -> None:
        self._store = Store(folder)
        self._listener = _listener(port)
        port = self._listener.getsockname()[1]
        self.url = f"http://{ADDRESS}:{port}"
        self._service = Service(setup, jobs)
        self._marker = Marker(self._store, self._service)
        app = create_app(Desk(self._store, self._service, self._marker, self.stop), port)
        # The log of requests would hold the names of students' files.
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        self._server = uvicorn.Server(config)

    def stop(self) -> None:
        self._server.should_exit = True

    def run(self) -> None:
        try:
            self._server.run([self._listener])
        finally:
            self._marker.stop()
            self._service.close()
            self._store.close()


@contextlib.contextmanager
def _first_on(folder: Path) -> Iterator[bool]:
    """Whether no other server has the folder. The system lets go of the lock after a crash."""
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / "server.lock", timeout=0))
        except Timeout:
            yield False
        else:
            yield True


def serve(folder: Path, port: int | None, opens_browser: bool, setup: Setup, jobs: int) -> None:
    """Run until stopped. A second start only opens the first's page, unless it names a port."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    address = folder / "server.address"
    with _first_on(folder) as is_first:
        running = None if is_first or not address.exists() else address.read_text("utf8")
        if running and (port is None or running.endswith(f":{port}")):
            log.info("The app is already running at %s", running)
            if opens_browser:
                webbrowser.open(running)
            return
        if is_first:
            address.unlink(missing_ok=True)
        server = Server(folder, port, setup, jobs)
        if is_first:
            address.write_text(server.url, "utf8")
        log.info("The app is at %s and keeps its work in %s. Ctrl+C stops it.", server.url, folder)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            server.run()
