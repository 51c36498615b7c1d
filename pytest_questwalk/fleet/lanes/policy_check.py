"""policy-check: a pull request does one ready task of TASKS.yaml, within that task's paths."""

from pytest_questwalk.control.policy import approver, check_branch
from pytest_questwalk.control.tasks import TASKS_FILE, load_tasks, tasks_content
from pytest_questwalk.fleet.declaration import Workflow
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.github.models import Pull
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.markup import code


def run(job: Job) -> None:
    pull = job.open_pull()
    root, base = job.base.root, job.base.start
    if tasks_content(root, base) is None:
        raise IdleError(f"there is no {TASKS_FILE}, so the control plane is off")
    result = check_branch(root, pull.title, base, job.fetch(pull))
    if result.ok:
        job.say(f"#{pull.number} is within {result.task or 'the part of PLAN.md that the overseer keeps'}")
    elif admin := _approver(job, pull):
        job.say(f"{admin} has approved {pull.head.sha} although it is out of scope")
    else:
        for violation in result.violations:
            job.fail(": ".join(filter(None, (violation.code, violation.path, violation.rule))))
        command = code(f"/approve-scope {pull.head.sha}")
        job.say(f"An admin can pass this commit with an approving review, or with the comment {command} and a re-run.")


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
        on={
            # This event runs the default branch's workflow, and the lane runs none of the pull request's code.
            "pull_request_target": {"types": ["opened", "reopened", "synchronize", "edited"]},
            "pull_request_review": {"types": ["submitted", "dismissed"]},
        },
        permissions={"pull-requests": "read"},
        minutes=10,
    ),
)
