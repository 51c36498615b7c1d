"""Writes the HTML report: `index.html`, and a view of each quest in `walked/`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.outputs import check_output, hide_from_git, starts_as, write_output
from pytest_questwalk.report.masking import masked
from pytest_questwalk.report.overview import Overview
from pytest_questwalk.report.quest_map import quest_map
from pytest_questwalk.report.templating import render
from pytest_questwalk.report.trend import read_trend
from pytest_questwalk.report.wording import KEYED_FILES, file_key

VIEWS = "walked"
INDEX = "index.html"
OUR_PAGE = r"\s*<!doctype html>.*? · questwalk</title>".encode()


@dataclass(frozen=True)
class Picture:
    file: str
    """Relative to the report's folder."""
    label: str


def newest_first(runs: Sequence[SealedRun]) -> Iterator[tuple[SealedRun, Quest]]:
    """Every walk in the runs, masked."""
    for sealed in sorted(runs, key=lambda sealed: sealed.run.started, reverse=True):
        for quest in sealed.quests():
            yield sealed, masked(quest)


def latest_walks(runs: Sequence[SealedRun]) -> Iterator[Quest]:
    seen = set()
    for _, quest in newest_first(runs):
        if quest.page not in seen:
            seen.add(quest.page)
            yield quest


def page_count(runs: Sequence[SealedRun]) -> int:
    return len({entry.page for sealed in runs for entry in sealed.records})


def write_report(
    runs: Sequence[SealedRun], root: Path, folder: Path, pictures: dict[str, list[Picture]] | None = None
) -> Path:
    """`pictures` is by page. Returns the path of `index.html`."""
    index, overview, views = folder / INDEX, Overview([sealed.run for sealed in runs]), set()
    check_output(index, OUR_PAGE)
    for sealed, quest in newest_first(runs):
        if quest.page not in overview.rows:
            views.add(view := folder / VIEWS / f"{file_key(quest.page)}.html")
            shots = (pictures or {}).get(quest.page, [])
            write_output(view, render("quest.html", quest=quest, run=sealed.run, pictures=shots), OUR_PAGE)
        overview.add(quest)
    html = render("index.html", overview=overview, map=quest_map(overview, root), trend=read_trend(root))
    write_output(index, html, OUR_PAGE)
    hide_from_git(folder, INDEX, f"{VIEWS}/{KEYED_FILES}.html")
    for outdated in set(folder.glob(f"{VIEWS}/{KEYED_FILES}.html")) - views:
        if starts_as(outdated, OUR_PAGE):
            outdated.unlink(missing_ok=True)
    return index
