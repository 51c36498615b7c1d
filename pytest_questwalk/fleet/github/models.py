"""The parts of GitHub's replies and events that lanes read."""

from datetime import datetime
from typing import Any

from msgspec import Struct

NEEDS_HUMAN = "needs-human"


class User(Struct):
    login: str
    type: str = "User"


class Label(Struct):
    name: str


class Authored(Struct, kw_only=True):
    user: User | None = None
    """None if the account was deleted."""
    body: str | None = None
    html_url: str = ""

    @property
    def author(self) -> str:
        return self.user.login if self.user else "ghost"

    @property
    def by_bot(self) -> bool:
        return self.user is not None and self.user.type == "Bot"

    @property
    def text(self) -> str:
        """The body. The web form saves it with CRLF."""
        return (self.body or "").replace("\r\n", "\n")


class Comment(Authored, kw_only=True):
    id: int
    created_at: datetime
    updated_at: datetime


class Review(Authored, kw_only=True):
    state: str
    commit_id: str | None


class Thread(Authored, kw_only=True):
    """What issues and pull requests have in common."""

    number: int
    title: str
    state: str
    labels: list[Label]
    created_at: datetime
    updated_at: datetime

    @property
    def label_names(self) -> frozenset[str]:
        """In lower case, as GitHub compares them."""
        return frozenset(label.name.lower() for label in self.labels)

    @property
    def needs_human(self) -> bool:
        return NEEDS_HUMAN in self.label_names


class Issue(Thread, kw_only=True):
    pull_request: dict[str, Any] | None = None
    """Set if this is a pull request, which GitHub lists among the issues."""


class RepositoryName(Struct):
    full_name: str


class Repository(RepositoryName):
    default_branch: str
    clone_url: str


class Tip(Struct):
    ref: str
    sha: str
    repo: RepositoryName | None = None


class Pull(Thread, kw_only=True):
    head: Tip
    base: Tip
    draft: bool = False
    merged_at: datetime | None = None
    mergeable_state: str = "unknown"
    """Only in a pull request that was read by number, and `unknown` until GitHub has worked it out."""

    @property
    def from_fork(self) -> bool:
        return self.head.repo is None or self.head.repo != self.base.repo


class IssueEvent(Struct):
    event: str
    created_at: datetime
    actor: User | None = None
    label: Label | None = None


class App(Struct):
    slug: str = ""


class CheckRun(Struct):
    id: int
    name: str
    status: str
    conclusion: str | None
    app: App | None = None


class Status(Struct):
    """A commit status: the older kind of check, which many outside services still use."""

    context: str
    state: str
    creator: User | None = None


class Permission(Struct):
    permission: str


class WorkflowRun(Struct):
    head_sha: str
    head_branch: str | None = None


class Environment(Struct):
    name: str = ""


class Approval(Struct):
    """A reviewer's answer to a job that waited for an environment."""

    state: str
    user: User
    environments: list[Environment]


class Variable(Struct):
    name: str
    value: str


class Event(Struct, kw_only=True):
    """What started the run. It may be stale: take the number from it, and read the state live."""

    name: str = ""
    action: str = ""
    issue: Issue | None = None
    pull_request: Pull | None = None
    workflow_run: WorkflowRun | None = None
    comment: Comment | None = None
    label: Label | None = None
    sender: User | None = None
    inputs: dict[str, str | bool | int | None] | None = None
