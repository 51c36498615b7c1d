"""Why the loop stalls, and the one issue that says so. An expected stall keeps the run green."""

from typing import NoReturn

from pytest_questwalk.ai import preflight
from pytest_questwalk.ai.config import KEY_VARIABLE, OAUTH_VARIABLE, load_config
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.store import SealedRun
from pytest_questwalk.fleet.errors import IdleError
from pytest_questwalk.fleet.job import Job
from pytest_questwalk.markup import block

LABEL = "quest-loop-health"
KEY = f"questwalk {LABEL}"
REPLACE_CREDENTIAL = f"""\
1. Make a new token with `claude setup-token`, or a new API key.
2. Store it as the secret `{OAUTH_VARIABLE}` or `{KEY_VARIABLE}`. With neither, the loop runs with no model.
3. Run the workflow again, or wait for its next run."""


def check_model(job: Job) -> None:
    """One tiny call before any work."""
    code, message = preflight.preflight(load_config(job.base.root))
    if code == preflight.RATE_LIMITED:
        raise IdleError(f"the model is rate-limited, and the next run tries again: {message}")
    if code == preflight.BROKEN_CREDENTIAL:
        _stall(job, "The model's credential is refused", f"{block(message)}\n\n{REPLACE_CREDENTIAL}")
    if code != preflight.WORKING:
        raise QuestwalkError(f"the preflight failed: {message}")


def check_progress(job: Job, sealed: SealedRun) -> None:
    """A run that judged at least one quest closes the issue."""
    errors = [quest.error for quest in sealed.quests() if quest.verdict == "error"]
    if len(errors) == len(sealed.records):
        causes = block("\n".join(dict.fromkeys(errors)))
        _stall(job, "No quest could be walked", f"{causes}\n\n`questwalk doctor` says what a machine lacks.")
    for issue in job.issues.find(KEY):
        with job.item(f"#{issue.number}"):
            job.issues.close(issue.number, "completed", key=KEY)


def _stall(job: Job, cause: str, details: str) -> NoReturn:
    with job.item(LABEL):
        ending = "This issue closes itself after the next run that walks a quest."
        job.issues.open(KEY, f"The quest loop has stalled: {cause}", f"{details}\n\n{ending}", [LABEL, "automated"])
    raise IdleError(cause[0].lower() + cause[1:])
