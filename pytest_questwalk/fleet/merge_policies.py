"""Which pull requests may merge with no person, and what each kind may change."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pytest_questwalk.curriculum.layout import load_layout
from pytest_questwalk.fleet.github.models import Pull
from pytest_questwalk.fleet.quests import generated_paths, quest_scope
from pytest_questwalk.fleet.scope import Scope
from pytest_questwalk.fleet.settings import FleetSettings
from pytest_questwalk.ledger.store import DASHBOARD, LEDGER
from pytest_questwalk.settings import load_table

REPORT_LABELS = ("automated", "quest-walkthrough")
REPORT_BRANCHES, FIX_BRANCHES = "automated/quest-walk-", "quest/fix-"
FOR_A_PERSON = frozenset({"auto:agents", "auto:plan", "auto:quest", "quest-video"})


@dataclass(frozen=True)
class MergePolicy:
    name: str
    switch: str
    labels: tuple[str, ...]
    branches: tuple[str, ...]
    """How the branches of its lanes begin."""
    scope: Callable[[Path], Scope]
    """Given the base's tree."""

    def matches(self, pull: Pull) -> bool:
        return pull.label_names.issuperset(self.labels) and pull.label_names.isdisjoint(FOR_A_PERSON)


def report_scope(root: Path) -> Scope:
    """Not the rest of `.quests/`, which holds the loop's own limits."""
    pages = load_table(root, "fleet", FleetSettings).report_pages
    return Scope(allow=(LEDGER, DASHBOARD, f"{pages}/*.md"), content_only=False)


def _issue_scope(root: Path) -> Scope:
    layout = load_layout(root)
    return Scope(allow=("pages/", "assets/", f"{layout.pages}/", f"{layout.data}/", *generated_paths(root)))


def _mechanical_scope(root: Path) -> Scope:
    return Scope(allow=("**/*.md", "**/*.markdown", *generated_paths(root)))


POLICIES = (
    MergePolicy("quest-report", "QUEST_REPORT_AUTOMERGE_ENABLED", REPORT_LABELS, (REPORT_BRANCHES,), report_scope),
    MergePolicy("issue", "ISSUE_AUTOMERGE_ENABLED", ("auto:issue",), ("content/issue-", "fix/issue-"), _issue_scope),
    MergePolicy(
        "quest-fix", "CONTENT_AUTOMERGE_ENABLED", ("auto:content", "auto:quest-fix"), (FIX_BRANCHES,), quest_scope
    ),
    MergePolicy("content", "CONTENT_AUTOMERGE_ENABLED", ("auto:content",), ("content/curator-",), lambda _: Scope()),
    MergePolicy("mechanical", "CMS_MECHANICAL_AUTOMERGE", ("cms-mechanical",), ("cms/mechanical",), _mechanical_scope),
)
