"""What works on this machine and in this repository, what is missing, and the command that comes next."""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path

from pytest_questwalk.adoption.doctor import Note, probe_sandbox, run_probes
from pytest_questwalk.ai.config import CLAUDE_CODE_PACKAGE, KEY_VARIABLE, OAUTH_VARIABLE, has_credential, load_config
from pytest_questwalk.browser.chromium import Chromium
from pytest_questwalk.control.audit import audit
from pytest_questwalk.control.switches import why_frozen
from pytest_questwalk.control.tasks import TASKS_FILE, tasks_content
from pytest_questwalk.curriculum.catalog import Curriculum
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_text
from pytest_questwalk.fleet import environment
from pytest_questwalk.fleet.github.offline import NO_REPOSITORY
from pytest_questwalk.fleet.github.reader import GitHub
from pytest_questwalk.fleet.github.transport import Transport
from pytest_questwalk.fleet.install_source import FROM_VARIABLE, SET_VARIABLE, SOURCE_VARIABLE
from pytest_questwalk.fleet.lane import all_lanes
from pytest_questwalk.fleet.workflows import runs_lane, workflow_path
from pytest_questwalk.ledger.book import open_book

# Each step is worth watching for a few days before the next.
ORDER = (
    *("QUEST_PERFECTION_ENABLED", "PR_FRESHNESS_ENABLED", "QUEST_REPORT_AUTOMERGE_ENABLED"),
    *("QUEST_FIX_ENABLED", "CONTENT_AUTOMERGE_ENABLED"),
)


def examine(root: Path) -> Iterator[Note]:
    probes = {
        "sandbox": probe_sandbox,
        "browser": _browser,
        "curriculum": _curriculum,
        "model": _model,
        "freeze": _freeze,
        "fleet": _fleet,
    }
    return run_probes(root, probes)


def _browser(_: Path) -> Iterator[Note]:
    try:
        with Chromium():
            yield Note("ok", "browser", "Chromium starts")
    except QuestwalkError as error:
        yield Note("missing", "browser", str(error))


def _curriculum(root: Path) -> Iterator[Note]:
    curriculum = Curriculum(root)
    if not curriculum.exists:
        yield Note("missing", "curriculum", f"no {curriculum.layout.data}/paths.yml; `pytest --walk PATH` needs none")
        return
    for problem in curriculum.problems():
        yield Note("broken", "curriculum", str(problem))
    totals, slices = open_book(root).ledger.totals, len(curriculum.slice_ids())
    yield Note("ok", "curriculum", f"{len(curriculum.quests)} quests; {totals.perfect} of {slices} slices are perfect")
    if totals.stuck:
        yield Note("missing", "ledger", f"{totals.stuck} stuck slices wait for a person", "questwalk ledger status")


def _model(root: Path) -> Iterator[Note]:
    route = load_config(root).route
    if not has_credential():
        yield Note("missing", "model", f"neither {OAUTH_VARIABLE} nor {KEY_VARIABLE} is set here; roles are left out")
    elif route:
        yield Note("ok", "model", f"a credential is set, for the route {route} (not tried: that would cost money)")
    else:
        install = f"npm install --global --allow-scripts=@anthropic-ai/claude-code {CLAUDE_CODE_PACKAGE}"
        yield Note("broken", "model", f"{OAUTH_VARIABLE} works only with Claude Code, which is not installed", install)


def _freeze(root: Path) -> Iterator[Note]:
    if reason := why_frozen(lambda: tasks_content(root)):
        yield Note("on", "freeze", f"{reason}; every lane but the checks idles")
    elif tasks_content(root) is None:
        yield Note("off", "control plane", f"there is no {TASKS_FILE}")
    else:
        yield Note("on", "control plane", f"{TASKS_FILE} is valid, and sets no freeze")


def _fleet(root: Path) -> Iterator[Note]:
    lanes = all_lanes()
    present = {lane.name: read_text(path) for lane in lanes if (path := root / workflow_path(lane)).exists()}
    foreign = [lane.name for lane in lanes if lane.name in present and not runs_lane(present[lane.name], lane)]
    absent = [lane.name for lane in lanes if lane.name not in present]
    if foreign:
        why = f"these run other code, which a lane's switch would start: {', '.join(foreign)}"
        yield Note("broken", "workflows", why, "questwalk migrate")
        return
    if absent:
        which = "any lane" if len(absent) == len(lanes) else ", ".join(absent)
        yield Note("missing", "workflows", f"there is none for {which}", "questwalk init")
    elif findings := audit(root):
        yield Note("missing", "workflows", f"the audit has {len(findings)} findings", "questwalk audit")
    else:
        yield Note("ok", "workflows", "every lane has one, and the audit finds nothing")
    variables, note = _variables(root)
    yield note
    if not variables.get(SOURCE_VARIABLE) and any(FROM_VARIABLE in workflow for workflow in present.values()):
        yield Note("missing", "source", f"the workflows install from {SOURCE_VARIABLE}, which is unset", SET_VARIABLE)
    for lane in lanes:
        states = ["no workflow"] if lane.name in absent else [] if lane.gate else ["needs no switch"]
        states += [f"{name}={variables.get(name) or 'unset'}" for name in lane.switches]
        is_on = not lane.gate or any(variables.get(name) == "true" for name in lane.gate)
        yield Note("on" if is_on and lane.name not in absent else "off", lane.name, ", ".join(states))
    switch = next((name for name in ORDER if variables.get(name) != "true"), None)
    if switch and Curriculum(root).exists:
        yield Note("off", "the loop", f"the next switch is {switch}", f"gh variable set {switch} --body true")
    if not environment.push_token():
        lack = f"no {environment.PUSH_TOKENS[0]} here; without that secret, a lane's pull request starts no checks"
        yield Note("missing", "push token", lack)


def _variables(root: Path) -> tuple[Mapping[str, str], Note]:
    """The switches as GitHub has them, if we may ask; else as this shell has them."""
    name, token = environment.repository_name(root), environment.default_token()
    if not name or not token:
        lack = "no GITHUB_TOKEN or GH_TOKEN" if name else NO_REPOSITORY
        return os.environ, Note("missing", "github", f"{lack}; the switches below are this shell's")
    with closing(Transport(token)) as transport:
        github = GitHub(transport, name)
        name, variables = github.repository.full_name, github.variables()
    if variables is None:
        return os.environ, Note("ok", "github", f"{name}; the token may not read variables, so these are this shell's")
    return variables, Note("ok", "github", f"{name}; the switches below are its variables")
