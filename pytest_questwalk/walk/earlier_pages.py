"""The pages that come before one in its site's order, as far as it may build on them."""

from collections.abc import Iterator
from pathlib import Path

from pytest_questwalk import site
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.files import page_name
from pytest_questwalk.languages.base import Thing, ThingKind
from pytest_questwalk.page.names import basename
from pytest_questwalk.verdict.names import MANIFESTS
from pytest_questwalk.verdict.policy import Ruling
from pytest_questwalk.verdict.survey import Survey

MAX_PAGES = 12
READMES = ("README.md", "Readme.md", "readme.md", "README.rst")
WANTS: dict[str, ThingKind] = {
    **dict.fromkeys(("forgotten", "readers-file", "module-absent"), "file"),
    **dict.fromkeys(("fragment", "unbound-name"), "name"),
}
"""The kind of thing that each rule reports as missing."""


class EarlierPages:
    """Plans each page at most once in a run."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._surveys: dict[Path, Survey | None] = {}
        self.refused_downloads: dict[tuple[str, int, str], Ruling] = {}
        """By page, line and text. Playing such a command again for a later page would only take time."""

    def first(self, path: Path) -> Iterator[Survey]:
        """Those that set the scene for the whole site, and then the project's README."""
        readmes = (self._root / name for name in READMES)
        pages = [*site.pages_before(path)[:MAX_PAGES], *(each for each in readmes if each.is_file())]
        return filter(None, (self._survey(page) for page in pages if page.resolve() != path.resolve()))

    def to_play_before(self, quest: Quest, path: Path) -> list[Path]:
        """A page that fails alone, for want of what the pages before it make, is not broken."""
        missed = (step for step in quest.steps if step.decided_by in WANTS)
        wanted = {Thing(WANTS[step.decided_by], basename(step.needs)) for step in missed}
        # A file that only a tool asks for, such as its list of tasks, is each page's own affair.
        code = own.code if wanted and (own := self._survey(path)) else ""
        wanted = {thing for thing in wanted if thing.name.partition(".")[0] in code or thing.name in MANIFESTS}
        wanted |= {Thing("file", f"{thing.name}.py") for thing in wanted if thing.kind == "file"}
        lacks_a_repository = any(step.decided_by == "no-repository" for step in quest.steps)
        before = site.pages_before(path)[-MAX_PAGES:] if wanted or lacks_a_repository else []
        for index, page in enumerate(before):
            survey = self._survey(page)
            if survey and (wanted & _made_for_later(survey) or (lacks_a_repository and "git init" in survey.code)):
                return before[index:]
        return []

    def _survey(self, path: Path) -> Survey | None:
        if path not in self._surveys:
            try:
                self._surveys[path] = Survey(page_name(path, self._root), site.load_plan(path, self._root))
            except QuestwalkError:
                self._surveys[path] = None  # its own walk reports that
        return self._surveys[path]


def _made_for_later(survey: Survey) -> set[Thing]:
    """A name goes on from page to page only in a lesson; a manual's pages each mean their own."""
    saved = {Thing("file", basename(step.path)) for step in survey.plan.steps if step.action == "save" and step.path}
    return saved | {thing for thing in survey.bound if thing.kind == "file" or survey.plan.genre == "lesson"}
