"""One run of one lane: all that its `run` function can see and do."""

import os
import textwrap
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pytest_questwalk import actions
from pytest_questwalk.ai.config import variable
from pytest_questwalk.ai.cost_cap import CostCap
from pytest_questwalk.ai.secrets import mask
from pytest_questwalk.control.switches import why_off
from pytest_questwalk.control.tasks import TASKS_FILE, tasks_content
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.fleet import environment
from pytest_questwalk.fleet.clone import FOLDER_PREFIX, Clone, Tree, as_in_repository
from pytest_questwalk.fleet.declaration import Declaration
from pytest_questwalk.fleet.errors import HeldError, IdleError, MovedError
from pytest_questwalk.fleet.github.models import Event, Pull
from pytest_questwalk.fleet.github.offline import NO_REPOSITORY, NoGitHub
from pytest_questwalk.fleet.github.reader import GitHub
from pytest_questwalk.fleet.github.transport import GitHubError, Transport
from pytest_questwalk.fleet.settings import FleetSettings
from pytest_questwalk.fleet.text import has_command
from pytest_questwalk.fleet.usage import report_usage
from pytest_questwalk.fleet.writers.actions import ActionsWriter
from pytest_questwalk.fleet.writers.issues import IssueWriter
from pytest_questwalk.fleet.writers.pulls import PullWriter
from pytest_questwalk.fleet.writers.write_gate import WriteGate
from pytest_questwalk.markup import log_line
from pytest_questwalk.runner.setup import merge
from pytest_questwalk.settings import Settings, load_table

PACKAGES_VARIABLE = "QUEST_WALK_PACKAGES"


