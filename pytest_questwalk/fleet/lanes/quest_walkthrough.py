"""quest-walkthrough: walk one slice on request, and record it."""

from pytest_questwalk.evidence.seal import KEY_VARIABLE
from pytest_questwalk.fleet.declaration import Workflow
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.loop import health, recording
from pytest_questwalk.fleet.loop.walking import AGENT_VARIABLE, WALKER, chosen_agent, walk
from pytest_questwalk.ledger.book import open_book
from pytest_questwalk.ledger.ranking import ranked
from pytest_questwalk.ledger.selection import select


def run(job: Job) -> None:
    slices = [job.inputs["slice"]] if "slice" in job.inputs else ranked(open_book(job.base.root))[:1]
    selection = select(job.base.root, slices=slices, quests=[])
    if not selection.pages:
        raise IdleError("no slice needs a walk")
    model = health.check_model(job)
    runs = [walk(job, job.base.root, selection, chosen_agent(job, model_works=not model))]
    recording.propose(job, recording.record(job, runs, model), runs, " ".join(plan.id for plan in selection.slices))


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
        variables=(AGENT_VARIABLE,),
        secrets=(KEY_VARIABLE,),
        tools=("image", "browser"),
        minutes=120,
        keeps_reports=True,
    ),
)
