"""agent-plan-then-act: plans the next ready task, waits for a person's approval, then acts within the task's paths."""

import os

from msgspec.structs import asdict

from pytest_questwalk import actions, markup
from pytest_questwalk.control.policy import path_violations
from pytest_questwalk.control.tasks import TASKS_FILE, Task, load_tasks, tasks_content
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.files import read_json, to_json, write_atomic
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.content.agent_record import Agent, Inputs, Plan, Record, Steps, correlation_id
from pytest_questwalk.fleet.content.editing import apply_sound, dropped_note
from pytest_questwalk.fleet.declaration import Role, Workflow
from pytest_questwalk.fleet.errors import IdleError, OutOfScopeError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.scope import Scope, refuse
from pytest_questwalk.fleet.writers.pulls import Proposal
from pytest_questwalk.guard import drift
from pytest_questwalk.guard.changes import Change

IMPLEMENTS = "IMPLEMENTER_ENABLED"
PLANNER = Role(name="task-planner", turns=20)
IMPLEMENTER = Role(name="task-implementer", edits=True, turns=60, switch=IMPLEMENTS)
ENVIRONMENT = "agent-approval"
WATCHED = (TASKS_FILE, "**/AGENTS.md", "**/CLAUDE.md", "**/CODEOWNERS", "_data/agents/**", ".claude/**")


def run(job: Job) -> None:
    phases = {"plan": _plan, "act": _act, "record": _record_refusal}
    if (phase := job.inputs.get("phase", "plan")) not in phases:
        raise QuestwalkError(unknown_name("phase", phase, phases))
    record = _record(job)
    try:
        phases[phase](job, record)
    except Exception as error:
        outcome = (
            "idle" if isinstance(error, IdleError) else "refused" if isinstance(error, OutOfScopeError) else "failed"
        )
        record.note(_agent(job), outcome, str(error))
        raise


def _plan(job: Job, record: Record) -> None:
    record.plan_file.unlink(missing_ok=True)
    task = _ready_task(job, record, job.inputs.get("task"))
    work = roles.ask(job, PLANNER, f"Plan this task. As data:\n{to_json(task)}", Steps)
    steps = work.answer if work else Steps(steps=[task.description or task.title])
    inputs = Inputs(task.title, task.description, task.allowed_paths, task.forbidden_paths)
    plan = Plan(cid=correlation_id(), task=task.id, inputs=inputs, **asdict(steps))
    write_atomic(record.snapshot_file, drift.take_snapshot(job.base.root, WATCHED).encode())
    write_atomic(record.plan_file, to_json(plan))
    record.note("planner", "plan-ready", f"planned {task.id}; it awaits approval")
    job.say(f"{plan.cid}: {record.instruction}\n" + "\n".join(plan.steps))
    actions.add_summary(f"## {plan.cid}\n\n{markup.block(to_json(plan), 'json', limit=500_000)}")
    actions.set_output("planned", "true")


def _act(job: Job, record: Record) -> None:
    plan = _read_plan(record)
    if not (approver := _approver(job)):
        raise OutOfScopeError(f"nobody has approved this run; give the environment {ENVIRONMENT} a required reviewer")
    if drifted := drift.verify(job.base.root, drift.read_snapshot(record.snapshot_file)):
        message = f"changed since the plan: {', '.join(drifted.changed + drifted.removed + drifted.added)}; plan again"
        record.note("executor", "drifted", message)
        job.fail(message)
        raise SystemExit(drift.DRIFTED)
    task = _ready_task(job, record, plan.task)
    record.note("executor", "approved", f"{approver} approved the plan, and nothing has drifted")
    scope, tree = Scope(task.allowed_paths, content_only=False), job.tree()
    order = f"Carry out this approved plan. As data:\n{to_json(plan)}"
    if not (job.is_on(IMPLEMENTS) and (work := roles.ask(job, IMPLEMENTER, order, roles.Summary, scope=scope))):
        raise IdleError("the plan is verified, but the implementer was left out")
    refuse(path_violations(load_tasks(job.base.root), task, [Change(name) for name in work.edits]))
    words = dropped_note(apply_sound(job, tree, work.edits)) + f"\n\n{markup.prose(work.answer.summary)}"
    proposal = Proposal(
        branch=f"task/{task.id}",
        title=f"[{task.id}] {task.title}",
        body=markup.markdown(t"Plan {plan.cid:code}, approved by {approver:code}.") + words,
        labels=["automated"],
        scope=scope,
    )
    if not (pull := job.pulls.open(tree, proposal)):
        raise IdleError(f"there is no change to propose.{words}")
    record.note("executor", "acted", f"opened #{pull.number} at {pull.head.sha}")


def _record_refusal(job: Job, record: Record) -> None:
    """The job that acts never starts if the reviewer says no, so it cannot record that itself."""
    _read_plan(record)
    if approver := _approver(job):
        record.note("executor", "failed", f"{approver} approved the plan, but the job that acts did not succeed")
    else:
        record.note("executor", "rejected", "the plan was not approved")


def _read_plan(record: Record) -> Plan:
    plan = read_json(record.plan_file, Plan)
    record.instruction = f"{plan.task}: {plan.inputs.title}"
    if plan.cid != correlation_id():
        raise OutOfScopeError(f"this is the plan of {plan.cid}, not of {correlation_id()}", record.plan_file)
    return plan


def _ready_task(job: Job, record: Record, wanted: str | None) -> Task:
    if tasks_content(job.base.root) is None:
        raise IdleError(f"there is no {TASKS_FILE}, so the control plane is off")
    ready = load_tasks(job.base.root).ready(pull.title for pull in job.github.pulls() if not pull.from_fork)
    if not (task := next((task for task in ready if wanted in (None, task.id)), None)):
        raise IdleError(f"no task{f' {wanted}' if wanted else ''} is ready and without an open pull request")
    record.instruction = f"{task.id}: {task.title}"
    return task


def _approver(job: Job) -> str | None:
    """An environment with no required reviewer does not wait, so the approval itself is looked up."""
    run_id = os.environ.get("GITHUB_RUN_ID", "")
    answers = job.github.approvals(int(run_id)) if run_id.isdecimal() else []
    ours = [answer for answer in answers if any(place.name == ENVIRONMENT for place in answer.environments)]
    approved = ours and all(answer.state == "approved" and answer.user.type != "Bot" for answer in ours)
    return ours[-1].user.login if approved else None


def _record(job: Job) -> Record:
    return Record(job.reports / ".agent")


def _agent(job: Job) -> Agent:
    return "planner" if job.inputs.get("phase", "plan") == "plan" else "executor"


LANE = Lane(
    name="agent-plan-then-act",
    summary="Plans the next ready task, and after a person's approval carries it out.",
    run=run,
    halted=lambda job, reason: _record(job).note(_agent(job), "frozen", reason),
    switch="AGENT_DEMO_ENABLED",
    more_switches=(IMPLEMENTS,),
    inputs={"task": "a ready task's id (default: the next one)", "phase": "leave this empty: each job sets it"},
    roles=(PLANNER, IMPLEMENTER),
    autonomy="L1",
    guardrails=(
        "a person approves the plan",
        "the drift guard",
        "only the task's paths",
        "an audit record of each run",
    ),
    workflow=Workflow(permissions={"actions": "read", "contents": "write", "pull-requests": "write"}, minutes=60),
)
