"""quest-walkthrough: walk one slice on request, and record it."""

from pytest_questwalk.evidence.seal import KEY_VARIABLE
from pytest_questwalk.fleet.declaration import Workflow
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.loop import cycle
from pytest_questwalk.fleet.loop.walking import WALKER
from pytest_questwalk.ledger.ranking import ranked


def run(job: Job) -> None:
    tree, book = cycle.open_ledger(job)
    slices = [job.inputs["slice"]] if "slice" in job.inputs else ranked(book)[:1]
    sealed = cycle.walk_and_record(job, tree, slices, window=0)
    cycle.propose_record(job, tree, sealed, name=" ".join(plan.id for plan in sealed.run.slices))


LANE = Lane(
    name="quest-walkthrough",
    summary="Walks one whole slice, and proposes its report and the ledger.",
    run=run,
    switch="QUEST_WALKTHROUGH_ENABLED",
    inputs={"slice": "CHARACTER:LEVEL, or a character; blank is the slice that most needs a walk"},
    roles=(WALKER,),
    guardrails=("writes only reports, the ledger and the dashboard", "the ledger takes only sealed evidence"),
    workflow=Workflow(
        permissions={"contents": "write", "pull-requests": "write", "issues": "write"},
        variables=(cycle.AGENT_VARIABLE,),
        secrets=(KEY_VARIABLE,),
        tools=("image", "browser"),
        minutes=120,
        keeps_reports=True,
    ),
)
