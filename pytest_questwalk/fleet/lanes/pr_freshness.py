"""pr-freshness: keeps the lanes' pull requests mergeable, and hands over those that it cannot."""

from collections import Counter

from pytest_questwalk import actions
from pytest_questwalk.fleet.declaration import Workflow
from pytest_questwalk.fleet.errors import HeldError, OutOfScopeError
from pytest_questwalk.fleet.github.models import Pull
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.loop.conflicts import merge_base_into
from pytest_questwalk.fleet.merge_policies import REPORT_BRANCHES, report_scope
from pytest_questwalk.fleet.scope import refuse
from pytest_questwalk.fleet.waiting import with_merge_state
from pytest_questwalk.markup import block

OUTCOMES = REBUILT, UPDATED, DRIVEN, HANDED_OVER = "rebuilt", "updated", "re-driven", "handed to a human"


def run(job: Job) -> None:
    asked = job.number("pr")
    numbers = [asked] if asked else [pull.number for pull in job.github.pulls() if _is_eligible(job, pull)]
    counts: Counter[str] = Counter()
    for number in numbers:
        with job.item(f"#{number}"):
            counts[_refresh(job, with_merge_state(job, number))] += 1
    summary = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES)
    job.say(summary)
    actions.add_summary(summary)


def _is_eligible(job: Job, pull: Pull) -> bool:
    labelled = any(name == "automated" or name.startswith("auto:") for name in pull.label_names)
    ours = not pull.from_fork and pull.base.ref == job.github.repository.default_branch
    return labelled and ours and pull.state == "open" and not pull.draft and not pull.needs_human


def _refresh(job: Job, pull: Pull) -> str:
    if not _is_eligible(job, pull):
        raise HeldError("it is not an open pull request of a lane, or it needs a human")
    if pull.mergeable_state == "behind":
        job.pulls.update_branch(pull)
        return UPDATED
    if pull.mergeable_state != "dirty":
        job.actions.dispatch("content-auto-merge", pr=str(pull.number))  # in case its event was lost
        return DRIVEN
    why = "This pull request conflicts with the default branch, and a person has to resolve that."
    if "quest-walkthrough" in pull.label_names and pull.head.ref.startswith(REPORT_BRANCHES):
        try:
            _rebuild(job, pull)
            return REBUILT
        except OutOfScopeError as error:
            why += f"\n\n{block(error.cause)}"
    job.issues.hand_over(pull.number, "questwalk pr-freshness", why)
    return HANDED_OVER


def _rebuild(job: Job, pull: Pull) -> None:
    scope, base, tree = report_scope(job.base.root), job.live_tip(), job.tree_of(pull)
    refuse(scope.judge(tree.root, base, tree.start))
    merge_base_into(tree, base, job.fleet.report_pages)
    job.pulls.push_to(pull, tree, f"Merge {pull.base.ref}, joining the ledgers", scope, since=base)


LANE = Lane(
    name="pr-freshness",
    summary="Brings the lanes' pull requests up to date, joining ledgers by structure.",
    run=run,
    switch="PR_FRESHNESS_ENABLED",
    inputs={"pr": "one pull request's number; blank is all"},
    autonomy="L3",
    guardrails=("only merge commits, and only on a lane's branch", "any conflict outside the ledger goes to a person"),
    workflow=Workflow(
        on={"push": {"branches": ["main", "master"]}, "schedule": [{"cron": "41 */6 * * *"}]},
        permissions={"contents": "write", "pull-requests": "write", "actions": "write"},
        per_thread=False,
    ),
)
