"""quest-perfection: each day, walk each character's neediest slice, and send what fails to the fix lane."""

from dataclasses import replace

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.fleet.clone import Tree
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.lanes import quest_fix, quest_walkthrough
from pytest_questwalk.fleet.loop import cycle
from pytest_questwalk.fleet.loop.fixing import FIXER, fix_slices
from pytest_questwalk.fleet.loop.walking import WALKER
from pytest_questwalk.fleet.runner import working_as
from pytest_questwalk.ledger.book import open_book
from pytest_questwalk.ledger.changes import record_fix
from pytest_questwalk.ledger.ranking import per_character, to_fix


def run(job: Job) -> None:
    tree, book = cycle.open_ledger(job)
    slices = per_character(book)[: book.caps.max_walkthroughs_per_run or None]
    sealed = cycle.walk_and_record(job, tree, slices, window=book.caps.max_quests_per_slice)
    if job.is_on(quest_fix.SWITCH):
        _fix(job, tree, attempt=f"attempt-{sealed.run.id}")
    cycle.propose_record(job, tree, sealed, name="daily")


def _fix(job: Job, tree: Tree, attempt: str) -> None:
    """Whatever becomes of the fixes, the walk is still recorded. A proposed fix counts only once it has merged."""
    book = open_book(tree.root)
    in_vain: list[str] = []
    try:
        with working_as(job, quest_fix.LANE):
            fix_slices(job, book, to_fix(book), in_vain)
    except IdleError as reason:
        job.say(f"no more fixes today: {reason}")
    except QuestwalkError as error:
        job.fail(str(error))
    for slice_id in in_vain:
        record_fix(tree.root, slice_id, attempt)


LANE = Lane(
    name="quest-perfection",
    summary="Walks a slice for each character daily, keeps the ledger, and calls the fix lane.",
    run=run,
    switch="QUEST_PERFECTION_ENABLED",
    more_switches=(quest_fix.SWITCH,),
    roles=(WALKER, FIXER),
    guardrails=(
        *quest_walkthrough.LANE.guardrails,
        "the circuit breaker hands a slice that fixes do not help to a person",
    ),
    workflow=replace(quest_walkthrough.LANE.workflow, on={"schedule": [{"cron": "0 11 * * *"}]}),
)
