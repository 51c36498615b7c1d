"""content-auto-merge: the one way in which a lane's pull request merges with no person."""

from pytest_questwalk.control.policy import check_branch
from pytest_questwalk.control.tasks import tasks_content
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.fleet.declaration import Workflow
from pytest_questwalk.fleet.errors import IdleError, OutOfScopeError
from pytest_questwalk.fleet.github.models import NEEDS_HUMAN, Pull
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.merge_policies import POLICIES, MergePolicy
from pytest_questwalk.fleet.relay import AFTER_RELAY
from pytest_questwalk.fleet.scope import refuse
from pytest_questwalk.fleet.waiting import wait_for_checks, with_merge_state
from pytest_questwalk.markup import markdown

SWITCHES = tuple(dict.fromkeys(policy.switch for policy in POLICIES))


def run(job: Job) -> None:
    judged = job.open_pull()
    policy = _policy_of(job, judged)
    variables = job.pulls.pusher.variables()
    _guard(job, judged, policy, job.base.start)
    _await_checks(job, judged)

    # Up to 25 minutes have passed, so nothing that was read before counts any more.
    pull = with_merge_state(job, judged.number)
    if pull.head.sha != judged.head.sha or _policy_of(job, pull) != policy:
        raise IdleError(f"#{pull.number} has changed meanwhile; the run for that change decides")
    if variables and (job.pulls.pusher.variables() or {}).get(policy.switch) != variables.get(policy.switch):
        raise IdleError(f"{policy.switch} was changed meanwhile")
    _guard(job, pull, policy, job.live_tip())
    if pull.mergeable_state not in ("behind", "dirty"):
        job.pulls.merge(pull)
    # A merge with the token of Actions raises no push event. It is always a sweep of all pull requests,
    # because a run that waits for its turn is dropped when the next one comes.
    job.actions.dispatch("pr-freshness")


def _policy_of(job: Job, pull: Pull) -> MergePolicy:
    held = {"not open": pull.state != "open", "a draft": pull.draft, f"labelled {NEEDS_HUMAN}": pull.needs_human}
    for reason in filter(held.get, held):
        raise IdleError(f"#{pull.number} is {reason}")
    for policy in POLICIES:
        if policy.matches(pull) and job.is_on(policy.switch):
            return policy
    raise IdleError(f"no policy that is switched on matches #{pull.number}")


def _guard(job: Job, pull: Pull, policy: MergePolicy, base: str) -> None:
    """An admin's approval of the scope is never asked for: what it passes, a person merges."""
    root, default = job.base.root, job.github.repository.default_branch
    try:
        if pull.from_fork or pull.base.ref != default or not pull.head.ref.startswith(policy.branches):
            branches = " or ".join(f"{start}*" for start in policy.branches)
            raise OutOfScopeError(f"it must go from a branch {branches} of this repository into {default}")
        head = job.fetch(pull)
        refuse(policy.scope(root).judge(root, base, head))
        if tasks_content(root, base) is not None:
            refuse(check_branch(root, pull.title, base, head).violations)
    except OutOfScopeError as error:
        why = markdown(t"The policy {policy.name:code} does not let this merge by itself.\n\n{error.cause:block}")
        job.issues.hand_over(pull.number, "questwalk auto-merge", why)
        raise


def _await_checks(job: Job, pull: Pull) -> None:
    checks = wait_for_checks(job, pull.head.sha)
    if checks.failed:
        job.issues.label(pull.number, add=["ci-failed"])
        raise QuestwalkError(f"checks did not pass on #{pull.number}: {', '.join(checks.failed)}")
    if checks.awaited:
        awaited = ", ".join(checks.awaited)
        raise (
            IdleError(f"would wait for {awaited}") if job.dry_run else QuestwalkError(f"gave up waiting for {awaited}")
        )
    job.issues.label(pull.number, remove=["ci-failed"])


LANE = Lane(
    name="content-auto-merge",
    summary="Squash-merges a lane's pull request once its scope, task and checks hold.",
    run=run,
    switch=None,
    more_switches=SWITCHES,
    any_switch=True,
    inputs={"pr": "the pull request's number"},
    autonomy="L3",
    guardrails=(
        "a switch per policy; only a lane's own branch of this repository",
        "the smuggle guard and the task policy, by the default branch's rules",
        "named checks must succeed on the very commit that is merged",
    ),
    workflow=Workflow(
        on=AFTER_RELAY,
        permissions={
            "contents": "write",
            "pull-requests": "write",
            "checks": "read",
            "statuses": "read",
            "actions": "write",
        },
        minutes=35,
    ),
)
