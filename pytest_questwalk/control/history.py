"""What has been merged into a branch, one record per commit on its first-parent line."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from pytest_questwalk.git import git
from pytest_questwalk.guard.changes import RAW_DIFF, Change, parse_raw

# GitHub puts the pull request's title on the first line of the body of such a commit.
GITHUB_MERGE = re.compile(r"Merge pull request #\d+ from \S+\n\n(.+)")


class Merged(Struct, frozen=True):
    commit: str
    parent: str
    time: datetime
    title: str
    authors: list[tuple[str, str]]
    """Names and addresses. For a merge commit, of those who wrote the work, not of the one who merged it."""
    subjects: list[str]
    """Of the commits that a merge commit brought."""
    changes: list[Change]

    def is_by(self, logins: list[str]) -> bool:
        """Git knows no logins, so a login counts as an author's name, or as the user of GitHub's no-reply address."""
        known = {login.lower() for login in logins}
        return all(
            name.lower() in known or re.sub(r"^(?:\d+\+)?(.+)@users\.noreply\..+", r"\1", address.lower()) in known
            for name, address in self.authors
        )


def merged_between(root: Path, since: str, tip: str) -> Iterator[Merged]:
    """Oldest first, without `since` itself."""
    commits = _log(root, ["%H", "%P", "%ct", "%aN", "%aE", "%B"], "--first-parent", "--reverse", f"{since}..{tip}")
    pairs = [(commit, parents.split()[0]) for commit, parents, *_ in commits if parents]
    diffs = _diffs(root, pairs)
    for commit, parents, time, name, address, message in (fields for fields in commits if fields[1]):
        first, *others = parents.split()
        brought = _log(root, ["%aN", "%aE", "%s"], "--no-merges", f"{first}..{commit}") if others else []
        titled = GITHUB_MERGE.match(message)
        yield Merged(
            commit=commit,
            parent=first,
            time=datetime.fromtimestamp(int(time), UTC),
            title=titled[1] if titled else message.partition("\n")[0],
            authors=[(name, address) for name, address, _ in brought] or [(name, address)],
            subjects=[subject for *_, subject in brought],
            changes=diffs[commit],
        )


def _log(root: Path, fields: list[str], *arguments: str) -> list[list[str]]:
    output = git(root, "log", "-z", "--no-show-signature", f"--format={'%x00'.join(fields)}", *arguments, "--")
    values = output.decode(errors="replace").split("\0")[:-1]
    return [values[start : start + len(fields)] for start in range(0, len(values), len(fields))]


def _diffs(root: Path, pairs: list[tuple[str, str]]) -> dict[str, list[Change]]:
    """Each commit against the given parent, all from one git process."""
    lines = "".join(f"{commit} {parent}\n" for commit, parent in pairs).encode()
    output = git(root, "diff-tree", "--stdin", "--always", *RAW_DIFF, stdin=lines)
    blocks = re.findall(rb"([0-9a-f]+)\0((?>(?::[^\0]+\0[^\0]+\0)*))", output)
    return {commit.decode(): parse_raw(listing) for commit, listing in blocks}
