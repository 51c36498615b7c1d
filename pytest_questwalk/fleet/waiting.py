"""Waiting for GitHub: for a commit's checks, and for a pull request's merge state."""

import time
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pytest_questwalk.fleet.github.models import CheckRun, Pull, Status
from pytest_questwalk.fleet.github.reader import ACTIONS_BOT
from pytest_questwalk.fleet.job import Job

ACTIONS_APP = "github-actions"
FAILURES = frozenset({"failure", "timed_out", "action_required", "startup_failure"})
MERGE_STATE_TRIES = 6


class Checks(NamedTuple):
    failed: list[str]
    awaited: list[str]


def judge_checks(runs: Iterable[CheckRun], statuses: Iterable[Status], required: Collection[str], own: str) -> Checks:
    """Each required check must be a success of Actions; any other must end, and not in a failure."""
    ordered = sorted((run for run in runs if run.name != own), key=lambda run: run.id)
    latest = {(run.app.slug if run.app else "", run.name): run for run in ordered}
    of_actions = {name for app, name in latest if app == ACTIONS_APP}
    failed, awaited = [], []
    for status in statuses:
        if status.creator and status.creator.login == ACTIONS_BOT:
            of_actions.add(status.context)
        if status.state == "pending":
            awaited.append(status.context)
        elif status.state != "success":
            failed.append(f"{status.context} ({status.state})")
    awaited += [name for name in required if name not in of_actions]
    for (_, name), run in latest.items():
        if run.status != "completed":
            awaited.append(name)
        elif run.conclusion in FAILURES or (name in required and run.conclusion != "success"):
            failed.append(f"{name} ({run.conclusion})")
    return Checks(failed, awaited)


def wait_for_checks(job: Job, commit: str) -> Checks:
    """Until one fails, all have passed, or time is up. A dry run looks once."""
    deadline = time.monotonic() + job.fleet.checks_seconds
    while True:
        runs, statuses = job.github.check_runs(commit), job.github.statuses(commit)
        checks = judge_checks(runs, statuses, job.fleet.required_checks, own=job.lane.name)
        if checks.failed or not checks.awaited or job.dry_run or time.monotonic() >= deadline:
            return checks
        time.sleep(job.fleet.poll_seconds)


def with_merge_state(job: Job, number: int) -> Pull:
    """GitHub works the merge state out in the background, after it is first asked for."""
    for attempt in range(MERGE_STATE_TRIES):
        time.sleep(min(attempt, job.fleet.poll_seconds))
        pull = job.github.pull(number)
        if pull.state != "open" or pull.mergeable_state != "unknown":
            break
    return pull
