"""The files that `questwalk init` writes, made from the lanes and from `templates/`.

workflows/LANE.yml   a lane's own workflow, where it needs more than the one job of `_lane.yml`
roles/NAME.md        .claude/agents/NAME.md
skills/NAME.md       .claude/skills/NAME/SKILL.md
files/PATH           PATH as it is; a part that starts with `dot-` starts with a dot instead
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

import jinja2
import yaml

from pytest_questwalk.ai.config import KEY_VARIABLE, OAUTH_VARIABLE
from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.curriculum.sheets import outdated
from pytest_questwalk.files import page_name, read_text
from pytest_questwalk.fleet.declaration import TEMPLATES
from pytest_questwalk.fleet.environment import PUSH_TOKENS
from pytest_questwalk.fleet.lane import Lane

REVIEW_AFTER = timedelta(days=180)
COMMON_GUARDRAILS = ("off until its switch is true", "halted by the freeze and by needs-human")


def scaffold(lanes: Sequence[Lane], source: str, owner: str, today: date) -> dict[str, str]:
    """Path to content. `source` is the URL from which the workflows install this package."""
    files = {workflow_path(lane): _workflow(lane, source) for lane in lanes}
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


def workflow_path(lane: Lane) -> str:
    return f".github/workflows/{lane.name}.yml"


def to_yaml(value: object) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=1000)


def _listing(folder: str) -> list[Path]:
    return sorted(path for path in (TEMPLATES / folder).rglob("*") if path.is_file())


def _workflow(lane: Lane, source: str) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES / "workflows"),
        # Jinja's own braces are those of Actions.
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["yaml"] = lambda value, indent: to_yaml(value).rstrip().replace("\n", "\n" + " " * indent)
    inputs = {name: {"description": text, "required": False} for name, text in lane.inputs.items()}
    conditions = [
        part for part in (" || ".join(f"vars.{name} == 'true'" for name in lane.gate), lane.workflow.when) if part
    ]
    tools = {*lane.workflow.tools, *(["sandbox", "ai"] if lane.roles else [])}
    extras = ",".join(sorted(tools - {"sandbox"}))
    return templates.select_template([f"{lane.name}.yml", "_lane.yml"]).render(
        lane=lane,
        triggers={**lane.workflow.on, "workflow_dispatch": {"inputs": inputs} if inputs else {}},
        permissions={"contents": "read", **lane.workflow.permissions},
        condition=" && ".join(f"({part})" if "||" in part and len(conditions) > 1 else part for part in conditions),
        subject=_subject(lane),
        tools=tools,
        requirement=f"pytest-questwalk{f'[{extras}]' if extras else ''} @ {source}",
        env=_environment(lane),
    )


def _subject(lane: Lane) -> str:
    """Runs queue per lane, or per issue or pull request if the lane works on one at a time."""
    events = {"pr": "github.event.pull_request.number", "issue": "github.event.issue.number"}
    numbers = [f"{event} || inputs.{name}" for name, event in events.items() if name in lane.inputs]
    return f"-${{{{ {' || '.join(numbers)} }}}}" if numbers and lane.workflow.per_thread else ""


def _environment(lane: Lane) -> dict[str, str]:
    variables = [*lane.switches, *lane.workflow.variables]
    secrets = [*(PUSH_TOKENS if lane.pushes else ()), *lane.workflow.secrets]
    env = {"GITHUB_TOKEN": "${{ github.token }}"}
    if lane.roles:
        env["QUESTWALK_ROLES"] = ",".join(role.name for role in lane.roles)
        variables += sorted({"QUEST_AI_MODEL" if role.on_quest_model else "AI_MODEL" for role in lane.roles})
        secrets += [OAUTH_VARIABLE, KEY_VARIABLE]
    env |= {name: f"${{{{ vars.{name} }}}}" for name in variables}
    return env | {name: f"${{{{ secrets.{name} }}}}" for name in secrets}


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
