"""policy-check: a pull request does one ready task of TASKS.yaml, within that task's paths."""

from pytest_questwalk.control.policy import approver, check_branch
from pytest_questwalk.control.tasks import TASKS_FILE, load_tasks, tasks_content
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.fleet.declaration import Workflow
from pytest_questwalk.fleet.github.models import Pull
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.relay import AFTER_RELAY


def run(job: Job) -> None:
    """This run belongs to the default branch's commit, so the pull request's commit is told by a status."""
    pull = job.open_pull()
    try:
        outcome = _judge(job, pull)
    except QuestwalkError:
        job.actions.set_status(pull.head.sha, "error", "The check could not be made")
        raise
    job.say(outcome)
    job.actions.set_status(pull.head.sha, "failure" if job.failed else "success", outcome)


def _judge(job: Job, pull: Pull) -> str:
    root, base = job.base.root, job.base.start
    if tasks_content(root, base) is None:
        return f"There is no {TASKS_FILE}, so the control plane is off"
    result = check_branch(root, pull.title, base, job.fetch(pull))
    if result.ok:
        return f"#{pull.number} is within {result.task or 'the part of PLAN.md that the overseer keeps'}"
    if admin := _approver(job, pull):
        return f"{admin} has approved {pull.head.sha} although it is out of scope"
    for violation in result.violations:
        job.fail(": ".join(filter(None, (violation.code, violation.path, violation.rule))))
    return f"Out of scope. An admin can approve it, or comment /approve-scope {pull.head.sha}"


def _approver(job: Job, pull: Pull) -> str | None:
    reviews = [(review.author, review.state, review.commit_id or "") for review in job.github.reviews(pull.number)]
    # Anyone with write access can edit an admin's old comment.
    unedited = (item for item in job.github.comments(pull.number) if item.updated_at == item.created_at)
    comments = [(comment.author, comment.text) for comment in unedited]
    return approver(load_tasks(job.base.root, job.base.start), pull.head.sha, reviews, comments)


LANE = Lane(
    name="policy-check",
    summary="Checks each pull request against its task in TASKS.yaml.",
    run=run,
    switch=None,
    check=True,
    inputs={"pr": "the pull request's number"},
    workflow=Workflow(
        on={**AFTER_RELAY, "issue_comment": {"types": ["created"]}},
        permissions={"pull-requests": "read", "statuses": "write"},
        when="github.event_name != 'issue_comment'"
        " || github.event.issue.pull_request && startsWith(github.event.comment.body, '/approve-scope')",
        minutes=10,
    ),
)
