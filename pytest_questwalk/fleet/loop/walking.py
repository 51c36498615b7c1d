"""A lane's walk, and the agent's part in it."""

from collections.abc import Collection
from pathlib import Path

from pytest_questwalk.ai.config import variable
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.evidence.store import MANIFEST, SealedRun, open_run
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.declaration import Role
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.ledger.format import AGENT_MODES
from pytest_questwalk.ledger.selection import Selection
from pytest_questwalk.runner.artifacts import Collector
from pytest_questwalk.runner.run import walk_pages
from pytest_questwalk.runner.setup import Setup
from pytest_questwalk.walk.state import ObserverFactory
lazy from pytest_questwalk.agent.observer import Mode, agents

AGENT_VARIABLE = "QUEST_WALK_AGENT"
WALKER = Role(name="quest-walker", on_quest_model=True, home="quest-perfection")


def chosen_agent(job: Job, *, model_works: bool) -> Mode | None:
    """With no model to ask, what one did before is still replayed."""
    chosen = variable(AGENT_VARIABLE) or "stuck"
    if not (mode := next((mode for mode in AGENT_MODES if mode == chosen), None)):
        raise QuestwalkError(f"{AGENT_VARIABLE}: {unknown_name('mode', chosen, AGENT_MODES)}")
    if mode == "off":
        return None
    return mode if model_works and roles.can_ask(job, WALKER) else "replay"


def runs_in(reports: Path) -> list[SealedRun]:
    """The runs that other jobs' artifacts have brought, at any depth, oldest first."""
    found = {sealed.run.id: sealed for sealed in (open_run(path.parent) for path in reports.rglob(MANIFEST))}
    return [found[run_id] for run_id in sorted(found)]


def walk(
    job: Job, root: Path, selection: Selection, agent: Mode | None = None, seen: Collection[str] = ()
) -> SealedRun:
    """Walk pages of the tree at `root`, under the default branch's settings. No model is asked about those `seen`."""
    observers: list[ObserverFactory] = [Collector]
    if agent:
        characters = {page: keys[0] for page, keys in selection.characters.items() if keys}
        budget = job.fleet.max_cost_usd * job.budget_share
        observers.insert(0, agents(agent, job.base.root, job.reports, characters.get, budget, seen))

    def say(quest: Quest) -> None:
        job.say(f"{quest.verdict:10} {quest.page} {quest.error}".rstrip())

    setup = Setup(root, job.settings)
    return walk_pages(setup, selection.pages, job.reports, observers=observers, slices=selection.slices, each=say)
