"""Branches and pull requests. Nothing is pushed that has not passed the lane's scope."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from pytest_questwalk.ai.secrets import mask
from pytest_questwalk.control.plan_file import TITLE_PREFIX
from pytest_questwalk.control.policy import check_branch
from pytest_questwalk.control.tasks import Tasks, parse_tasks, tasks_content
from pytest_questwalk.files import text_hash
from pytest_questwalk.fleet.clone import Tree
from pytest_questwalk.fleet.errors import DeclinedError, HeldError, OutOfScopeError
from pytest_questwalk.fleet.github.models import Pull
from pytest_questwalk.fleet.github.reader import ACTIONS_BOT, GitHub, decode
from pytest_questwalk.fleet.github.transport import GitHubError
from pytest_questwalk.fleet.scope import Scope, refuse
from pytest_questwalk.fleet.text import marker
from pytest_questwalk.fleet.writers.issues import IssueWriter, marked_body
from pytest_questwalk.fleet.writers.write_gate import WriteGate
from pytest_questwalk.guard.changes import EMPTY_DIFF
from pytest_questwalk.markup import one_line

PREVIEW_LINES = 200
MAY_NOT_OPEN = (
    "Set the secret AUTO_PR_GITHUB_TOKEN to a token that may open pull requests, or turn on"
    " Settings > Actions > General > Allow GitHub Actions to create and approve pull requests"
)
LABELS_DUE = re.compile(r"[^\n]*\n<!-- labels: ([^\n]+) -->\n")


@dataclass(frozen=True, kw_only=True)
class Proposal:
    branch: str
    """One open pull request per branch: that is what makes a rerun harmless."""
    title: str
    body: str
    labels: Sequence[str]
    scope: Scope
    issues: Sequence[int] = ()
    """The issues that it answers; `needs-human` on any of them stops it."""


@dataclass(frozen=True)
class PullWriter:
    lane: str
    github: GitHub
    pusher: GitHub
    """The same repository under the token whose pushes start checks."""
    gate: WriteGate
    charge: Callable[[Pull], None]
    """Puts the cost of the model calls so far on a pull request."""

    @property
    def key(self) -> str:
        return f"questwalk {self.lane}"

    def mine(self) -> list[Pull]:
        """This lane's open pull requests, with labels or without."""
        return self.pusher.marked((pull for pull in self.github.pulls() if not pull.from_fork), self.key)

    def open(self, tree: Tree, proposal: Proposal, *, replace: bool = False) -> Pull | None:
        """Propose the tree's changes. An open pull request on the branch is kept, or with `replace` rewritten.

        None if nothing changed, and in a dry run.
        """
        old = next(iter(self.github.pulls(branch=proposal.branch)), None)
        if old and not replace:
            self.gate.say(f"#{old.number} is already open on {proposal.branch}")
            return old
        content = tasks_content(tree.root, tree.start)
        tasks = None if content is None else parse_tasks(content)
        title = self._title(tasks, proposal.title)
        if (head := tree.commit(title)) == tree.start:
            return None
        refuse(proposal.scope.judge(tree.root, tree.start, head))
        if tasks and (tasks.named_in(title) or title.startswith(TITLE_PREFIX)):
            refuse(check_branch(tree.root, title, tree.start, head).violations)
        patch = marker(f"patch {text_hash(tree.git('diff', '--raw', '--no-abbrev', tree.start, head))[:20]}")
        if old and patch in old.text:
            return old
        self._respect_refusal(proposal.branch, patch)
        tip = self._tip_to_replace(tree, proposal.branch)
        text = f"{marker('labels: ' + ','.join(proposal.labels))}\n{patch}\n{proposal.body}"
        fields = {"title": title, "body": marked_body(self.key, text)}
        numbers = [*proposal.issues, *([old.number] if old else [])]
        preview = f"{title}\n\n{proposal.body}\n\n{_preview(tree, tree.start, head)}"
        if not self.gate.opens(self.github, f"push {proposal.branch} for a pull request", *numbers, preview=preview):
            return None
        if not old:
            self._check_may_open()
        self._push(tree, head, proposal.branch, over=tip)
        self.gate.opens(self.github, f"{'update' if old else 'open'} the pull request: {title}", *numbers)
        if old:
            pull = decode(self.pusher.send("PATCH", f"/pulls/{old.number}", json=fields), Pull)
        else:
            pull = self._create(proposal.branch, fields)
            IssueWriter(self.pusher, self.gate).label(pull.number, add=proposal.labels)
        self.gate.say(pull.html_url)
        self.charge(pull)
        return pull

    def finish_interrupted(self) -> None:
        """Label a pull request that a crashed run opened, unless somebody has had a hand in its labels."""
        try:
            for pull in self.mine():
                due = None if pull.labels else LABELS_DUE.match(pull.text)
                if due and not any(event.label for event in self.github.events(pull.number)):
                    IssueWriter(self.pusher, self.gate).label(pull.number, add=due[1].split(","))
        except GitHubError as error:
            if error.status != 403:  # a job of the lane that only reads leaves this to the one that writes
                raise

    def push_to(self, pull: Pull, tree: Tree, message: str, scope: Scope, since: str | None = None) -> bool:
        """Add the tree's changes to a pull request's branch. The scope judges what differs from `since`."""
        if pull.from_fork:
            raise HeldError(f"#{pull.number} comes from a fork")
        if (head := tree.commit(one_line(message))) == tree.start:
            return False
        refuse([item for item in scope.judge(tree.root, since or tree.start, head) if item != EMPTY_DIFF])
        preview = _preview(tree, since or tree.start, head)
        if self.gate.opens(self.github, f"push to #{pull.number}: {message}", pull.number, preview=preview):
            now = self.github.pull(pull.number)
            if now.state != "open" or now.head.sha != tree.start:
                raise HeldError(f"#{pull.number} has moved on meanwhile")
            self._push(tree, head, pull.head.ref, over=tree.start)
        return True

    def update_branch(self, pull: Pull) -> None:
        if self.gate.opens(self.github, f"merge {pull.base.ref} into #{pull.number}", pull.number):
            self.pusher.send("PUT", f"/pulls/{pull.number}/update-branch", json={"expected_head_sha": pull.head.sha})

    def merge(self, pull: Pull) -> None:
        """Squash exactly the commit that was judged. The body stays out of the commit, where it could close issues."""
        if not self.gate.opens(self.github, f"merge #{pull.number} at {pull.head.sha[:12]}", pull.number):
            return
        message = {"commit_title": f"{pull.title} (#{pull.number})", "commit_message": ""}
        try:
            fields = {"sha": pull.head.sha, "merge_method": "squash", **message}
            self.github.send("PUT", f"/pulls/{pull.number}/merge", json=fields)
        except GitHubError as error:
            if error.status == 409:
                raise HeldError(f"#{pull.number} got a new commit, which has to be judged anew") from error
            if not self.github.pull(pull.number).merged_at:  # by another run, or by this one with the reply lost
                raise
        self._delete_branch(pull.head.ref)

    def _check_may_open(self) -> None:
        """The token of Actions may not read the setting, so it asks for a pull request that can never be made."""
        if self.pusher.login == ACTIONS_BOT:
            base = self.github.repository.default_branch
            try:
                self.pusher.send("POST", "/pulls", json={"head": base, "base": base, "title": self.key})
            except GitHubError as error:
                if error.status == 403:
                    raise GitHubError(f"{error}. {MAY_NOT_OPEN}") from error
                if error.status != 422:
                    raise

    def _create(self, branch: str, fields: dict[str, str]) -> Pull:
        places = {"head": branch, "base": self.github.repository.default_branch}
        try:
            return decode(self.pusher.send("POST", "/pulls", json=fields | places), Pull)
        except GitHubError as error:
            if error.status != 403:
                raise
            self._delete_branch(branch)
            raise GitHubError(f"{error}. {MAY_NOT_OPEN}") from error

    def _title(self, tasks: Tasks | None, title: str) -> str:
        """With the id of the lane's standing task, if TASKS.yaml gives it one."""
        task = tasks.of_lane(self.lane) if tasks else None
        if task and task.status != "ready":
            raise HeldError(f"the lane's task {task.id} is {task.status}, not ready")
        return one_line(mask(f"[{task.id}] {title}" if task and not title.startswith(TITLE_PREFIX) else title))

    def _respect_refusal(self, branch: str, patch: str) -> None:
        for pull in self.github.pulls("closed", branch):
            if not pull.merged_at and patch in pull.text:
                raise DeclinedError(f"this very change was declined in #{pull.number}")

    def _tip_to_replace(self, tree: Tree, branch: str) -> str:
        """A person's commit is never overwritten, unless a closed pull request keeps it."""
        tip = tree.clone.tip_of(branch)
        if tip and not tree.clone.is_all_ours(tip, tree.start):
            closed = self.github.pulls("closed", branch)
            if tip not in (pull.head.sha for pull in closed):
                raise HeldError(f"the branch {branch} has a commit that no lane made; merge or delete it")
        return tip

    def _push(self, tree: Tree, head: str, branch: str, *, over: str) -> None:
        if branch == self.github.repository.default_branch:
            raise OutOfScopeError(f"no lane pushes to {branch}")
        tree.clone.push(head, branch, self.pusher.transport.token, over=over)

    def _delete_branch(self, branch: str) -> None:
        if self.gate.opens(self.github, f"delete the branch {branch}"):
            try:
                self.github.send("DELETE", f"/git/refs/heads/{quote(branch)}")
            except GitHubError as error:
                if error.status not in (404, 422):  # the repository may delete merged branches by itself
                    raise


def _preview(tree: Tree, base: str, head: str) -> str:
    lines = tree.git("diff", "--no-ext-diff", "--no-color", "--stat", "--patch", base, head).splitlines()
    return "\n".join(lines[:PREVIEW_LINES] + ["…"] * (len(lines) > PREVIEW_LINES))
