"""overseer: keeps the marked part of PLAN.md up to date, in one pull request that a person merges."""

from pytest_questwalk.control.overseer import oversee
from pytest_questwalk.control.plan_file import PLAN_FILE, TITLE_PREFIX, split_plan
from pytest_questwalk.control.plan_text import State, read_state
from pytest_questwalk.control.tasks import TASKS_FILE, tasks_content
from pytest_questwalk.files import decode, to_json
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.declaration import Role, Workflow
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.scope import Scope
from pytest_questwalk.fleet.writers.pulls import Proposal
from pytest_questwalk.guard.changes import file_at
from pytest_questwalk.markup import block
from pytest_questwalk.prose.rewrite import as_saved

BRANCH = "automated/overseer"
OVERSEER = Role(name="overseer", turns=8)


def run(job: Job) -> None:
    root, base = job.base.root, job.base.start
    if tasks_content(root, base) is None:
        raise IdleError(f"there is no {TASKS_FILE}, so the control plane is off")
    saved = file_at(root, base, PLAN_FILE) or b""
    oversight = oversee(root, decode(saved, PLAN_FILE), base, assess=lambda state: _assess(job, state))
    if oversight.plan is None:
        raise IdleError("nothing significant has happened")
    tree, state = job.tree(), oversight.state
    tree.apply({PLAN_FILE: as_saved(saved, oversight.plan)})
    deviations = block("\n".join(map(str, state.deviations))) if state.deviations else "There is no deviation."
    proposal = Proposal(
        branch=BRANCH,
        title=f"{TITLE_PREFIX} The plan is {state.status.replace('_', ' ')}",
        body=f"{PLAN_FILE} as of {state.commit}.\n\n{deviations}",
        labels=("automated", "auto:plan"),
        scope=Scope(allow=[PLAN_FILE], content_only=False),
    )
    job.pulls.open(tree, proposal, replace=True)


def _assess(job: Job, state: State) -> str:
    """Only news is worth a model call and a push: the open pull request may say all this already."""
    for pull in job.github.pulls(branch=BRANCH):
        proposed = decode(file_at(job.base.root, job.fetch(pull), PLAN_FILE) or b"", PLAN_FILE)
        if pull.needs_human or read_state(split_plan(proposed).marked) == state:
            raise IdleError(f"#{pull.number} waits for a person")
    try:
        work = roles.ask(job, OVERSEER, f"Assess this state of the plan.\n\n{to_json(state)}", roles.Summary)
    except roles.RoleError as error:
        job.warn(str(error))
        return ""
    return work.answer.summary if work else ""


LANE = Lane(
    name="overseer",
    summary="Reports progress and deviations from TASKS.yaml in PLAN.md.",
    run=run,
    switch="OVERSEER_ENABLED",
    roles=(OVERSEER,),
    guardrails=("changes only the marked part of PLAN.md", "a person merges"),
    workflow=Workflow(
        on={"schedule": [{"cron": "17 */2 * * *"}]}, permissions={"contents": "write", "pull-requests": "write"}
    ),
)
