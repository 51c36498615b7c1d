"""Running a lane: the gate, then the lane's own work, then the exit code."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pytest_questwalk.ai.usage import usage_folder
from pytest_questwalk.control.switches import why_frozen, why_off
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.fleet import environment
from pytest_questwalk.fleet.errors import IdleError, MovedError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.fleet.lane import Lane
from pytest_questwalk.fleet.usage import report_usage


def run_lane(lane: Lane, root: Path, given: Mapping[str, str], dry_run: bool) -> int:
    """0 if the lane worked or idled, 1 if it failed."""
    event = environment.read_event()
    with ExitStack() as cleanup:
        job = Job(lane, root, event, environment.lane_inputs(lane, event, given), dry_run, cleanup)
        try:
            _pass_gate(job, lane)
            with working_as(job, lane):
                lane.run(job)
        except IdleError as reason:
            if lane.check and isinstance(reason, MovedError):
                job.fail(str(reason))
            else:
                job.say(f"idle: {reason}")
        except QuestwalkError as error:
            job.fail(str(error))
        return int(job.failed)


@contextmanager
def working_as(job: Job, lane: Lane) -> Iterator[None]:
    """Open pull requests, and account for model calls, in a lane's name. This is also how one lane calls another."""
    caller, folder = job.lane, usage_folder()
    # A usage folder of its own, so that nobody else's calls are put on this lane's pull requests.
    job.lane, os.environ["AI_USAGE_DIR"] = lane, str(folder / lane.name)
    try:
        if lane.pushes:
            job.pulls.finish_interrupted()
        yield
    finally:
        if lane.roles and not job.dry_run:
            report_usage(job.root, job.issues, job.number("pr"), "event")
        job.lane, os.environ["AI_USAGE_DIR"] = caller, str(folder)


def _pass_gate(job: Job, lane: Lane) -> None:
    """The switch comes first, so that a lane which is off needs no token and makes no request."""
    reasons = [why_off([switch], os.environ) for switch in lane.gate]
    if reasons and all(reasons):
        raise IdleError("\n".join(map(str, reasons)))
    if job.repository:
        job.say(f"working on {job.github.repository.full_name}")  # a bad token fails here, and is no freeze
    if not lane.check and (reason := why_frozen(job.read_tasks)):
        if lane.halted:
            lane.halted(job, reason)
        raise IdleError(reason)
