"""Everything that lanes read from one repository. Lists are whole: every page is read, or the call fails."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any
from urllib.parse import quote

import msgspec

from pytest_questwalk.fleet.github.models import (
    Approval,
    Authored,
    CheckRun,
    Comment,
    Issue,
    IssueEvent,
    Label,
    Permission,
    Pull,
    Repository,
    Review,
    Status,
    User,
    Variable,
)
from pytest_questwalk.fleet.github.transport import GitHubError, Transport
from pytest_questwalk.fleet.text import marker

ACTIONS_BOT = "github-actions[bot]"
# Oldest first, so that an item which is added while we read cannot push another onto a page already read.
OLDEST_FIRST = {"sort": "created", "direction": "asc"}


class GitHub:
    def __init__(self, transport: Transport, name: str) -> None:
        self.transport, self.name = transport, name
        self._permissions: dict[str, str] = {}

    @cached_property
    def repository(self) -> Repository:
        return self._get("", Repository)

    @cached_property
    def login(self) -> str:
        """Whose token this is. The token of Actions may not ask."""
        try:
            return decode(self.transport.request("GET", "/user").content, User).login
        except GitHubError as error:
            if error.status == 403 or (error.status == 401 and not self.transport.token):
                return ACTIONS_BOT
            raise

    def file(self, path: str) -> bytes | None:
        """A file at the tip of the default branch, or None if there is none."""
        try:
            raw = {"Accept": "application/vnd.github.raw+json"}
            return self.send("GET", f"/contents/{quote(path)}", headers=raw)
        except GitHubError as error:
            if error.status == 404:
                return None
            raise

    def issue(self, number: int) -> Issue:
        return self._get(f"/issues/{number}", Issue)

    def issues(self, state: str = "open", label: str | None = None) -> list[Issue]:
        """Oldest first, without pull requests."""
        query = {"state": state, **OLDEST_FIRST} | ({"labels": label} if label else {})
        return [issue for issue in self._list("/issues", Issue, **query) if issue.pull_request is None]

    def comments(self, number: int) -> list[Comment]:
        return self._list(f"/issues/{number}/comments", Comment)

    def events(self, number: int) -> list[IssueEvent]:
        return self._list(f"/issues/{number}/events", IssueEvent)

    def labels(self) -> list[Label]:
        return self._list("/labels", Label)

    def pull(self, number: int) -> Pull:
        return self._get(f"/pulls/{number}", Pull)

    def pulls(self, state: str = "open", branch: str | None = None) -> list[Pull]:
        """Oldest first. `branch` is one of this repository, never of a fork."""
        query = {"state": state, **OLDEST_FIRST}
        if not branch:
            return self._list("/pulls", Pull, **query)
        found = self._list("/pulls", Pull, head=f"{self.name.partition('/')[0]}:{branch}", **query)
        return [pull for pull in found if not pull.from_fork]

    def reviews(self, number: int) -> list[Review]:
        return self._list(f"/pulls/{number}/reviews", Review)

    def check_runs(self, commit: str) -> list[CheckRun]:
        return self._list(f"/commits/{commit}/check-runs", CheckRun, key="check_runs")

    def statuses(self, commit: str) -> list[Status]:
        """The latest of each context."""
        newest_first = self._list(f"/commits/{commit}/statuses", Status)
        return list({status.context: status for status in reversed(newest_first)}.values())

    def pull_at(self, commit: str, branch: str | None) -> Pull | None:
        """The open pull request whose head this is. An event of a workflow run does not name one from a fork."""
        return next((pull for pull in self.pulls() if (pull.head.sha, pull.head.ref) == (commit, branch)), None)

    def is_maintainer(self, user: User | None) -> bool:
        """Whether they may write. A comment's `author_association` would miss an organisation's private members."""
        if user is None:
            return False
        if user.login not in self._permissions:
            try:
                granted = self._get(f"/collaborators/{quote(user.login)}/permission", Permission).permission
            except GitHubError as error:
                if error.status != 404:
                    raise
                granted = "none"
            self._permissions[user.login] = granted
        return self._permissions[user.login] in ("admin", "write")

    def approvals(self, run_id: int) -> list[Approval]:
        return self._get(f"/actions/runs/{run_id}/approvals", list[Approval])

    def variables(self) -> dict[str, str] | None:
        """The repository's variables, or None if this token may not read them, as that of Actions may not."""
        try:
            return {item.name: item.value for item in self._list("/actions/variables", Variable, key="variables")}
        except GitHubError as error:
            if error.status in (401, 403, 404):
                return None
            raise

    def marked[Written: Authored](self, items: Iterable[Written], key: str) -> list[Written]:
        """Those that we wrote under a key. Anyone can type a marker, so the author counts too."""
        opening = marker(key)
        return [item for item in items if item.text.startswith(opening) and item.author in (ACTIONS_BOT, self.login)]

    def send(self, method: str, path: str, **options: Any) -> bytes:
        return self.transport.request(method, f"/repos/{self.name}{path}", **options).content

    def _get[T](self, path: str, shape: type[T]) -> T:
        return decode(self.send("GET", path), shape)

    def _list[T](self, path: str, shape: type[T], key: str | None = None, **query: str) -> list[T]:
        items: list[T] = []
        for page in self.transport.pages(f"/repos/{self.name}{path}", query):
            listed = bytes(decode(page, dict[str, msgspec.Raw])[key]) if key else page
            items += decode(listed, list[shape])  # type: ignore[valid-type]
        return items


def decode[T](body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=shape)
    except msgspec.DecodeError as error:
        raise GitHubError(f"GitHub's reply is not what its API describes: {error}") from error
