"""Checks the site's links to itself. Other sites are never asked."""

import asyncio
from collections.abc import Iterable
from urllib.parse import urlsplit

import httpx2

from pytest_questwalk.browser.canary.findings import LINKED, Finding, http_severity, is_on_site
from pytest_questwalk.browser.canary.inspection import Visit
from pytest_questwalk.browser.chromium import first_line, several_at_once

MAX_LINKS = 150
MAX_REDIRECTS = 5
LINK_SECONDS = 15


def links_to_check(visits: Iterable[Visit], base_url: str) -> dict[str, tuple[str, str]]:
    """Each distinct path, with its first address and the route that holds it. Visited routes are left out."""
    links: dict[str, tuple[str, str]] = {}
    visited = set()
    for visit in visits:
        visited.add(urlsplit(base_url + visit.route).path)
        for link in visit.links:
            if is_on_site(link, base_url):
                links.setdefault(urlsplit(link).path, (link, visit.route))
    return {path: link for path, link in links.items() if path not in visited}


async def broken_links(links: dict[str, tuple[str, str]], jobs: int) -> list[Finding]:
    async def check(path: str) -> Finding | None:
        address, route = links[path]
        try:
            status = await asyncio.wait_for(_final_status(client, address), LINK_SECONDS)
        except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
            severity, detail = "medium", f"link error {path}: {first_line(error)[:200]}"
        else:
            if status < 400:
                return None
            severity, detail = http_severity(status), f"{status} {path}"
        return Finding(route=LINKED, viewport="all", kind="http-error", severity=severity, detail=detail, source=route)

    async with httpx2.AsyncClient(timeout=None) as client:
        return [found for found in await several_at_once(jobs, check, list(links)[:MAX_LINKS]) if found]


async def _final_status(client: httpx2.AsyncClient, address: str) -> int:
    """Reads no body, and takes a redirect that leaves the site as good."""
    for _ in range(MAX_REDIRECTS + 1):
        async with client.stream("GET", address) as response:
            if not response.next_request or not is_on_site(str(response.next_request.url), address):
                return response.status_code
            address = str(response.next_request.url)
    raise httpx2.TooManyRedirects(f"more than {MAX_REDIRECTS} redirects")
