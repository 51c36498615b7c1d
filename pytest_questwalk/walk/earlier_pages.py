"""A page that fails alone, for want of what the pages before it make, is not broken."""

from pathlib import Path

from pytest_questwalk import site
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.languages.base import Thing, ThingKind
from pytest_questwalk.page.names import basename
from pytest_questwalk.verdict.survey import Survey

MAX_PAGES = 12
WANTS: dict[str, ThingKind] = {
    **dict.fromkeys(("forgotten", "readers-file", "module-absent"), "file"),
    **dict.fromkeys(("fragment", "unbound-name"), "name"),
}
"""The kind of thing that each rule reports as missing."""


def pages_to_play_first(quest: Quest, path: Path, root: Path) -> list[Path]:
    """From the first page that makes something which this one missed, up to this one, in the site's order."""
    wanted = {Thing(WANTS[step.decided_by], basename(step.needs)) for step in quest.steps if step.decided_by in WANTS}
    wanted |= {Thing("file", f"{thing.name}.py") for thing in wanted if thing.kind == "file"}
    lacks_a_repository = any(step.decided_by == "no-repository" for step in quest.steps)
    if not wanted and not lacks_a_repository:
        return []
    before = site.pages_before(path)[-MAX_PAGES:]
    for index, page in enumerate(before):
        try:
            survey = Survey("", site.load_plan(page, root))
        except QuestwalkError:
            continue
        saved = {
            Thing("file", basename(step.path)) for step in survey.plan.steps if step.action == "save" and step.path
        }
        # A name goes on from page to page only in a lesson; a manual's pages each mean their own.
        made = {thing for thing in survey.bound if thing.kind == "file" or survey.plan.genre == "lesson"} | saved
        if wanted & made or (lacks_a_repository and "git init" in survey.code):
            return before[index:]
    return []
