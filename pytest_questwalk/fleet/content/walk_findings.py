"""What the walks have found in a page, as problems of the content index."""

from pathlib import Path

from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.evidence.store import open_run
from pytest_questwalk.files import text_hash
from pytest_questwalk.fleet.content.page_checks import Problem
from pytest_questwalk.ledger.store import load

WALK_FAILED = "walk_failed"


def failures(quest: Quest) -> list[str]:
    return [f"line {step.line or step.lines[0]}: {step.reason}" for step in quest.steps_that("failed")]


class WalkFindings:
    """From the ledger, and from the newest sealed run in `reports`, which has the last word."""

    def __init__(self, root: Path, reports: Path | None) -> None:
        self._failures: dict[tuple[str, str], list[str]] = {
            (page, walk.sha256): [f"line {line}: {reason}" for line, reason in walk.failures()]
            for page, walks in load(root).pages.items()
            for walk in reversed(walks)
        }
        for quest in open_run(reports).quests() if reports else ():
            self._failures[quest.page, quest.sha256] = failures(quest)

    def problems(self, page: str, text: str) -> list[Problem]:
        """One for each failed step. A walk of another version of the page counts for nothing."""
        found = self._failures.get((page, text_hash(text)), [])
        return [Problem(WALK_FAILED, "error", "body", failure, "Repair the step") for failure in found]
