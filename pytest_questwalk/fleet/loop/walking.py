"""A lane's walk: several pages at once, sealed like any other run."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

from pytest_questwalk import actions
from pytest_questwalk.browser.artifacts import Collector
from pytest_questwalk.evidence.records import Quest
from pytest_questwalk.evidence.store import RunWriter, SealedRun, new_run, prune
from pytest_questwalk.files import page_name
from pytest_questwalk.fleet.declaration import Role
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.ledger.selection import Selection
from pytest_questwalk.walk.player import CompanionFactory
from pytest_questwalk.walk.quest import Walker
lazy from pytest_questwalk.agent.companion import companions

AgentMode = Literal["off", "stuck", "all"]

WALKER = Role(name="quest-walker", on_quest_model=True, home="quest-perfection")


def walk(job: Job, root: Path, selection: Selection, agent: AgentMode = "off") -> SealedRun:
    """Walk pages of the tree at `root`, under the default branch's settings."""
    run = new_run()
    run.planned, run.slices = [page_name(path, root) for path in selection.pages], selection.slices
    run.allowed_hosts, run.settings_hash = list(job.settings.allow_hosts), job.settings.unblocking_hash()
    run.url = actions.run_url()
    writer = RunWriter(job.reports, run)

    def character_of(page: str) -> str | None:
        return next(iter(selection.characters.get(page, ())), None)

    helpers = []
    if agent != "off":
        helpers.append(companions(agent, job.base.root, character_of, job.fleet.max_cost_usd))
    for quest in walk_pages(job, root, selection.pages, [*helpers, Collector]):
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
