"""quest-perfection: each day, walk each character's neediest slice, and send what fails to the fix lane."""

import json
from dataclasses import replace

from pytest_questwalk import actions
from pytest_questwalk.ai.preflight import Preflight
from pytest_questwalk.errors import QuestwalkError, unknown_name
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.fleet.clone import Tree
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.lanes import quest_fix, quest_walkthrough
from pytest_questwalk.fleet.loop import daily, health, recording
from pytest_questwalk.fleet.loop.fixer import FIXER
from pytest_questwalk.fleet.loop.fixing import fix_slices
from pytest_questwalk.fleet.loop.walking import WALKER, runs_in
from pytest_questwalk.fleet.runner import working_as
from pytest_questwalk.ledger.book import open_book
from pytest_questwalk.ledger.changes import record_fix
from pytest_questwalk.ledger.format import Outcome
from pytest_questwalk.ledger.ranking import to_fix

PHASES = ("plan", "walk", "record")


def run(job: Job) -> None:
    match job.inputs.get("phase"):
        case "plan":
            shares = daily.shares(open_book(job.base.root))
            job.say(f"to walk: {', '.join(slice_id for share in shares.values() for slice_id in share)}")
            actions.set_output("characters", json.dumps(list(shares)))
        case "walk":
            daily.walk_share(job, job.inputs.get("character", ""))
        case "record":
            _record(job, runs_in(job.reports), health.check_model(job))
        case None:
            sealed, model = daily.walk_all(job)
            _record(job, [sealed], model)
        case other:
            raise QuestwalkError(unknown_name("phase", other, PHASES))


def _record(job: Job, runs: list[SealedRun], model: Preflight | None) -> None:
    tree = recording.record(job, runs, model)
    if job.is_on(quest_fix.SWITCH):
        _fix(job, tree, fix_id=f"attempt-{runs[-1].run.id}")
    recording.propose(job, tree, runs, name="daily")


def _fix(job: Job, tree: Tree, fix_id: str) -> None:
    """Whatever becomes of the fixes, the walk is still recorded. A proposed fix is judged once it has merged."""
    book = open_book(tree.root)
    try:
        with working_as(job, quest_fix.LANE):
            for attempt in fix_slices(job, book, to_fix(book)):
                outcome: Outcome = "proposed" if attempt.proposed else "round"
                record_fix(tree.root, attempt.slice_id, fix_id, outcome=outcome, asked=attempt.asked)
    except IdleError as reason:
        job.say(f"no more fixes today: {reason}")
    except QuestwalkError as error:
        job.fail(str(error))


LANE = Lane(
    name="quest-perfection",
    summary="Walks a slice for each character daily, keeps the ledger, and calls the fix lane.",
    run=run,
    switch="QUEST_PERFECTION_ENABLED",
    more_switches=(quest_fix.SWITCH,),
    inputs={
        "phase": "one job's part: plan, walk or record; blank does all three",
        "character": "whose share of the day the phase `walk` takes",
    },
    roles=(WALKER, FIXER),
    guardrails=(
        *quest_walkthrough.LANE.guardrails,
        "the circuit breaker hands a slice that fixes do not help to a person",
    ),
    workflow=replace(quest_walkthrough.LANE.workflow, on={"schedule": [{"cron": "0 11 * * *"}]}),
)
