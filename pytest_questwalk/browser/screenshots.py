"""Each quest's pictures: its page at two sizes, its terminal, and the web pages that it built."""

from collections.abc import AsyncIterator, Callable, Sequence
from math import inf
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
lazy from playwright.async_api import Error, ViewportSize

from pytest_questwalk.browser.camera import Camera
from pytest_questwalk.browser.chromium import Chromium, first_line, picture, several_at_once
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.files import read_json, to_json, write_atomic
from pytest_questwalk.outputs import check_output, hide_from_git, starts_as, write_output
from pytest_questwalk.report.site import Picture, latest_walks, page_count
from pytest_questwalk.report.templating import render
from pytest_questwalk.report.transcript import transcript
from pytest_questwalk.report.wording import KEYED_FILES, file_key, title_of

SCREENSHOTS = "screenshots"
MANIFEST = f"{SCREENSHOTS}/manifest.json"
OUR_MANIFEST = rb'\{\s*"base_url": [^\n]*\s*"captured"'
PICTURES = f"*/{KEYED_FILES}-*.png"
JOBS = 3
# Time and bytes go with the pixels, and a long page has ten screens or more, which its view in the report shows anyway.
MOST_WHOLE_PAGES = 30
TERMINAL: ViewportSize = {"width": 900, "height": 100}
VIEWPORTS: dict[str, ViewportSize] = {
    "desktop": {"width": 1440, "height": 900},
    "mobile": {"width": 390, "height": 844},
}


class Shot(NamedTuple):
    kind: str
    file: str
    """Relative to the screenshots folder."""
    label: str
    png: bytes
    problem: str = ""


class Taken(Struct):
    kind: str
    file: str
    label: str


class Captured(Struct):
    page: str
    title: str
    permalink: str | None
    shots: list[Taken] = []


class Failure(Struct):
    page: str
    error: str


class Album(Struct):
    """`screenshots/manifest.json`."""

    base_url: str | None
    captured: list[Captured] = []
    failures: list[Failure] = []

    @property
    def files(self) -> set[str]:
        return {shot.file for captured in self.captured for shot in captured.shots}

    def pictures(self) -> dict[str, list[Picture]]:
        return {
            captured.page: [Picture(f"{SCREENSHOTS}/{shot.file}", shot.label) for shot in captured.shots]
            for captured in self.captured
        }


async def shots_of(camera: Camera, quest: Quest, *, whole: bool = True) -> AsyncIterator[Shot]:
    """Without `whole`, our own rendering of the page gives only its first screen."""
    key = file_key(quest.page)
    async with camera.showing(render("session.html", quest=quest, entries=transcript(quest)), TERMINAL) as page:
        yield Shot("session-terminal", f"session/{key}-terminal.png", "The terminal", await picture(page))
    async with camera.tutorial(quest, VIEWPORTS["desktop"]) as shown:
        for name, size in VIEWPORTS.items():
            await shown.page.set_viewport_size(size)
            what = "The site" if shown.is_live else "The page" if whole else "The top of the page"
            png = await picture(shown.page, bottom=inf if whole or shown.is_live else size["height"])
            yield Shot(f"page-{name}", f"pages/{key}-{name}.png", f"{what} at {name} size", png, shown.problem)
    for number, artifact in enumerate(quest.artifacts, 1):
        label = f"What line {artifact.line} built: {artifact.address}"
        yield Shot("built", f"built/{key}-{number}.png", label, await camera.artifact_picture(artifact))


def take_screenshots(
    runs: Sequence[SealedRun], reports: Path, base_url: str | None, on_quest: Callable[[int], None] = lambda _: None
) -> Album:
    """A picture that cannot be taken is listed, and stops no other. `on_quest` gets the number done so far."""
    folder, manifest, album = reports / SCREENSHOTS, reports / MANIFEST, Album(base_url)
    whole = page_count(runs) <= MOST_WHOLE_PAGES
    check_output(manifest, OUR_MANIFEST)
    earlier = read_json(manifest, Album).files if starts_as(manifest, OUR_MANIFEST) else set()

    async def photograph(quest: Quest) -> None:
        captured, problems = Captured(quest.page, title_of(quest), quest.permalink), set()
        try:
            async for shot in shots_of(camera, quest, whole=whole):
                write_atomic(folder / shot.file, shot.png)
                captured.shots.append(Taken(shot.kind, shot.file, shot.label))
                problems.add(shot.problem)
        except Error as error:
            problems.add(first_line(error))
        album.failures += [Failure(quest.page, problem) for problem in sorted(problems) if problem]
        album.captured.append(captured)
        on_quest(len(album.captured))

    with Chromium() as chromium:
        camera = Camera(chromium, base_url)
        chromium.run(several_at_once(JOBS, photograph, latest_walks(runs)))
    album.captured.sort(key=lambda captured: captured.page)
    for outdated in {folder / file for file in earlier - album.files} & set(folder.glob(PICTURES)):
        outdated.unlink(missing_ok=True)
    write_output(manifest, to_json(album), OUR_MANIFEST)
    hide_from_git(reports, MANIFEST, f"{SCREENSHOTS}/{PICTURES}")
    return album
