"""A lane's own throwaway clone, so that it never touches the user's checkout and runs none of its hooks."""

import base64
import os
import re
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import write_atomic
from pytest_questwalk.git import commit_of, git

Edits = Mapping[str, bytes | None]
"""Path to new content; None deletes the file."""

TREE_NAME = "repo"
FOLDER_PREFIX = "questwalk-lane-"
TREE_ROOT = re.compile(rf"\S*/{FOLDER_PREFIX}\w+/tree-\w+/{TREE_NAME}/")
OWN_GIT_VARIABLES = ("GIT_AUTHOR_", "GIT_COMMITTER_")
CONFIG = {
    "user.name": "questwalk",
    "user.email": "questwalk@users.noreply.github.com",
    "commit.gpgSign": "false",
    "core.autocrlf": "false",
    "core.excludesFile": os.devnull,
    "core.hooksPath": os.devnull,
    "core.symlinks": "false",  # a link in a pull request must not lead a lane to a file of the runner
    "credential.helper": "",
    "gc.auto": "0",
}


def as_in_repository(message: str) -> str:
    """A message with its paths as the user knows them: the clone is gone by the time it is read."""
    return TREE_ROOT.sub("", message) if FOLDER_PREFIX in message else message


class Clone:
    def __init__(self, folder: Path, url: str, token: str | None) -> None:
        self.folder, self._url, self._token = folder, url, token
        self.git_dir = folder / "git"

    @classmethod
    def of_remote(cls, folder: Path, url: str, token: str | None, nearby: Path) -> Clone:
        """Objects that the checkout `nearby` already has are not fetched again."""
        clone = cls(folder, url, token)
        options = ("--quiet", "--bare", "--single-branch", "--no-tags", f"--reference-if-able={nearby}")
        clone.git("clone", *options, "--", url, str(clone.git_dir), folder=folder)
        return clone

    @classmethod
    def of_folder(cls, folder: Path, source: Path, branch: str) -> Clone:
        """A repository of one commit that holds a folder's files, for a dry run with no GitHub."""
        clone = cls(folder, str(folder / "git"), None)
        clone.git("init", "--quiet", "--bare", f"--initial-branch={branch}", str(clone.git_dir), folder=folder)
        place = (f"--git-dir={clone.git_dir}", f"--work-tree={source}")
        clone.git(*place, "add", "--all", folder=source)
        clone.git(*place, "commit", "--quiet", "--allow-empty", "--message=Files", folder=source)
        return clone

    def git(self, *arguments: str, folder: Path | None = None, token: str | None = None, stdin: bytes = b"") -> str:
        """The token travels in the environment: it is in no file and on no command line."""
        config = dict(CONFIG)
        if token := token or self._token:
            basic = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            config[f"http.{self._url}.extraHeader"] = f"Authorization: Basic {basic}"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(OWN_GIT_VARIABLES)}
        env = {**inherited, "GIT_TERMINAL_PROMPT": "0", "GIT_CONFIG_COUNT": str(len(config))}
        for index, (key, value) in enumerate(config.items()):
            env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return git(folder or self.git_dir, *arguments, env=env, stdin=stdin).decode(errors="replace").strip()

    def fetch(self, ref: str) -> str:
        """The commit that a ref names on GitHub right now."""
        self.git("fetch", "--quiet", "--no-tags", "--", self._url, ref)
        return commit_of(self.git_dir, "FETCH_HEAD")

    def tip_of(self, branch: str) -> str:
        """A branch's commit on GitHub right now, fetched. Empty if there is no such branch."""
        ref = f"refs/heads/{branch}"
        return self.fetch(ref) if ref in self.git("ls-remote", "--", self._url, ref).split() else ""

    def is_all_ours(self, tip: str, base: str) -> bool:
        """Whether lanes made every commit that `tip` adds to `base`. Merges only bring a branch up to date."""
        makers = self.git("log", "--no-merges", "--format=%ae%n%ce", f"{base}..{tip}").splitlines()
        return set(makers) <= {CONFIG["user.email"]}

    def push(self, commit: str, branch: str, token: str | None, *, over: str) -> None:
        """Only if the branch is still at the commit `over`, or with an empty one does not exist."""
        ref = f"refs/heads/{branch}"
        self.git("push", "--quiet", f"--force-with-lease={ref}:{over}", "--", self._url, f"{commit}:{ref}", token=token)

    def tree(self, commit: str) -> Tree:
        root = Path(tempfile.mkdtemp(dir=self.folder, prefix="tree-")) / TREE_NAME
        self.git("worktree", "add", "--quiet", "--detach", str(root), commit)
        return Tree(self, root, commit_of(root, "HEAD"))


@dataclass(frozen=True)
class Tree:
    """Files to read and edit, as they were at the commit `start`."""

    clone: Clone
    root: Path
    start: str

    def git(self, *arguments: str) -> str:
        return self.clone.git(*arguments, folder=self.root)

    def apply(self, edits: Edits) -> None:
        for name, content in edits.items():
            parts = Path(name).parts
            if Path(name).is_absolute() or ".." in parts or ".git" in map(str.lower, parts):
                raise QuestwalkError("an edit may not leave the repository's files", name)
            if content is None:
                (self.root / name).unlink(missing_ok=True)
            else:
                write_atomic(self.root / name, content)

    def changed(self) -> list[str]:
        """The paths that differ from `start`, new files included."""
        self.git("add", "--all")
        return self.git("diff", "--cached", "--name-only", "--no-renames", "-z", self.start).split("\0")[:-1]

    def ignored(self, names: Collection[str]) -> set[str]:
        """Those of the paths that the repository's .gitignore files leave out."""
        listing = "".join(f"./{name}\0" for name in names).encode()
        try:
            found = self.clone.git("check-ignore", "-z", "--stdin", folder=self.root, stdin=listing)
        except QuestwalkError:  # also how git says that there are none
            return set()
        return {name.removeprefix("./") for name in found.split("\0")}

    def commit(self, message: str) -> str:
        """Commit whatever is not committed yet. Returns the tip."""
        self.git("add", "--all")
        merging = Path(self.git("rev-parse", "--absolute-git-dir"), "MERGE_HEAD").exists()
        if merging or self.git("status", "--porcelain"):
            self.git("commit", "--quiet", "--message", message)
        return commit_of(self.root, "HEAD")

    def revert(self) -> None:
        self.git("reset", "--quiet", "--hard", self.start)
        self.git("clean", "--quiet", "--force", "-d")
