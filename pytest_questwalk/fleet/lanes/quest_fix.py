"""quest-fix: repair what the ledger says is failing. The perfection loop calls it too."""

from pytest_questwalk.fleet.declaration import Workflow
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.loop.fixer import FIXER
from pytest_questwalk.fleet.loop.fixing import fix_slices
from pytest_questwalk.ledger.book import open_book
from pytest_questwalk.ledger.format import level_of
from pytest_questwalk.ledger.ranking import to_fix

SWITCH = "QUEST_FIX_ENABLED"


def run(job: Job) -> None:
    book = open_book(job.base.root)
    slices = to_fix(book)
    if "slice" in job.inputs:
        level = level_of(book.slice_named(job.inputs["slice"]))
        slices = [slice_id for slice_id in slices if level_of(slice_id) == level]
    if not slices:
        raise IdleError("the ledger has no failing quest here, outside the slices that are stuck")
    for attempt in fix_slices(job, book, slices, ask_again=True):
        if not attempt.proposed:
            job.say(f"{attempt.slice_id}: nothing to propose")


LANE = Lane(
    name="quest-fix",
    summary="Proposes repairs of failing quests, each proved by a second walk.",
    run=run,
    switch=SWITCH,
    inputs={"slice": "CHARACTER:LEVEL; blank is the worst slices, within the budget"},
    roles=(FIXER,),
    guardrails=(
        "an edit is kept only if its step then passes, and no step regresses, vanishes or is excused",
        "a call to a script that does not exist may go, but only in a pull request that a person merges",
        "only quests and their generated data; never a vendored page",
        "the caps of the budget",
    ),
    workflow=Workflow(permissions={"contents": "write", "pull-requests": "write"}, tools=("image",), minutes=120),
)
