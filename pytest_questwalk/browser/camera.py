"""Opens what there is to photograph. Only the published site gets the network, or may run scripts."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

lazy from playwright.async_api import Page, Route, ViewportSize

from pytest_questwalk.browser.chromium import Chromium, load, picture
from pytest_questwalk.browser.settings import page_address
from pytest_questwalk.evidence.records import Artifact, Quest
from pytest_questwalk.report.templating import render

ARTIFACT_HOST = "quest.invalid"
ARTIFACT_SIZE: ViewportSize = {"width": 1280, "height": 800}


class Shown(NamedTuple):
    page: Page
    is_live: bool
    problem: str = ""
    """Why the site's own page is not the one shown."""


class Camera:
    def __init__(self, chromium: Chromium, base_url: str | None) -> None:
        self.chromium, self.base_url = chromium, base_url
        self._idle: list[Page] = []

    @asynccontextmanager
    async def showing(self, html: str, size: ViewportSize) -> AsyncIterator[Page]:
        """A window is used again, as opening one costs more than most pictures. One that failed is not."""
        page = self._idle.pop() if self._idle else await (await self.chromium.context(**size, scripts=False)).new_page()
        await page.set_viewport_size(size)
        await page.set_content(html)
        yield page
        self._idle.append(page)

    @asynccontextmanager
    async def tutorial(
        self, quest: Quest, size: ViewportSize, *, live: bool = True, zoom: float = 1
    ) -> AsyncIterator[Shown]:
        """The quest on the site, where it has an address that loads; else our rendering of the text that was walked."""
        problem = ""
        if live and (address := page_address(self.base_url, quest)):
            async with self._window(size, on_site=True) as page:
                if not (failure := await load(page, address)):
                    yield Shown(page, is_live=True)
                    return
            problem = f"{address} {failure.words}"
        async with self.showing(render("reader.html", quest=quest, zoom=zoom), size) as page:
            yield Shown(page, is_live=False, problem=problem)

    async def artifact_picture(self, artifact: Artifact) -> bytes:
        """It is served from the evidence. Its scripts are the page's text, so they do not run on this machine."""
        first = next(iter(artifact.files))

        async def answer(route: Route) -> None:
            address = urlsplit(route.request.url)
            path = unquote(address.path)
            body = artifact.files.get(path) if address.hostname == ARTIFACT_HOST else None
            if body is None:
                await route.fulfill(status=204)
            elif path == first:
                kind = "html" if body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") else "plain"
                await route.fulfill(body=body, content_type=f"text/{kind}; charset=utf-8")
            else:
                await route.fulfill(body=body, content_type=mimetypes.guess_type(path)[0])

        async with self._window(ARTIFACT_SIZE) as page:
            await page.route("**/*", answer)
            await page.goto(f"http://{ARTIFACT_HOST}{quote(first)}")
            return await picture(page, bottom=ARTIFACT_SIZE["height"])

    @asynccontextmanager
    async def _window(self, size: ViewportSize, *, on_site: bool = False) -> AsyncIterator[Page]:
        """A context each: of several tabs in one, those behind come out as their first screen, repeated."""
        async with await self.chromium.context(**size, online=on_site, scripts=on_site) as context:
            yield await context.new_page()
