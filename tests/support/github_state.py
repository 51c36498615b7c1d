"""One repository of the loopback GitHub: a real bare git repository, and its issues and pull requests."""

import itertools
import os
import subprocess
from dataclasses import dataclass, field
from datetime import UTC, datetime

IDENTITY = {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in (("NAME", "GitHub"), ("EMAIL", "noreply@example.com"))
}
PERMISSIONS = {"owner": "admin", "maintainer": "write", "lane-account": "write"}
# `maintainer` is a private member of the organisation, which this field does not show. `reader` may only read.
ASSOCIATIONS = {"owner": "OWNER", "reader": "COLLABORATOR", "lane-account": "COLLABORATOR"}
IDS = itertools.count(1000)


def now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def authored(login, body):
    return {"user": user(login), "body": body, "author_association": ASSOCIATIONS.get(login, "NONE")}


@dataclass
class Comment:
    author: str
    body: str
    id: int = field(default_factory=lambda: next(IDS))
    created_at: str = field(default_factory=now)
    updated_at: str = field(default_factory=now)

    def json(self):
        times = {"created_at": self.created_at, "updated_at": self.updated_at}
        return {"id": self.id, **authored(self.author, self.body), **times}


@dataclass
class Thread:
    """An issue, or with a `branch` a pull request."""

    number: int
    title: str
    body: str | None
    author: str
    state: str = "open"
    state_reason: str | None = None
    labels: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    events: list = field(default_factory=list)
    created_at: str = field(default_factory=now)
    updated_at: str = field(default_factory=now)
    branch: str | None = None
    base: str = "main"
    head: str = ""
    fork: str | None = None
    draft: bool = False
    merged_at: str | None = None
    reviews: list = field(default_factory=list)


class Repo:
    def __init__(self, name, folder, server_url):
        self.name, self.folder, self.url = name, folder, f"{server_url}/{name}"
        self.threads, self.labels, self.variables = {}, {}, {}
        self.checks, self.approvals, self.dispatches = {}, {}, []
        self.statuses, self.disabled_workflows, self.actions_may_open_pulls = {}, set(), False
        self.must_be_up_to_date = False
        """The branch protection rule without which GitHub never says `behind`."""
        folder.mkdir(parents=True)
        self.git("init", "-q", "--bare", "-b", "main")

    def git(self, *argv, check=True):
        done = subprocess.run(["git", "-C", self.folder, *argv], capture_output=True, env=os.environ | IDENTITY)
        assert not (check and done.returncode), done.stderr
        return None if done.returncode else done.stdout.decode(errors="surrogateescape")

    def tip(self, ref="main"):
        return (self.git("rev-parse", "-q", "--verify", ref, check=False) or "").strip()

    def read(self, path, ref="main"):
        """A file's text, or None."""
        return self.git("cat-file", "blob", f"{ref}:{path}", check=False)

    def branches(self):
        return self.git("for-each-ref", "--format=%(refname:short)", "refs/heads").split()

    def changed(self, pull):
        return self.git("diff", "--name-only", "--no-renames", f"{pull.base}...{pull.head}").splitlines()

    def issues(self, state="open"):
        return [item for item in self.threads.values() if not item.branch and state in ("all", item.state)]

    def pulls(self, state="open"):
        return [item for item in self.threads.values() if item.branch and state in ("all", item.state)]

    def add_issue(self, title, body="", *, author="visitor", labels=(), **fields):
        thread = Thread(len(self.threads) + 1, title, body, author, **fields)
        self.threads[thread.number] = thread
        self.label(thread, *labels, by=author)
        return thread

    def add_pull(self, branch, title="Change", body="", *, author="lane-account", **fields):
        pull = self.add_issue(title, body, author=author, branch=branch, **fields)
        self.follow_branches()
        return pull

    def comment(self, thread, body, author="visitor"):
        thread.comments.append(Comment(author, body))
        thread.updated_at = now()
        return thread.comments[-1]

    def label(self, thread, *names, by="maintainer"):
        for name in names:
            self.labels.setdefault(name, "ededed")
            if name.lower() not in map(str.lower, thread.labels):
                thread.labels.append(name)
                event = {"event": "labeled", "actor": user(by), "label": {"name": name, "color": self.labels[name]}}
                thread.events.append(event | {"created_at": now()})
                thread.updated_at = now()

    def review(self, pull, author, state="APPROVED"):
        pull.reviews.append({**authored(author, ""), "state": state, "commit_id": pull.head})

    def check(self, commit, name, conclusion="success", app="github-actions"):
        """Record a check run. A conclusion of None is one that still runs."""
        run = {"id": next(IDS), "name": name, "conclusion": conclusion, "app": {"slug": app}}
        self.checks.setdefault(commit, []).append(run | {"status": "completed" if conclusion else "in_progress"})

    def status(self, commit, context, state="success", by="github-actions[bot]"):
        self.statuses.setdefault(commit, []).append({"context": context, "state": state, "creator": user(by)})
        return self.statuses[commit][-1]

    def approve_run(self, run_id, environment, author="maintainer", state="approved"):
        approval = {"state": state, "user": user(author), "environments": [{"name": environment}]}
        self.approvals.setdefault(run_id, []).append(approval)

    def follow_branches(self):
        """Move each open pull request to the tip of its branch, as GitHub does after a push."""
        listed = self.git("for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads")
        tips = dict(line.split() for line in listed.splitlines())
        for pull in self.pulls():
            if tips.get(pull.branch, pull.head) != pull.head:
                pull.head = tips[pull.branch]
                self.git("update-ref", f"refs/pull/{pull.number}/head", pull.head)

    def merged_tree(self, pull):
        """None if there is a conflict."""
        tree = self.git("merge-tree", "--write-tree", pull.base, pull.head, check=False)
        return tree and tree.strip()

    def merge_state(self, pull):
        if pull.state != "open":
            return "unknown"
        if not self.merged_tree(pull):
            return "dirty"
        behind = self.git("merge-base", "--is-ancestor", pull.base, pull.head, check=False) is None
        return "behind" if behind and self.must_be_up_to_date else "clean"

    def commit_to(self, branch, tree, message, *parents):
        commit = self.git("commit-tree", tree, "-m", message, *(f"-p{parent}" for parent in parents)).strip()
        self.git("update-ref", f"refs/heads/{branch}", commit)
        self.follow_branches()
        return commit

    def squash(self, pull, title=None):
        tree = self.merged_tree(pull)
        pull.state, pull.merged_at = "closed", now()
        return self.commit_to(pull.base, tree, title or f"{pull.title} (#{pull.number})", pull.base)

    def issue_json(self, thread):
        urls = dict.fromkeys(("url", "html_url", "diff_url", "patch_url"))
        return self._thread_json(thread) | ({"pull_request": urls} if thread.branch else {})

    def pull_json(self, pull):
        return self._thread_json(pull) | {
            "head": {"ref": pull.branch, "sha": pull.head, "repo": {"full_name": pull.fork or self.name}},
            "base": {"ref": pull.base, "sha": self.tip(pull.base), "repo": {"full_name": self.name}},
            "draft": pull.draft,
            "merged_at": pull.merged_at,
        }

    def _thread_json(self, thread):
        copied = {name: getattr(thread, name) for name in ("number", "title", "state", "created_at", "updated_at")}
        labels = [{"name": name} for name in thread.labels]
        url = f"{self.url}/{'pull' if thread.branch else 'issues'}/{thread.number}"
        return {**copied, **authored(thread.author, thread.body), "labels": labels, "html_url": url}
