"""A lane's walk: several pages at once, sealed like any other run."""

import os
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from pytest_questwalk import actions
from pytest_questwalk.ai.config import variable
from pytest_questwalk.browser.artifacts import Collector
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.evidence.store import MANIFEST, RunWriter, SealedRun, new_run, open_run, prune
from pytest_questwalk.files import page_name
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.declaration import Role
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.ledger.format import AGENT_MODES, AgentMode
from pytest_questwalk.ledger.selection import Selection
from pytest_questwalk.walk.player import CompanionFactory
from pytest_questwalk.walk.quest import Walker
lazy from pytest_questwalk.agent.companion import companions

AGENT_VARIABLE = "QUEST_WALK_AGENT"
WALKER = Role(name="quest-walker", on_quest_model=True, home="quest-perfection")


def chosen_agent(job: Job) -> AgentMode:
    chosen = variable(AGENT_VARIABLE) or "stuck"
    if not (mode := next((mode for mode in AGENT_MODES if mode == chosen), None)):
        raise QuestwalkError(f"{AGENT_VARIABLE}: {unknown_name('mode', chosen, AGENT_MODES)}")
    return mode if mode != "off" and roles.can_ask(job, WALKER) else "off"


def runs_in(reports: Path) -> list[SealedRun]:
    """The runs that other jobs' artifacts have brought, at any depth, oldest first."""
    found = {sealed.run.id: sealed for sealed in (open_run(path.parent) for path in reports.rglob(MANIFEST))}
    return [found[run_id] for run_id in sorted(found)]


def walk(job: Job, root: Path, selection: Selection, agent: AgentMode = "off", seen: Collection[str] = ()) -> SealedRun:
    """Walk pages of the tree at `root`, under the default branch's settings. No model is asked about those `seen`."""
    run = new_run()
    run.planned, run.slices = [page_name(path, root) for path in selection.pages], selection.slices
    run.allowed_hosts, run.settings_hash = list(job.settings.allow_hosts), job.settings.unblocking_hash()
    run.url = actions.run_url()
    writer = RunWriter(job.reports, run)

    def character_of(page: str) -> str | None:
        return next(iter(selection.characters.get(page, ())), None)

    helpers = []
    if agent != "off":
        helpers.append(companions(agent, job.base.root, character_of, job.fleet.max_cost_usd * job.budget_share))
    known = [path for path in selection.pages if page_name(path, root) in seen]
    new = [path for path in selection.pages if path not in known]
    for quest in chain(walk_pages(job, root, known, [Collector]), walk_pages(job, root, new, [*helpers, Collector])):
        writer.add(quest)
        job.say(f"{quest.verdict:10} {quest.page} {quest.error}".rstrip())
    sealed = writer.seal()
    prune(job.reports, job.settings.keep_runs)
    return sealed


def walk_pages(
    job: Job, root: Path, pages: Sequence[Path], helpers: Sequence[CompanionFactory] = ()
) -> Iterator[Quest]:
    walker = Walker(root, job.settings, companions=helpers)
    with ThreadPoolExecutor(job.settings.jobs or os.cpu_count()) as pool:
        try:
            yield from pool.map(walker.walk, pages)
        finally:
            walker.cancel()
