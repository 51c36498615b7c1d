"""One headless Chromium for a whole run. It reaches no network, except through a context opened `online`."""

import asyncio
import base64
import contextlib
import os
import re
import shutil
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.request import getproxies
from weakref import WeakKeyDictionary

lazy from playwright.async_api import BrowserContext, CDPSession, Error, Page, ProxySettings, Response, async_playwright

from pytest_questwalk.errors import QuestwalkError

EXECUTABLE_VARIABLE = "PLAYWRIGHT_CHROMIUM_EXECUTABLE"
PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
INSTALL_EXTRA = 'run `pip install ".[browser]"` in the checkout of pytest-questwalk'
LOAD_SECONDS = 30
IDLE_SECONDS = 10
MAX_PICTURE_HEIGHT = 50_000

# Chromium calls its maker even with background networking off. A proxy that never resolves stops that too.
NOWHERE = "offline.invalid"
FLAGS = (
    f"--host-resolver-rules=MAP {NOWHERE} ~NOTFOUND",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)

_sessions: WeakKeyDictionary[Page, CDPSession] = WeakKeyDictionary()


class NoBrowserError(QuestwalkError):
    """Chromium, or the library that drives it, is missing or does not start."""


class Chromium:
    """A context manager. `run` plays a coroutine that uses the browser, so callers need no event loop."""

    def __enter__(self) -> Self:
        if not find_spec("playwright"):
            raise NoBrowserError(f"Playwright is not installed: {INSTALL_EXTRA}")
        with contextlib.ExitStack() as stack:
            self._runner = stack.enter_context(asyncio.Runner(loop_factory=asyncio.new_event_loop))
            self.run(self._start(stack))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def run[T](self, work: Coroutine[Any, Any, T]) -> T:
        try:
            return self._runner.run(work)
        except Error as error:
            raise QuestwalkError(f"the browser failed: {first_line(error)}") from error

    async def context(self, width: int, height: int, *, online: bool = False, scripts: bool = True) -> BrowserContext:
        return await self._browser.new_context(
            viewport={"width": width, "height": height},
            proxy=_users_proxy() if online else None,
            java_script_enabled=scripts,
            accept_downloads=False,
            service_workers="block",
            reduced_motion="reduce",
        )

    async def _start(self, stack: contextlib.ExitStack) -> None:
        playwright = await async_playwright().start()
        stack.callback(lambda: self.run(playwright.stop()))  # this also ends the browser
        program = _find_program(playwright.chromium.executable_path)
        try:
            self._browser = await playwright.chromium.launch(
                executable_path=program, args=FLAGS, proxy={"server": f"http://{NOWHERE}"}
            )
        except Error as error:
            raise NoBrowserError(f"Chromium does not start: {first_line(error)}", program) from error


class LoadFailure(NamedTuple):
    status: int | None
    """None if no error status came."""
    words: str
    """To follow the address."""


async def load(page: Page, url: str) -> LoadFailure | None:
    """Open an address and wait for the network to go quiet. A page that polls for ever has still loaded."""
    status, failure = 0, None

    def note_status(response: Response) -> None:
        nonlocal status
        if response.request.is_navigation_request() and response.frame.parent_frame is None:
            status = response.status

    page.on("response", note_status)
    try:
        await page.goto(url, timeout=LOAD_SECONDS * 1000)
    except Error as error:
        failure = LoadFailure(None, "did not load: " + re.sub(r"^Page\.goto: | at \S+$", "", first_line(error))[:200])
    if status >= 400:  # with an empty body, Chromium takes this for a failed load; the status says more
        return LoadFailure(status, f"returned HTTP {status}")
    if not failure:
        with contextlib.suppress(Error):
            await page.wait_for_load_state("networkidle", timeout=IDLE_SECONDS * 1000)
    return failure


async def picture(page: Page, top: float = 0, bottom: float = float("inf")) -> bytes:
    """A PNG of the page from `top` to `bottom`. Playwright's own screenshot cannot ask for the quick encoder."""
    if page not in _sessions:  # kept, since detaching takes the window's size away from its next user
        _sessions[page] = await page.context.new_cdp_session(page)
    session = _sessions[page]
    # The size that Playwright set holds only in its own session.
    size = {**(page.viewport_size or {}), "deviceScaleFactor": 1, "mobile": False}
    await session.send("Emulation.setDeviceMetricsOverride", size)
    metrics = await session.send("Page.getLayoutMetrics")
    height = min(metrics["cssContentSize"]["height"], bottom, top + MAX_PICTURE_HEIGHT) - top
    clip = {"x": 0, "y": top, "width": metrics["cssLayoutViewport"]["clientWidth"], "height": height, "scale": 1}
    is_tall = top + height > metrics["cssLayoutViewport"]["clientHeight"]
    shot = await session.send(
        "Page.captureScreenshot", {"clip": clip, "captureBeyondViewport": is_tall, "optimizeForSpeed": is_tall}
    )
    return base64.b64decode(shot["data"])


async def several_at_once[T, R](limit: int, work: Callable[[T], Awaitable[R]], items: Iterable[T]) -> list[R]:
    """The results in the order of the items, which are taken only as they are needed."""
    waiting, results = enumerate(items), {}

    async def take_turns() -> None:
        for place, item in waiting:
            results[place] = await work(item)

    await asyncio.gather(*(take_turns() for _ in range(limit)))
    return [results[place] for place in sorted(results)]


def first_line(error: BaseException) -> str:
    """Playwright's messages go on with a call log."""
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _find_program(playwrights_own: str) -> str:
    if named := os.environ.get(EXECUTABLE_VARIABLE):
        candidates, lack = [shutil.which(named)], f"{EXECUTABLE_VARIABLE} names {named!r}, which is not a program"
    else:
        candidates, lack = [*map(shutil.which, PROGRAMS), playwrights_own], "Chromium is not installed"
    for program in candidates:
        if program and Path(program).exists():
            return program
    raise NoBrowserError(f"{lack}: install it with `apt install chromium` or `playwright install chromium`")


def _users_proxy() -> ProxySettings:
    proxies = getproxies()
    if server := proxies.get("https") or proxies.get("http"):
        return {"server": server, "bypass": f"localhost,127.0.0.1,[::1],{proxies.get('no', '')}".rstrip(",")}
    return {"server": f"http://{NOWHERE}", "bypass": "*"}
