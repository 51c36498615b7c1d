"""One route at one viewport: load it, listen to it, and inspect it. Nothing is clicked or submitted."""

import asyncio
import re
from dataclasses import dataclass, field
from functools import cache
from importlib import resources

lazy from playwright.async_api import BrowserContext, ConsoleMessage, Error, Page, Response

from pytest_questwalk.browser.canary.config import Viewport
from pytest_questwalk.browser.canary.findings import Finding, Kind, http_severity, short_address
from pytest_questwalk.browser.chromium import INSTALL_EXTRA, first_line, load
from pytest_questwalk.errors import QuestwalkError

OVERFLOW_TOLERANCE = 4
MAX_IMAGES = 10
MAX_CONSOLE_ERRORS = 50
INSPECTION_SECONDS = 60

MEASURE = """() => ({
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    images: [...document.querySelectorAll('img:not([alt])')].map(image => image.src),
    links: [...document.querySelectorAll('a[href]')].map(link => link.href).filter(href => typeof href == 'string'),
})"""
RUN_AXE = """async () => {
    const found = await axe.run({runOnly: ['wcag2a', 'wcag2aa'], resultTypes: ['violations'], iframes: false});
    return found.violations.map(({id, impact, help, helpUrl, nodes}) => [id, impact, help, helpUrl, nodes.length]);
}"""


@cache
def axe_script() -> str:
    try:
        return resources.files("axe_playwright_python").joinpath("axe.min.js").read_text(encoding="utf-8")
    except ModuleNotFoundError as error:
        raise QuestwalkError(f"axe-core is not installed: {INSTALL_EXTRA}") from error


@dataclass
class Visit:
    base_url: str
    route: str
    viewport: Viewport
    with_axe: bool
    findings: list[Finding] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    load_failure: str = ""
    inspection_failure: str = ""

    async def make(self, context: BrowserContext) -> None:
        page = await context.new_page()
        page.on("response", self._on_response)
        page.on("console", self._on_console)
        page.on("pageerror", self._on_uncaught)
        try:
            if failure := await load(page, self.base_url + self.route):
                self.load_failure, self.findings = f"{self.route} {failure.words}", []
                self._add("page-status" if failure.status else "navigation-error", "high", self.load_failure)
            else:
                await asyncio.wait_for(self._inspect(page), INSPECTION_SECONDS)
        except (Error, TimeoutError) as error:
            self.inspection_failure = f"{self.route} at {self.viewport.name}: {first_line(error)}"
        finally:
            await page.close()

    async def _inspect(self, page: Page) -> None:
        measured = await page.evaluate(MEASURE)
        self.links = measured["links"]
        if measured["overflow"] > OVERFLOW_TOLERANCE:
            detail = f"horizontal overflow {measured['overflow']}px at viewport {self.viewport.width}px"
            self._add("horizontal-overflow", "high" if self.viewport.is_mobile else "low", detail)
        for image in list(dict.fromkeys(measured["images"]))[:MAX_IMAGES]:
            self._add("img-missing-alt", "low", f"<img> missing alt: {short_address(image, self.base_url)}")
        if self.with_axe:
            await page.evaluate(axe_script() + ";undefined")
            for rule, impact, summary, help_url, nodes in await page.evaluate(RUN_AXE):
                self._add(
                    "a11y", impact or "minor", f"{rule}: {summary} ({nodes} node(s))", rule=rule, help_url=help_url
                )

    def _on_response(self, response: Response) -> None:
        if response.status >= 400 and not self.load_failure:
            detail = f"{response.status} {short_address(response.url, self.base_url)}"
            self._add("http-error", http_severity(response.status), detail)

    def _on_console(self, message: ConsoleMessage) -> None:
        source = short_address(message.location["url"], self.base_url)
        if message.type != "error" or message.text.startswith("Failed to load resource: the server responded"):
            return  # the latter is an http-error already
        unnamed = message.text.startswith("Failed to load resource")
        self._add_console_error(f"{message.text} {source}" if unnamed else message.text, source)

    def _on_uncaught(self, error: Error) -> None:
        frame = re.search(r"(https?://\S{1,500}?):\d+:\d+", error.stack or "")
        self._add_console_error(error.message, short_address(frame[1], self.base_url) if frame else "")

    def _add_console_error(self, text: str, source: str) -> None:
        if not self.load_failure and sum(found.kind == "console-error" for found in self.findings) < MAX_CONSOLE_ERRORS:
            self._add("console-error", "medium", text[:300], source=source)

    def _add(self, kind: Kind, severity: str, detail: str, **more: str) -> None:
        detail = detail.encode(errors="replace").decode()  # a script's strings may hold half a character
        if all((kind, detail) != (found.kind, found.detail) for found in self.findings):
            self.findings.append(
                Finding(
                    route=self.route, viewport=self.viewport.name, kind=kind, severity=severity, detail=detail, **more
                )
            )
