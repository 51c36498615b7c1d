"""What `questwalk content` reads when it runs in a checkout, outside a lane."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_json
from pytest_questwalk.fleet import environment
from pytest_questwalk.fleet.content.backpressure import Dispatch, dispatch
from pytest_questwalk.fleet.content.proposal import Manifest, parse_proposal
from pytest_questwalk.fleet.content.threads import maintainers_words
from pytest_questwalk.fleet.content.triage import OpenIssue, TriagePlan, plan_triage
from pytest_questwalk.fleet.content.triage_config import Budget, Limits, TriageConfig
from pytest_questwalk.fleet.github.models import Issue
from pytest_questwalk.fleet.github.offline import NO_REPOSITORY
from pytest_questwalk.fleet.github.reader import GitHub
from pytest_questwalk.fleet.github.transport import Transport


def read_issue(root: Path, number: int) -> Issue:
    with _github(root) as github:
        return github.issue(number)


def read_proposal(root: Path, number: int) -> Manifest:
    with _github(root) as github:
        return parse_proposal(github.issue(number).text, *maintainers_words(github, number))


def triage(
    root: Path, config: TriageConfig, listing: Path | None, *, unlimited: bool = False
) -> tuple[TriagePlan, list[OpenIssue]]:
    """Of the issues in `listing`, else of those open on GitHub. The plan is as old as that data."""
    if listing:
        issues, listed = read_json(listing, list[OpenIssue]), datetime.fromtimestamp(listing.stat().st_mtime, UTC)
    else:
        with _github(root) as github:
            issues, listed = list(map(OpenIssue.of, github.issues())), datetime.now(UTC)
    config = replace(config, limits=Limits(max_issues_per_run=0)) if unlimited else config
    return plan_triage(issues, config, listed), issues


def dispatch_saved_plan(root: Path, config: TriageConfig, budget: Budget, open_pulls: int | None) -> Dispatch:
    """Nothing is dispatched if the plan cannot be read, or the open pull requests cannot be counted."""
    try:
        plan = read_json(root / config.output.plan, TriagePlan)
    except QuestwalkError as error:
        return Dispatch(datetime.now(UTC), open_pulls, warning=str(error))
    try:
        if open_pulls is None:
            with _github(root) as github:
                open_pulls = sum(config.labels.pr.lower() in pull.label_names for pull in github.pulls())
    except QuestwalkError as error:
        chosen = dispatch(plan, budget, None)
        return replace(chosen, warning=f"{chosen.warning} ({error})")
    return dispatch(plan, budget, open_pulls)


@contextmanager
def _github(root: Path) -> Iterator[GitHub]:
    if not (name := environment.repository_name(root)):
        raise QuestwalkError(NO_REPOSITORY)
    with closing(Transport(environment.default_token())) as transport:
        yield GitHub(transport, name)
