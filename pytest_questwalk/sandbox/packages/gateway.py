"""Answers one sandbox's package clients, and remembers what they were told."""

import io
import os
import re
import socket
from urllib.parse import unquote

import h11

from pytest_questwalk.sandbox.packages.cargo import CargoIndex
from pytest_questwalk.sandbox.packages.downloads import OutageError
from pytest_questwalk.sandbox.packages.index import Access, Index, ShutError
from pytest_questwalk.sandbox.packages.mirrors import AptIndex, GemIndex, GoIndex
from pytest_questwalk.sandbox.packages.npm import NpmIndex
from pytest_questwalk.sandbox.packages.python import PythonIndex
from pytest_questwalk.sandbox.protocol import SandboxError
from pytest_questwalk.sandbox.replies import answer, answer_with
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.sandbox.traffic import Traffic, among

INDEXES: dict[str, type[Index]] = {
    "python": PythonIndex,
    "npm": NpmIndex,
    "gem": GemIndex,
    "go": GoIndex,
    "cargo": CargoIndex,
}
ESCAPING = re.compile(r"(?:^|/)\.\.(?:/|$)|[\\?#\0]|%(?:2e|2f|5c)", re.IGNORECASE)


class Gateway:
    def __init__(self, access: Access, traffic: Traffic) -> None:
        self._traffic = traffic
        self._indexes = {name: kind(access) for name, kind in INDEXES.items()}
        self._apt = AptIndex(access)

    def serve(self, client: socket.socket, request: h11.Request) -> bool:
        """False if the request is not for an index, and so is left to the proxy."""
        target, headers = request.target.decode(), dict(request.headers)
        try:
            with among(self._traffic.downloads):
                if target.startswith("/"):
                    name, _, path = target[1:].partition("/")
                    index = self._indexes.get(name)
                elif b"APT" in headers.get(b"user-agent", b"") and self._apt.holds(target):
                    index, path = self._apt, target
                else:
                    return False
                self._download(client, request, index, path.partition("?")[0])
        except ShutError:
            self._traffic.latest.wanted_packages = True
            answer(client, 403, "the sandbox may not download packages; allow it with --walk-packages")
        except (OutageError, SandboxError) as error:
            self._traffic.latest.outage = str(error)
            answer(client, 502, str(error))
        return True

    def unknown_packages(self, output: str) -> list[str]:
        asked, text = [index for index in (*self._indexes.values(), self._apt) if index.was_asked], visible(output)
        return list(dict.fromkeys(name for index in asked for name in index.unknown(text)))

    def _download(self, client: socket.socket, request: h11.Request, index: Index | None, path: str) -> None:
        if request.method not in (b"GET", b"HEAD") or not index or path.startswith("-/"):
            self._traffic.latest.network_error = reason = "the package gateway serves downloads, and nothing else"
            answer(client, 405, reason)
            return
        accept = dict(request.headers).get(b"accept", b"").decode("latin-1")
        content = None if ESCAPING.search(unquote(path)) else index.get(path, accept)
        self._traffic.reached_an_index |= index.was_asked
        if content is None:
            answer(client, 404, "the index has no such thing")
            return
        with io.BytesIO(content) if isinstance(content, bytes) else content as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(0)
            answer_with(client, 200, index.content_type(path), size, file if request.method == b"GET" else None)
