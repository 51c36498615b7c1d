"""What a change does to the quests. A fault that was there before it is shown, and fails nothing."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pytest_questwalk.curriculum import network
from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.curriculum.scoring import score_pages
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.files import page_name
from pytest_questwalk.fleet.github.models import Pull
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.merge_policies import FIX_BRANCHES
from pytest_questwalk.repair.objections import objections
from pytest_questwalk.report.wording import line_of
from pytest_questwalk.runner.runner import Runner
from pytest_questwalk.runner.setup import Setup

LOWEST_SCORE = 70


class Finding(NamedTuple):
    kind: Literal["fails", "was so before", "advice"]
    message: str
    page: str | None = None
    line: int | None = None

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.page or "the network", self.line) if part)


def network_findings(before: Curriculum, after: Curriculum) -> Iterator[Finding]:
    problems, old_causes = after.problems(), {problem.cause for problem in before.problems()}
    for problem in problems:
        page = page_name(after.root / (problem.path or ""), after.root)
        yield Finding("was so before" if problem.cause in old_causes else "fails", problem.cause, page, problem.line)
    if not problems and after.exists and network.drift(after):
        yield Finding("fails", "the quest data is out of date: run `questwalk network`, and commit the result")
    known = set(network.warnings(before))
    yield from (Finding("fails", warning) for warning in network.warnings(after) if warning not in known)


def score_findings(before: Curriculum, after: Curriculum, pages: list[str]) -> Iterator[Finding]:
    new = score_pages(after, threshold=LOWEST_SCORE).scored
    old = score_pages(before, threshold=LOWEST_SCORE).scored if before.pages else {}
    for page in (page for page in pages if page in new and not new[page].passed):
        no_worse = page in old and not old[page].passed and new[page].holds(old[page])
        for found in (found for found in new[page].findings if found.severity == "error"):
            yield Finding("was so before" if no_worse else "fails", found.message, page, found.line)


def walk_findings(job: Job, quests: list[Quest], old_root: Path, pull: Pull) -> Iterator[Finding]:
    """A repair goes through the fix gate once more, since its branch may have been pushed to.

    A dead step may go only from one that a person has to merge.
    """
    is_repair = pull.head.ref.startswith(FIX_BRANCHES)
    compared = [old_root / quest.page for quest in quests if is_repair or quest.verdict == "fail"]
    with Runner(Setup(old_root, job.settings), [path for path in compared if path.exists()]) as runner:
        earlier = {quest.page: quest for quest in runner.quests()}
    for quest in quests:
        yield from _failures(quest, earlier.get(quest.page))
        if is_repair and (old := earlier.get(quest.page)):
            refusals = objections(job.base.root, old, quest, allow_dead_steps=pull.needs_human)
            yield from (Finding("fails", why, quest.page) for why in refusals)
        for advice in quest.agent.recommendations if quest.agent else ():
            yield Finding("advice", f"{advice.area}: {advice.suggestion}", quest.page, advice.line)


def _failures(quest: Quest, earlier: Quest | None) -> Iterator[Finding]:
    """A step that an earlier failure kept from running is no worse for running and failing now."""
    if quest.verdict == "error":
        yield Finding("fails", quest.error, quest.page)
    steps = earlier.steps if earlier else ()
    known = Counter(step.fingerprint for step in steps if step.status == "failed" or step.cause == "earlier")
    for step in quest.steps_that("failed"):
        known[step.fingerprint] -= 1
        yield Finding(
            "was so before" if known[step.fingerprint] >= 0 else "fails", step.reason, quest.page, line_of(step)
        )
