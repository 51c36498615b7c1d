"""The files that `questwalk init` writes, made from the lanes and from `templates/`.

roles/NAME.md        .claude/agents/NAME.md
skills/NAME.md       .claude/skills/NAME/SKILL.md
files/PATH           PATH as it is; a part that starts with `dot-` starts with a dot instead
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.curriculum.sheets import outdated
from pytest_questwalk.files import page_name, read_text
from pytest_questwalk.fleet.declaration import TEMPLATES
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.workflows import to_yaml, workflow_path, workflows

REVIEW_AFTER = timedelta(days=180)
COMMON_GUARDRAILS = ("off until its switch is true", "halted by the freeze and by needs-human")


def scaffold(lanes: Sequence[Lane], source: str, owner: str, today: date) -> dict[str, str]:
    """Path to content. `source` is the URL from which the workflows install this package."""
    files = workflows(lanes, source)
    files |= {f".claude/agents/{path.name}": read_text(path) for path in _listing("roles")}
    files |= {f".claude/skills/{path.stem}/SKILL.md": read_text(path) for path in _listing("skills")}
    for path in _listing("files"):
        files[re.sub(r"(?<![^/])dot-", ".", path.relative_to(TEMPLATES / "files").as_posix())] = read_text(path)
    files["AGENTS.md"] = read_text(TEMPLATES / "forbidden-actions.md")
    rows = [row for lane in lanes for row in _registry_rows(lane, owner, today + REVIEW_AFTER)]
    files["_data/agents/registry.yml"] = "# One row per role. `questwalk audit` checks it.\n" + to_yaml(rows)
    matrix = read_text(TEMPLATES / "autonomy-matrix.yml")
    files["_data/agents/autonomy-matrix.yml"] = matrix + to_yaml(
        [_matrix_row(lane) for lane in lanes if not lane.check]
    )
    return files


def character_sheets(root: Path) -> dict[str, str]:
    curriculum = Curriculum(root)
    return {page_name(path, root): text for path, text in outdated(curriculum).items()} if curriculum.exists else {}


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
