"""What a migration would change. Planning writes nothing."""

import re
from collections.abc import Iterator
from pathlib import Path

from pytest_questwalk import frontmatter
from pytest_questwalk.control.audit.sources import MATRIX, REGISTRY, ROLES, SKILLS, WORKFLOWS
from pytest_questwalk.control.audit.wiring import EDITING_TOOLS
from pytest_questwalk.control.audit.workflow import split_tools
from pytest_questwalk.files import read_text
from pytest_questwalk.fleet.lane import all_lanes
from pytest_questwalk.fleet.migration import rows, site_settings
from pytest_questwalk.fleet.migration.changes import Change
from pytest_questwalk.fleet.migration.leftovers import other_workflows, why_retire
from pytest_questwalk.fleet.scaffold import fleet_files
from pytest_questwalk.fleet.workflows import runs_lane

GH_COMMAND = re.compile(r"\bgh (?:api|issue|label|pr|repo|run|search|workflow)\b")


def plan_migration(root: Path, source: str) -> list[Change]:
    ours = fleet_files(root, source)
    theirs = {name: read_text(root / name) for name in ours if (root / name).exists()}
    added = [Change("add", name, "", text) for name, text in ours.items() if name not in theirs]
    differing = {name: text for name, text in theirs.items() if text != ours[name]}
    roles = [
        Change("replace", name, why, ours[name])
        for name, text in differing.items()
        if name.startswith(ROLES) and (why := _why_stale(name, text, ours[name]))
    ]
    renewed = {change.path for change in (*added, *roles)}
    changes = [*added, *roles, *_skills(ours, differing, theirs.keys() - renewed), *_workflows(root, ours, differing)]
    if REGISTRY in theirs:
        changes += rows.registry(theirs[REGISTRY], ours[REGISTRY], renewed)
    if MATRIX in theirs:
        changes += rows.matrix(theirs[MATRIX], ours[MATRIX])
    return sorted([*changes, *site_settings.changes(root)], key=lambda change: change.path)


def _workflows(root: Path, ours: dict[str, str], differing: dict[str, str]) -> Iterator[Change]:
    lanes = all_lanes()
    for name, text in differing.items():
        if name.startswith(WORKFLOWS):
            is_lane = any(runs_lane(text, lane) for lane in lanes)
            yield Change("replace", name, "not as this release writes it" if is_lane else "runs other code", ours[name])
    for name, text in other_workflows(root).items():
        if why := why_retire(text):
            yield Change("retire", name, why)


def _why_stale(name: str, theirs: str, ours: str) -> str | None:
    """A role that was only put into other words is kept."""
    if GH_COMMAND.search(theirs):
        return "runs gh, but a role has no token"
    if "`finish`" in ours and "`finish`" not in theirs:
        return "never calls `finish`, which is how a role answers"
    if _edits(name, theirs) and not _edits(name, ours):
        return "has tools to edit, but its lane only reads"
    return None


def _edits(name: str, role: str) -> bool:
    return not EDITING_TOOLS.isdisjoint(split_tools(frontmatter.parse(role, name).meta.get("tools")))


def _skills(ours: dict[str, str], differing: dict[str, str], kept: set[str]) -> Iterator[Change]:
    """A skill of the same name as ours belongs to the old roles, unless a role that stays lists it."""
    users: dict[str, set[str]] = {}
    for name in (name for name in ours if name.startswith(ROLES)):
        for skill in split_tools(frontmatter.parse(ours[name], name).meta.get("skills")):
            users.setdefault(f"{SKILLS}/{skill}/SKILL.md", set()).add(name)
    for name in users.keys() & differing.keys():
        if users[name].isdisjoint(kept):
            yield Change("replace", name, "the new roles would read it", ours[name])
