"""Visits every route at every viewport, several at once, then checks the links."""

from pathlib import Path

import msgspec

from pytest_questwalk.browser.canary.config import CONFIG_FILE, CanaryConfig
from pytest_questwalk.browser.canary.findings import Crawl
from pytest_questwalk.browser.canary.inspection import Visit, axe_script
from pytest_questwalk.browser.canary.links import MAX_LINKS, broken_links, links_to_check
from pytest_questwalk.browser.chromium import Chromium, several_at_once
from pytest_questwalk.browser.settings import site_address
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.outputs import write_output

JOBS = 8
OUR_FINDINGS = rb'\s*(?:\Z|\{[^\n]*"route")'


def crawl(config: CanaryConfig, base_url: str | None = None, jobs: int = JOBS) -> Crawl:
    """`base_url` wins over BASE_URL, which wins over the configured address."""
    address = site_address(base_url, config.base_url)
    if not address:
        raise QuestwalkError(f"no site to crawl: give --base-url, or set base_url in {CONFIG_FILE}")
    routes = routes_of(config)
    axe_script()
    widest = max(config.viewports, key=lambda viewport: viewport.width)
    visits = [Visit(address, route, viewport, viewport is widest) for route in routes for viewport in config.viewports]
    with Chromium() as chromium:
        chromium.run(_make_visits(chromium, visits, jobs))
        links = links_to_check(visits, address)
        broken = chromium.run(broken_links(links, jobs))
    unchecked = [visit.inspection_failure for visit in visits if visit.inspection_failure]
    if all(visit.load_failure for visit in visits):
        unchecked.append(f"no route loads ({visits[0].load_failure})")
    return Crawl(
        base_url=address,
        routes=routes,
        findings=[finding for visit in visits for finding in visit.findings] + broken,
        unchecked=unchecked,
        links_over_limit=max(0, len(links) - MAX_LINKS),
    )


def routes_of(config: CanaryConfig) -> list[str]:
    for route in config.routes:
        if "://" in route.partition("?")[0]:
            raise QuestwalkError(f"the route {route!r} must be a path on the site, such as /docs/")
    return list(dict.fromkeys("/" + route.strip().lstrip("/") for route in config.routes))


def write_findings(result: Crawl, path: Path) -> None:
    write_output(path, msgspec.json.Encoder().encode_lines(result.findings), OUR_FINDINGS)


async def _make_visits(chromium: Chromium, visits: list[Visit], jobs: int) -> None:
    contexts = {
        viewport: await chromium.context(viewport.width, viewport.height, online=True)
        for viewport in {visit.viewport for visit in visits}
    }
    slowest_first = sorted(visits, key=lambda visit: not visit.with_axe)
    await several_at_once(jobs, lambda visit: visit.make(contexts[visit.viewport]), slowest_first)
