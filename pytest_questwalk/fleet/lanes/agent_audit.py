"""agent-audit: the checks by code, then a role that may only propose tightening. A person merges."""

from datetime import UTC, datetime

from msgspec import Struct

from pytest_questwalk.control.audit import audit
from pytest_questwalk.files import read_text, to_json
from pytest_questwalk.fleet import roles
from pytest_questwalk.fleet.content.tightening import PROMPT_FILE, Tightening, tighten
from pytest_questwalk.fleet.declaration import Role, Workflow
from pytest_questwalk.fleet.errors import IdleError, OutOfScopeError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.scope import Scope
from pytest_questwalk.fleet.writers.pulls import Proposal
from pytest_questwalk.markup import markdown
from pytest_questwalk.prose.rewrite import rewrite

AUDITOR = Role(name="agent-auditor")
MOST_CHANGES = 5


class Advice(Struct):
    summary: str
    changes: list[Tightening] = []


def run(job: Job) -> None:
    findings = audit(job.base.root, [label.name for label in job.github.labels()])
    for finding in findings:
        (job.fail if finding.level == "error" else job.warn)(f"{finding.file}:{finding.line}: {finding.message}")
    job.say(f"the checks by code found {len(findings) or 'nothing'}")
    if waiting := job.pulls.mine():
        raise IdleError(f"#{waiting[0].number} still awaits a person")
    task = f"Audit the fleet, and propose {MOST_CHANGES} changes at most. Code has found:\n{to_json(findings)}"
    if not (work := roles.ask(job, AUDITOR, task, Advice)):
        return
    job.say(work.answer.summary)
    changes, tree = work.answer.changes[:MOST_CHANGES], job.tree()
    for change in changes:
        if not (PROMPT_FILE.fullmatch(change.file) and (tree.root / change.file).is_file()):
            raise OutOfScopeError(f"out of scope: {change.file}: not a role or skill of this repository")
        rewrite(tree.root / change.file, tighten(read_text(tree.root / change.file), change))
    reasons = "\n".join(markdown(t"- {change.file:code}: {change.why}") for change in changes)
    proposal = Proposal(
        branch=f"chore/agent-audit-{datetime.now(UTC).date()}",
        title="chore(agents): tighten the roles",
        body=markdown(t"{work.answer.summary:prose}\n\n{reasons:markdown}"),
        labels=["auto:agents"],
        scope=Scope(allow=[change.file for change in changes], content_only=False),
    )
    job.pulls.open(tree, proposal)


LANE = Lane(
    name="agent-audit",
    summary="Checks the fleet against its registry, and proposes tighter roles.",
    run=run,
    switch="AGENT_AUDIT_ENABLED",
    roles=(AUDITOR,),
    autonomy="L1",
    guardrails=("code applies only fewer tools and more prohibitions", "never a workflow", "a person merges"),
    workflow=Workflow(
        on={"schedule": [{"cron": "0 6 * * 1"}]},
        permissions={"contents": "write", "issues": "read", "pull-requests": "write"},
    ),
)
