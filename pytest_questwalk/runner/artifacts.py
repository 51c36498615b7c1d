"""Keeps the web pages that a quest saves or serves, so that they can be photographed once its sandbox is gone."""

import contextlib
import re
from collections.abc import Callable
from functools import partial
from html import unescape
from urllib.parse import quote, unquote, urljoin, urlsplit

from msgspec.structs import replace

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Artifact, Quest, Step
lazy from pytest_questwalk.page.steps import PlannedStep
lazy from pytest_questwalk.walk.state import PageWalk

MAX_ARTIFACTS = 3
MAX_FILES = 12
MAX_FILE_BYTES = 512 << 10
WRITES_PAGE = re.compile(r"(?:>|\btee )\s*[\"']?([\w~./-]+\.html?)\b")
STARTS_SERVER = re.compile(r"(?<![&>])&\s*$|\b(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d", re.MULTILINE)
STOPS_SERVER = re.compile(r"\b(?:p?kill|killall)\b")
WHOLE_PAGE = re.compile(rb"<(?:!doctype html|html|body|h1)\b", re.IGNORECASE)
TEMPLATE = re.compile(rb"\{[{%]")
LOADS = re.compile(r"""<(?:link|img)\b[^<>]{0,500}?\b(?:href|src)=["']?([^"'\s>]+)|url\(["']?([^"')\s]{1,500})""")
FETCH = f"""
import sys, urllib.request as web
answer = web.build_opener(web.ProxyHandler({{}})).open(sys.argv[1], timeout=2)
sys.stdout.buffer.write(answer.read({MAX_FILE_BYTES + 1}))
"""


class Collector:
    """A companion of the walk. A server is asked only when the page is done with it, so no verdict can change."""

    def __init__(self, player: PageWalk) -> None:
        self._player = player
        self._saved: dict[str, int] = {}
        self._server_line = 0
        self._artifacts: dict[str, Artifact] = {}

    def after_step(self, planned: PlannedStep, step: Step) -> Step:
        if step.status == "passed":
            with contextlib.suppress(QuestwalkError):  # the walk itself reports a sandbox that has died
                self._notice(step)
        if self._server_line and self._is_about_to_be_stopped(planned):
            self._collect_served()
        return step

    def finish(self, quest: Quest) -> Quest:
        if self._server_line:
            self._collect_served()
        return replace(quest, artifacts=list(self._artifacts.values())) if self._artifacts else quest

    def _notice(self, step: Step) -> None:
        typed = "\n".join(command.text for command in step.commands)
        left_running = any(command.status == "passed" and command.exit_code is None for command in step.commands)
        if not self._server_line and (left_running or STARTS_SERVER.search(typed)):
            self._server_line = step.lines[0]
        pages = [step.path] if step.path and step.path.endswith((".html", ".htm")) else WRITES_PAGE.findall(typed)
        for page in pages:
            self._saved[self._player.machine.resolve(page)] = step.lines[0]
        if pages or ".css" in f"{step.path} {typed}":  # now, as a later step may clear the files away
            for path, line in list(self._saved.items())[:MAX_ARTIFACTS]:
                self._keep(line, path, path, self._read_file)

    def _is_about_to_be_stopped(self, planned: PlannedStep) -> bool:
        later = (step for step in self._player.plan.steps if step.action == "run" and step.lines > planned.lines)
        return any(STOPS_SERVER.search(step.text) for step in list(later)[:1])

    def _collect_served(self) -> None:
        line, self._server_line = self._server_line, 0
        with contextlib.suppress(QuestwalkError):
            for port in sorted(self._player.machine.ports())[:MAX_ARTIFACTS]:
                self._keep(line, f"http://localhost:{port}/", "/", partial(self._fetch, port))

    def _keep(self, line: int, address: str, path: str, read: Callable[[str], bytes | None]) -> None:
        room = address in self._artifacts or len(self._artifacts) < MAX_ARTIFACTS
        if room and (files := _with_what_it_loads(path, read)):
            self._artifacts[address] = Artifact(line=line, address=address, files=files)

    def _read_file(self, path: str) -> bytes | None:
        """A fragment or a template is no page to look at."""
        data = self._player.machine.read(path)
        return None if data and path in self._saved and (TEMPLATE.search(data) or not WHOLE_PAGE.search(data)) else data

    def _fetch(self, port: int, path: str) -> bytes | None:
        argv = ["python3", "-I", "-c", FETCH, f"http://localhost:{port}{quote(path)}"]
        status, data = self._player.machine.exec(argv, seconds=5)
        return None if status else data


def _with_what_it_loads(page: str, read: Callable[[str], bytes | None]) -> dict[str, bytes]:
    """The page comes first, then its own style sheets and pictures, each by its path."""
    files, wanted = {}, [page]
    for path in wanted:
        data = read(path)
        if not data or len(data) > MAX_FILE_BYTES:
            continue
        files[path] = data
        for groups in LOADS.findall(data.decode(errors="replace")) if path == page or path.endswith(".css") else ():
            reference = unescape("".join(groups))
            if not re.match(r"[a-z]+:|//", reference, re.IGNORECASE) and len(wanted) < MAX_FILES:
                target = unquote(urlsplit(urljoin(path, reference)).path)
                wanted += [target] * (target not in wanted)
    return files
