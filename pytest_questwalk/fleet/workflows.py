"""The GitHub workflows of the lanes: `templates/workflows/LANE.yml` if there is one, else `_lane.yml`."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial

import jinja2
import yaml

from pytest_questwalk.ai.config import CLAUDE_CODE_PACKAGE, KEY_VARIABLE, OAUTH_VARIABLE
from pytest_questwalk.control.audit.sources import WORKFLOWS
from pytest_questwalk.fleet.declaration import TEMPLATES
from pytest_questwalk.fleet.environment import PUSH_TOKENS
from pytest_questwalk.fleet.install_source import FROM_VARIABLE, SOURCE_VARIABLE
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.relay import RELAY


def workflows(lanes: Sequence[Lane], source: str) -> dict[str, str]:
    """Path to content. `source` is the URL from which they install this package."""
    relay = _templates().get_template(f"{RELAY}.yml").render()
    own = {workflow_path(lane): _workflow(lane, source) for lane in lanes}
    return own | {f"{WORKFLOWS}/{RELAY}.yml": relay}


def workflow_path(lane: Lane) -> str:
    return f"{WORKFLOWS}/{lane.name}.yml"


def runs_lane(text: str, lane: Lane) -> bool:
    """Tells our workflow from another one of the same name."""
    return re.search(rf"^[^#\n]*\bquestwalk lane {lane.name}(?![\w-])", text, re.MULTILINE) is not None


def _permissions(lane: Lane) -> dict[str, str]:
    """Each write first looks for `needs-human`. GitHub wants `issues: read` for that, also on a pull request."""
    own = lane.workflow.permissions
    return {"contents": "read", **({"issues": "read"} if own.get("pull-requests") == "write" else {}), **own}


def to_yaml(value: object) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=1000)


@cache
def _templates() -> jinja2.Environment:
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
    return templates


def _workflow(lane: Lane, source: str) -> str:
    inputs = {name: {"description": text, "required": False} for name, text in lane.inputs.items()}
    tools = {*lane.workflow.tools, *(["sandbox", "ai"] if lane.roles else [])}
    extras = ",".join(sorted(tools & {"ai", "browser"}))
    template = _templates().select_template([f"{lane.name}.yml", "_lane.yml"])
    return template.render(
        lane=lane,
        triggers={**lane.workflow.on, "workflow_dispatch": {"inputs": inputs} if inputs else {}},
        permissions=_permissions(lane),
        condition=_condition(lane, source),
        subject=_subject(lane),
        tools=tools,
        requirement=f"pytest-questwalk{f'[{extras}]' if extras else ''} @ {source}",
        claude_code=CLAUDE_CODE_PACKAGE,
        env_for=partial(_environment, lane),
    )


def _condition(lane: Lane, source: str) -> str:
    switched_on = " || ".join(f"vars.{name} == 'true'" for name in lane.gate)
    installable = f"vars.{SOURCE_VARIABLE} != ''" if source == FROM_VARIABLE else ""
    parts = [part for part in (switched_on, lane.workflow.when, installable) if part]
    return " && ".join(f"({part})" if "||" in part and len(parts) > 1 else part for part in parts)


def _subject(lane: Lane) -> str:
    """Runs queue per lane, or per issue or pull request if the lane works on one at a time."""
    if not lane.workflow.per_thread or lane.inputs.keys().isdisjoint(("pr", "issue")):
        return ""
    numbers = {
        "pull_request": "pull_request.number",
        "issues": "issue.number",
        "issue_comment": "issue.number",
        # GitHub leaves the pull requests of forks out of this list.
        "workflow_run": "workflow_run.pull_requests[0].number || github.event.workflow_run.head_sha",
    }
    of_events = dict.fromkeys(f"github.event.{numbers[event]}" for event in lane.workflow.on if event in numbers)
    return f"-${{{{ {' || '.join([*of_events, 'inputs.pr' if 'pr' in lane.inputs else 'inputs.issue'])} }}}}"


def _environment(lane: Lane, grants: Mapping[str, str], tools: Collection[str]) -> dict[str, str]:
    """Of one job: it gets the push token only if it may push, and the model's credentials only if it may call one."""
    variables = [*lane.switches, *lane.workflow.variables]
    secrets = [*(PUSH_TOKENS if grants["contents"] == "write" else ()), *lane.workflow.secrets]
    env = {"GITHUB_TOKEN": "${{ github.token }}"}
    if "image" in tools:
        env["QUEST_WALK_PACKAGES"] = "${{ vars.QUEST_WALK_PACKAGES != 'false' }}"
    if "ai" in tools:
        env["QUESTWALK_ROLES"] = ",".join(role.name for role in lane.roles)
        variables += sorted({"QUEST_AI_MODEL" if role.on_quest_model else "AI_MODEL" for role in lane.roles})
        secrets += [OAUTH_VARIABLE, KEY_VARIABLE]
    env |= {name: f"${{{{ vars.{name} }}}}" for name in variables}
    return env | {name: f"${{{{ secrets.{name} }}}}" for name in secrets}
