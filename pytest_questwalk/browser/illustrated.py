"""The HTML report with its screenshots."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from pytest_questwalk.browser.chromium import NoBrowserError
from pytest_questwalk.browser.screenshots import take_screenshots
from pytest_questwalk.browser.settings import load_browser_settings, site_address
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.markup import log_line
from pytest_questwalk.report.site import page_count, write_report


def write_illustrated_report(
    runs: Sequence[SealedRun],
    root: Path,
    folder: Path,
    say: Callable[[str], None],
    *,
    base_url: str | None = None,
    screenshots: bool = True,
) -> None:
    """The report is there to read while the pictures are taken, and stays if there is no browser to take them."""
    address, settings = site_address(base_url), load_browser_settings(root)
    say(f"report: {write_report(runs, root, folder)}")
    total = page_count(runs)
    if not (screenshots and settings.screenshots and total):
        return

    def show_progress(done: int) -> None:
        if sys.stderr.isatty():
            print(f"screenshots: {done} of {total} quests", end="\r" if done < total else "\n", file=sys.stderr)

    try:
        album = take_screenshots(runs, folder, address, show_progress)
    except NoBrowserError as error:
        say(f"no screenshots: {error}")
        return
    for failure in album.failures:
        say(log_line(f"{failure.page}: could not photograph: {failure.error}"))
    write_report(runs, root, folder, album.pictures())
