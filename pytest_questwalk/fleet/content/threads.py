"""Reading the issue that a lane was called for."""

from pytest_questwalk.fleet.errors import HeldError
from pytest_questwalk.fleet.github.models import NEEDS_HUMAN, Issue
from pytest_questwalk.fleet.github.reader import GitHub


def workable_issue(github: GitHub, number: int) -> Issue:
    """The issue as it is now. Asked before a role is, so that no call is paid for that could not be acted on."""
    issue = github.issue(number)
    if issue.pull_request is not None or issue.state != "open":
        raise HeldError(f"#{number} is not an open issue")
    if issue.needs_human:
        raise HeldError(f"#{number} has the label {NEEDS_HUMAN}")
    return issue


def maintainers_words(github: GitHub, number: int) -> list[str]:
    """A lane's account may be a maintainer too, so comments that open with a marker are left out."""
    comments = github.comments(number)
    return [
        comment.text
        for comment in comments
        if not comment.text.startswith("<!--") and github.is_maintainer(comment.user)
    ]
