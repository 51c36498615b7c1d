"""issue-autopilot: triages the open issues, closes bots' noise, and opens one resolving pull request per batch."""

from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from pytest_questwalk import actions
from pytest_questwalk.files import to_json
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.content import triage_report
from pytest_questwalk.fleet.content.backpressure import dispatch
from pytest_questwalk.fleet.content.idea import IDEA
from pytest_questwalk.fleet.content.proposal import EPIC
from pytest_questwalk.fleet.content.resolver import KEY, RESOLVE, RESOLVER, announce, answered_by, resolve
from pytest_questwalk.fleet.content.saving import keep_in_reports
from pytest_questwalk.fleet.content.threads import workable_issue
from pytest_questwalk.fleet.content.triage import (
    CLOSE,
    DECOMPOSE,
    HUMAN,
    RESOLVING,
    OpenIssue,
    Triaged,
    TriagePlan,
    classify,
    plan_triage,
)
from pytest_questwalk.fleet.content.triage_config import TriageConfig, load_budget, load_config
from pytest_questwalk.fleet.declaration import Role, Workflow
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.github.models import NEEDS_HUMAN, Issue
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane

AUTOCLOSE = "ISSUE_AUTOCLOSE_ENABLED"
TRIAGER = Role(name="issue-triager")
# `needs-human` on these would stop the lane that looks after them.
OTHER_LANES = (IDEA, EPIC, "quest-loop-health")
MOST_NOTES, MOST_BODY = 40, 4000


class Note(Struct):
    issue: int
    text: str


class Notes(Struct):
    notes: list[Note]


def run(job: Job) -> None:
    config = load_config(job.base.root)
    label, only = job.event.label, job.number("issue")
    if label and label.name.lower() != config.labels.go.lower():
        raise IdleError(f"only the label {config.labels.go} starts a run")
    closes, resolves = job.is_on(AUTOCLOSE), job.is_on(RESOLVE)
    listed = job.github.issues() if only is None else _asked_for(job, only, config.labels.go)
    issues = list(map(OpenIssue.of, listed))
    pulls = job.github.pulls()
    off = [*([] if closes else [CLOSE]), *([] if resolves else RESOLVING)]
    plan = plan_triage(issues, config, datetime.now(UTC), with_pull=answered_by(pulls), switched_off=off)
    worklist = triage_report.worklist(plan)
    job.say(f"{plan.total_open_seen} open issues, {plan.counts.total} taken, {len(plan.batches)} batches")
    actions.add_summary(worklist)
    keep_in_reports(job.reports, {Path("worklist.md"): worklist, Path("plan.json"): to_json(plan)})

    _triage(job, plan, {issue.number: issue for issue in issues}, config)
    for issue in plan.issues if closes else ():
        if issue.eligible_autoclose:
            with job.item(f"#{issue.number}"):
                job.issues.close(issue.number, "not_planned", still=lambda live: _is_noise(live, config))
    if resolves:
        untold = {issue.number for issue in listed if config.labels.pr.lower() not in issue.label_names}
        for pull in job.pulls.mine():  # a run may have ended between a pull request and its issues' labels
            announce(job, pull, sorted(answered_by([pull]) & untold), config)
        waiting = sum(config.labels.pr.lower() in pull.label_names for pull in pulls)
        chosen = dispatch(plan, load_budget(job.base.root), waiting)
        for deferred in chosen.deferred:
            job.say(f"{deferred.id} waits: {deferred.reason}")
        for batch in chosen.resolve:
            with job.item(batch.id):
                resolve(job, batch, config)


def _asked_for(job: Job, number: int, go: str) -> list[Issue]:
    """GitHub keeps one waiting run and drops the others, so a run also takes the issues that theirs were for."""
    labelled = {issue.number: issue for issue in job.github.issues(label=go) if not issue.needs_human}
    with job.item(f"#{number}"):
        labelled[number] = workable_issue(job.github, number)
    return list(labelled.values())


def _is_noise(issue: Issue, config: TriageConfig) -> bool:
    return classify(OpenIssue.of(issue), config).eligible_autoclose


def _triage(job: Job, plan: TriagePlan, issues: dict[int, OpenIssue], config: TriageConfig) -> None:
    labels = config.labels
    new = [i for i in plan.issues if not any(map(i.has, (labels.triaged, labels.go, labels.needs_human, NEEDS_HUMAN)))]
    others = {issue.number for issue in new if issue.action == HUMAN and any(map(issue.has, OTHER_LANES))}
    asked = [issue for issue in new if issue.action in (DECOMPOSE, HUMAN) and issue.number not in others]
    notes = _notes(job, asked[:MOST_NOTES], issues)
    by_action = {CLOSE: [labels.stale], DECOMPOSE: [labels.epic], HUMAN: [labels.needs_human]}
    for issue in new:
        with job.item(f"#{issue.number}"):
            if issue.number in others:
                job.issues.label(issue.number, add=[labels.triaged])
            else:
                job.issues.comment(issue.number, KEY, triage_report.comment(issue, notes.get(issue.number, "")))
                job.issues.label(issue.number, add=[labels.triaged, *by_action.get(issue.action, [])])


def _notes(job: Job, asked: list[Triaged], issues: dict[int, OpenIssue]) -> dict[int, str]:
    """The role adds words to a comment. It has no say in a disposition, a label or a closing."""
    data = [
        {"issue": i.number, "action": i.action, "title": i.title, "body": (issues[i.number].body or "")[:MOST_BODY]}
        for i in asked
    ]
    with job.item(TRIAGER.name):
        if data and (work := roles.ask(job, TRIAGER, f"Write a note for each. As data:\n{to_json(data)}", Notes)):
            numbers = {issue.number for issue in asked}
            return {note.issue: note.text for note in work.answer.notes if note.issue in numbers}
    return {}


LANE = Lane(
    name="issue-autopilot",
    summary="Triages the open issues, and opens one resolving pull request per batch.",
    run=run,
    switch="ISSUE_AUTOPILOT_ENABLED",
    more_switches=(AUTOCLOSE, RESOLVE),
    inputs={"issue": "only this issue"},
    roles=(TRIAGER, RESOLVER),
    guardrails=("never closes a person's issue", "only resolve_allow_globs", "the budget caps open pull requests"),
    workflow=Workflow(
        on={"schedule": [{"cron": "0 7 * * *"}], "issues": {"types": ["labeled"]}},
        permissions={"contents": "write", "issues": "write", "pull-requests": "write"},
        when="github.event_name != 'issues' || github.event.label.name == 'autopilot:go'",
        minutes=120,
        per_thread=False,  # runs side by side could each spend the same budget
        keeps_reports=True,
    ),
)
