"""The app on a port of this machine, and a client for it."""

import contextlib
import http.client
import json
import threading
import time
from typing import NamedTuple
from urllib.parse import quote

from bs4 import BeautifulSoup

from spacy_coherence.batch.running import scoring_setup
from spacy_coherence.web.server import Server

BUS = "The bus was late today. It had a flat tyre near the bridge. We walked to school."
LOOP = "The dog barked at the gate all night. " * 2 + "Nobody in our street could sleep."
MENDED = "The dog barked at the gate all night. Nobody in our street could sleep."


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    data: bytes

    @property
    def json(self):
        return json.loads(self.data)

    def texts(self, selector):
        found = BeautifulSoup(self.data, "html.parser").select(selector)
        return [element.text.strip() for element in found]


class Client:
    def __init__(self, url):
        self.url = url

    def __call__(self, method, path, body=None, headers=None):
        headers = dict(headers or {})
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        with contextlib.closing(http.client.HTTPConnection(self.url[7:], timeout=120)) as server:
            server.request(method, path, body, headers)
            response = server.getresponse()
            return Answer(response.status, response.headers, response.read())

    def upload(self, group, name, contents):
        data = contents.encode() if isinstance(contents, str) else contents
        return self("POST", f"{group}/files?name={quote(name)}", data).json

    def new_class(self, files=None):
        group = self("POST", "/classes", {"name": "Year 9"}).json["go"]
        for name, contents in (files or {}).items():
            self.upload(group, name, contents)
        return group

    def scored(self, group):
        """The class's page, once nothing waits."""
        deadline = time.monotonic() + 120
        while self("GET", f"{group}/progress").json["waiting"]:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return self("GET", group)

    def drafts(self, group):
        """The address of each essay's latest draft."""
        page = BeautifulSoup(self.scored(group).data, "html.parser")
        return [link["href"] for link in page.select(".sortable tbody th > a:first-child")]


@contextlib.contextmanager
def serving(folder, jobs=1):
    server = Server(folder, 0, scoring_setup(), jobs)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield Client(server.url)
    finally:
        server.stop()
        thread.join()