class Job:
    def __init__(
        self, lane: Declaration, root: Path, event: Event, inputs: Mapping[str, str], dry_run: bool, cleanup: ExitStack
    ) -> None:
        self.lane, self.event, self.inputs, self.dry_run = lane, event, inputs, dry_run
        self.root = root
        """Where the command was run. A lane writes only `reports` there, and reads the repository from `base`."""
        self.reports = root / "reports"
        """What outlives the job goes here; a workflow with `keeps_reports` uploads it."""
        self.budget_share = 1.0
        """Of `max-cost-usd`, where the jobs of a matrix divide it."""
        self.failed = False
        self.cleanup = cleanup
        self.repository = environment.repository_name(root)
        self.gate = WriteGate(self.read_tasks, dry_run, self.say)

    @cached_property
    def github(self) -> GitHub:
        """For reading. Write through `issues`, `pulls` and `actions`."""
        if self.repository:
            return self._connect(self.repository, environment.default_token())
        if not self.dry_run:
            raise QuestwalkError(NO_REPOSITORY)
        return NoGitHub()

    @cached_property
    def issues(self) -> IssueWriter:
        return IssueWriter(self.github, self.gate)

    @property
    def pulls(self) -> PullWriter:
        return PullWriter(self.lane.name, self.github, self._pusher, self.gate, self._charge)

    @property
    def actions(self) -> ActionsWriter:
        return ActionsWriter(self.lane.name, self.github, self.gate)

    @cached_property
    def _pusher(self) -> GitHub:
        token = environment.push_token()
        return self._connect(self.repository, token) if self.repository and token else self.github

    def issues_of(self, repository: str, token: str) -> IssueWriter:
        """Another repository's issues, under this one's freeze."""
        return IssueWriter(self._connect(environment.checked_name(repository), token), self.gate)

    @cached_property
    def clone(self) -> Clone:
        folder = Path(self.cleanup.enter_context(TemporaryDirectory(prefix=FOLDER_PREFIX)))
        remote = self.github.repository
        if not self.repository:
            return Clone.of_folder(folder, self.root, remote.default_branch)
        return Clone.of_remote(folder, remote.clone_url, self.github.transport.token, nearby=self.root)

    @cached_property
    def base(self) -> Tree:
        """The default branch as the job found it: the trusted source of rules and settings. Never edit it."""
        return self.clone.tree("HEAD")

    @cached_property
    def settings(self) -> Settings:
        return merge(self.base.root, Namespace(walk_packages=variable(PACKAGES_VARIABLE) == "true")).settings

    @cached_property
    def fleet(self) -> FleetSettings:
        return load_table(self.base.root, "fleet", FleetSettings)

    @cached_property
    def cost_cap(self) -> CostCap:
        return CostCap(self.fleet.max_cost_usd)

    def tree(self) -> Tree:
        """A fresh copy of `base` to edit."""
        return self.clone.tree(self.base.start)

    def live_tip(self) -> str:
        """The default branch's commit as of now."""
        return self.clone.fetch(f"refs/heads/{self.github.repository.default_branch}")

    def fetch(self, pull: Pull) -> str:
        """Bring in a pull request's head commit, and return it."""
        if self.clone.fetch(f"refs/pull/{pull.number}/head") != pull.head.sha:
            raise MovedError(f"#{pull.number} got a new commit meanwhile; run the lane again")
        return pull.head.sha

    def tree_of(self, pull: Pull) -> Tree:
        """A pull request's files. They are data: read no rule or setting from them."""
        return self.clone.tree(self.fetch(pull))

    def read_tasks(self) -> bytes | None:
        return self.github.file(TASKS_FILE) if self.repository else tasks_content(self.root)

    def is_on(self, switch: str) -> bool:
        """One of the lane's `more_switches`. If it is off, the log says so."""
        if switch not in self.lane.switches:
            raise LookupError(f"{self.lane.name} does not declare {switch}, so its workflow would not pass it on")
        if reason := why_off([switch], os.environ):
            self.say(reason)
        return not reason

    def number(self, name: Literal["pr", "issue"]) -> int | None:
        """The pull request or issue that this run is about: the input of that name, else the event's."""
        if given := self.inputs.get(name):
            if not (given.isascii() and given.removeprefix("#").isdecimal()):
                raise QuestwalkError(f"{name} must be a number, not {given!r}")
            return int(given.removeprefix("#"))
        if name == "pr" and (run := self.event.workflow_run):
            if not (pull := self.github.pull_at(run.head_sha, run.head_branch)):
                raise IdleError(f"no open pull request is at {run.head_sha[:12]} any more")
            return pull.number
        issue = self.event.issue
        if issue and (issue.pull_request is not None) == (name == "pr"):
            return issue.number
        return self.event.pull_request.number if name == "pr" and self.event.pull_request else None

    def open_pull(self) -> Pull:
        """The pull request that this run is about, read live."""
        if (number := self.number("pr")) is None:
            raise QuestwalkError(f"which pull request? Run `questwalk lane {self.lane.name} pr=NUMBER`")
        pull = self.github.pull(number)
        if pull.state != "open":
            raise IdleError(f"#{number} is closed")
        return pull

    def commanded(self, command: str) -> bool:
        """Whether a person's new comment on an issue gives a slash command. The lane decides who may."""
        comment, issue = self.event.comment, self.event.issue
        if not comment or not issue or issue.pull_request is not None or self.event.action != "created":
            return False
        return not comment.by_bot and not comment.text.startswith("<!--") and has_command(comment.text, command)

    @contextmanager
    def item(self, name: str) -> Iterator[None]:
        """One of several pieces of work. If it is held or fails, the others go on; a failure makes the run red."""
        try:
            yield
        except HeldError as reason:
            self.say(f"{name}: {reason}")
        except QuestwalkError as error:
            self.fail(f"{name}: {error}")

    def report(self, pull: Pull, key: str, text: str, *, only_to_replace: bool = False) -> None:
        """Show a check's findings, and comment them where that is allowed: not from a fork, nor in a freeze."""
        self.say(text)
        actions.add_summary(mask(text))
        try:
            if not only_to_replace or self.github.marked(self.github.comments(pull.number), key):
                self.issues.comment(pull.number, key, text)
        except (IdleError, GitHubError) as reason:
            self.say(f"no comment: {reason}")

    def say(self, message: str) -> None:
        first, *rest = map(log_line, mask(message).expandtabs().split("\n"))
        print(f"{self.lane.name}: {first}", *(textwrap.indent(line, "  | ") for line in rest), sep="\n", flush=True)

    def warn(self, message: str) -> None:
        self._annotate("warning", message)

    def fail(self, message: str, file: str | None = None, line: int | None = None) -> None:
        """Make the run red, and go on."""
        self.failed = True
        self._annotate("error", message, file, line)

    def _annotate(
        self, level: Literal["error", "warning"], message: str, file: str | None = None, line: int | None = None
    ) -> None:
        message = as_in_repository(message)
        self.say(f"{level}: {QuestwalkError(message, file, line)}")
        if actions.in_actions():
            print(actions.annotation(level, mask(message), title=self.lane.name, file=file, line=line))

    def _charge(self, pull: Pull) -> None:
        report_usage(self.root, self.issues, pull.number, "created")

    def _connect(self, name: str, token: str | None) -> GitHub:
        transport = Transport(token)
        self.cleanup.callback(transport.close)
        return GitHub(transport, name)
