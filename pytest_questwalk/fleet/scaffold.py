"""The files that `questwalk init` writes, made from the lanes and from `templates/`.

roles/NAME.md        .claude/agents/NAME.md
skills/NAME.md       .claude/skills/NAME/SKILL.md
files/PATH           PATH as it is; a part that starts with `dot-` starts with a dot instead
"""

import re
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from pytest_questwalk.control.audit.sources import MATRIX, REGISTRY, ROLES, SKILLS
from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.curriculum.sheets import outdated
from pytest_questwalk.files import page_name, read_text
from pytest_questwalk.fleet.declaration import TEMPLATES
from pytest_questwalk.fleet.environment import repository_name
from pytest_questwalk.fleet.lane import Lane, all_lanes
from pytest_questwalk.fleet.merge_policies import report_scope
from pytest_questwalk.fleet.quests import quest_scope
from pytest_questwalk.fleet.workflows import to_yaml, workflow_path, workflows

REVIEW_AFTER = timedelta(days=180)
COMMON_GUARDRAILS = ("off until its switch is true", "halted by the freeze and by needs-human")


def fleet_files(root: Path, source: str) -> dict[str, str]:
    """Path to content. `source` is the URL from which the workflows install this package."""
    lanes, curriculum = all_lanes(), Curriculum(root)
    files = workflows(lanes, source)
    files |= {f"{ROLES}/{path.name}": read_text(path) for path in _listing("roles")}
    files |= {f"{SKILLS}/{path.stem}/SKILL.md": read_text(path) for path in _listing("skills")}
    for path in _listing("files"):
        files[re.sub(r"(?<![^/])dot-", ".", path.relative_to(TEMPLATES / "files").as_posix())] = read_text(path)
    files["AGENTS.md"] = read_text(TEMPLATES / "forbidden-actions.md")
    owner = (repository_name(root) or "maintainers").partition("/")[0]
    review = datetime.now(UTC).date() + REVIEW_AFTER
    rows = [row for lane in lanes for row in _registry_rows(lane, owner, review)]
    files[REGISTRY] = "# One row per role. `questwalk audit` checks it.\n" + to_yaml(rows)
    rows = [_matrix_row(lane) for lane in lanes if not lane.check]
    files[MATRIX] = read_text(TEMPLATES / "autonomy-matrix.yml") + to_yaml(rows)
    sheets = outdated(curriculum) if curriculum.exists else {}
    return files | {page_name(path, root): text for path, text in sheets.items()}


def starter_tasks(root: Path) -> str:
    """A TASKS.yaml under which the daily loop goes on: with that file, a lane needs a standing task."""
    work = {
        "quest-perfection": ("Record the daily walk", report_scope(root)),
        "quest-walkthrough": ("Record a walk that a person asked for", report_scope(root)),
        "quest-fix": ("Repair failing quests", quest_scope(root)),
    }
    tasks = [
        {
            "id": f"LANE-{number}",
            "title": title,
            "status": "ready",
            "lane": lane,
            "allowed_paths": list(scope.allow or ()),
        }
        for number, (lane, (title, scope)) in enumerate(work.items(), 1)
    ]
    heading = (
        "# Every pull request, a person's too, must name one ready task in its title, or be approved by an admin.\n"
    )
    heading += "# Put your GitHub login in `admins`.\n"
    return heading + to_yaml({"version": 1, "freeze": False, "admins": [], "tasks": tasks})


def _listing(folder: str) -> list[Path]:
    return sorted(path for path in (TEMPLATES / folder).rglob("*") if path.is_file())


def _registry_rows(lane: Lane, owner: str, review: date) -> list[dict[str, object]]:
    return [
        {
            "name": role.name,
            "definition": f".claude/agents/{role.name}.md",
            "workflow": workflow_path(lane),
            "role": lane.summary,
            "lane": "content-write" if role.edits else "read-only",
            "kill_switch": role.switch or lane.switch,
            "owner": owner,
            "status": "active",
            "review_date": review.replace(),  # a copy, or YAML would write an alias
        }
        for role in lane.roles
        if role.home in (None, lane.name)
    ]


def _matrix_row(lane: Lane) -> dict[str, object]:
    merges = lane.autonomy in ("L3", "L4")
    return {
        "action": lane.name,
        "description": lane.summary,
        "autonomy_level": lane.autonomy,
        "reversibility": "medium" if merges else "high",
        "blast_radius": "low" if lane.pushes else "minimal",
        "guardrails": [*COMMON_GUARDRAILS[not lane.gate :], *lane.guardrails],
    }
