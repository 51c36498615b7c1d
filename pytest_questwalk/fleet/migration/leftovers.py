"""What overlaps with the lanes, or has lost its use, once they are in place."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from pytest_questwalk.ai.config import AI_FILE, DEFAULT_MAX_TOKENS, KEY_VARIABLE, OAUTH_VARIABLE, load_config
from pytest_questwalk.ai.prices import OWN_PRICES, load_prices, shipped_prices
from pytest_questwalk.control.audit.sources import ROLES, SKILLS, WORKFLOWS
from pytest_questwalk.control.tasks import TASKS_FILE, parse_tasks, tasks_content
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import page_name, parse_yaml, read_text
from pytest_questwalk.fleet.lane import all_lanes
from pytest_questwalk.fleet.migration import site_settings
from pytest_questwalk.fleet.migration.changes import Change
from pytest_questwalk.fleet.relay import RELAY
from pytest_questwalk.fleet.workflows import workflow_path

PATH = re.compile(r"(?<![\w/.-])(?:\./)?((?:\.github/actions|[\w-]+)(?:/[\w.-]*\w)+)")
SCRIPT_SUFFIXES = (".py", ".sh", ".rb", ".js", ".mjs")
VARIABLE = re.compile(r"\bvars\.(\w+)")


class Leftover(NamedTuple):
    kind: Literal["overlaps", "dangles", "to do"]
    subject: str
    why: str


def other_workflows(root: Path) -> dict[str, str]:
    """Path to text, without comments, of each workflow whose name is none of ours."""
    ours = {f"{WORKFLOWS}/{RELAY}.yml", *map(workflow_path, all_lanes())}
    paths = {page_name(path, root): path for path in sorted(root.glob(f"{WORKFLOWS}/*.y*ml"))}
    return {name: _code(read_text(path)) for name, path in paths.items() if name not in ours}


def why_retire(workflow: str) -> str | None:
    """Such a workflow would start along with a lane, or could not start at all."""
    lanes = all_lanes()
    for lane in lanes:
        if re.search(rf"""uses: *["']?\./{re.escape(workflow_path(lane))}""", workflow):
            return f"calls {lane.name}.yml, which is now a lane"
    shared = {switch for lane in lanes for switch in lane.switches}.intersection(VARIABLE.findall(workflow))
    return f"a lane's switch, {min(shared)}, would start it too" if shared else None


def leftovers(root: Path, changes: Sequence[Change]) -> Iterator[Leftover]:
    """Call it before the changes are made."""
    gone = {each.path: _code(read_text(root / each.path)) for each in changes if each.action in ("replace", "retire")}
    staying = {name: text for name, text in other_workflows(root).items() if name not in gone}
    old_workflows = {name: text for name, text in gone.items() if name.startswith(WORKFLOWS)}
    yield from _in_workflows(staying, old_workflows)
    prompts = (path for path in root.glob(f"{ROLES}/*.md") if page_name(path, root) not in gone)
    others = [read_text(path) for path in (*prompts, root / "Makefile") if path.is_file()]
    now = "\n".join([*staying.values(), *others, *(change.text for change in changes)])
    before = "\n".join(old_workflows.values())
    for name in sorted(set(PATH.findall(before)) - set(PATH.findall(now))):
        if (name.endswith(SCRIPT_SUFFIXES) or name.startswith(".github/actions/")) and (root / name).exists():
            yield Leftover("dangles", name, "no workflow, role or make target names it any more")
    for name in sorted(set(VARIABLE.findall(before)) - set(VARIABLE.findall(now))):
        yield Leftover("dangles", name, "no workflow reads this variable any more")
    for skill in sorted(path.parent for path in root.glob(f"{SKILLS}/*/SKILL.md")):
        named = re.compile(
            rf"`{re.escape(skill.name)}`|skills/{re.escape(skill.name)}/|^skills:.*{re.escape(skill.name)}", re.M
        )
        if named.search("\n".join(gone.values())) and not named.search(now):
            yield Leftover("dangles", page_name(skill, root), "only the old roles used this skill")
    yield from _to_do(root, changes, replaces=bool(old_workflows))


def _in_workflows(staying: dict[str, str], gone: dict[str, str]) -> Iterator[Leftover]:
    titles = {_title(text, name): name for name, text in gone.items()}
    for name, text in staying.items():
        if OAUTH_VARIABLE in text or KEY_VARIABLE in text:
            yield Leftover("overlaps", name, "calls a model outside the lanes' cost cap and freeze")
        awaited = " ".join(re.findall(r"workflows:(.*(?:\n +- .*)*)", text))
        for title, old in titles.items():
            if title in awaited or re.search(rf"workflow run {re.escape(Path(old).name)}", text):
                yield Leftover("dangles", name, f"starts or waits for {Path(old).name}, whose name and inputs change")


def _to_do(root: Path, changes: Sequence[Change], replaces: bool) -> Iterator[Leftover]:
    if replaces:
        yield Leftover("to do", "switches", "those that are `true` on GitHub start their lanes as soon as this merges")
        yield Leftover("to do", "branch protection", "require the new checks in place of the old workflows' jobs")
    if (content := tasks_content(root)) and not parse_tasks(content).of_lane("quest-perfection"):
        yield Leftover("to do", TASKS_FILE, "no task lets the daily report through; see `questwalk tasks starter`")
    if (limit := load_config(root).file.max_tokens) < DEFAULT_MAX_TOKENS:
        yield Leftover("to do", AI_FILE, f"max_tokens of {limit} leaves a model little room to think; remove the line")
    own, shipped = load_prices(root).models, shipped_prices()
    if outdated := [model for model in own if model != "default" and own[model] != shipped.of(model)]:
        yield Leftover("to do", OWN_PRICES, f"these differ from the prices that questwalk ships: {', '.join(outdated)}")
    if site_settings.lacks_rebuild(root) and not any(site_settings.REBUILD in change.text for change in changes):
        yield Leftover("to do", "settings", f"add to the table `fleet`:\n{site_settings.REBUILD}".rstrip())


def _title(workflow: str, name: str) -> str:
    """GitHub calls a workflow by its path if it has no name, or is broken."""
    with suppress(QuestwalkError):
        if isinstance(keys := parse_yaml(workflow, name), dict) and keys.get("name"):
            return str(keys["name"]).strip()
    return name


def _code(text: str) -> str:
    return re.sub(r"(?m)^[ \t]*#.*", "", text)
