"""Why the loop is unwell, and the one issue that says so. A walk needs no model, so no trouble with one stops it."""

from collections.abc import Sequence

from pytest_questwalk.ai import preflight
from pytest_questwalk.ai.config import KEY_VARIABLE, OAUTH_VARIABLE, has_credential, load_config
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


def check_model(job: Job) -> preflight.Preflight | None:
    """One tiny call before any work. Returns what is wrong with the model, if one is to be used."""
    if job.dry_run or not has_credential():
        return None
    found = preflight.preflight(load_config(job.base.root))
    if found.code == preflight.WORKING:
        return None
    (job.fail if found.code == preflight.UNKNOWN else job.warn)(f"going on with no model: {found.message}")
    return found


def report(job: Job, runs: Sequence[SealedRun], model: preflight.Preflight | None) -> None:
    """Open the issue, or close it. The lane stops here if no quest could be walked."""
    errors = [quest.error for sealed in runs for quest in sealed.quests() if quest.verdict == "error"]
    if len(errors) == sum(len(sealed.records) for sealed in runs):
        causes = block("\n".join(dict.fromkeys(errors)) or "No walk left any evidence; see the run's log.")
        _open(job, "No quest could be walked", f"{causes}\n\n`questwalk doctor` says what a machine lacks.")
        raise IdleError("no quest could be walked")
    if model and model.code == preflight.BROKEN_CREDENTIAL:
        _open(job, "The model's credential is refused", f"{block(model.message)}\n\n{REPLACE_CREDENTIAL}")
        return
    for issue in job.issues.find(KEY):
        with job.item(f"#{issue.number}"):
            job.issues.close(issue.number, "completed", key=KEY)


def _open(job: Job, cause: str, details: str) -> None:
    with job.item(LABEL):
        ending = "This issue closes itself after the next sound run."
        job.issues.open(KEY, f"The quest loop is unwell: {cause}", f"{details}\n\n{ending}", [LABEL, "automated"])
