"""Carrying a migration out, so that no text of the user's is lost."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import read_bytes, write_atomic
from pytest_questwalk.git import git
from pytest_questwalk.prose.rewrite import rewrite


class Change(NamedTuple):
    action: Literal["add", "replace", "edit", "retire"]
    """`edit` keeps what the file says. `retire` gives a workflow a name that GitHub does not run."""
    path: str
    why: str
    text: str = ""


def apply(root: Path, changes: Sequence[Change]) -> list[Path]:
    """Returns the copies of old files that it has made: those retired, and those replaced that git does not hold."""
    for path in (root / change.path for change in changes):
        if path.resolve() != path:
            raise QuestwalkError("a symbolic link leads to this file, so nothing was changed", path)
    copies = []
    for change in changes:
        path = root / change.path
        if change.action == "retire" or (change.action == "replace" and not _is_committed(root, change.path)):
            copies.append(path.rename(_free_name(path)))
        if change.action == "edit":
            rewrite(path, change.text)
        elif change.action != "retire":
            write_atomic(path, change.text)
    return copies


def _is_committed(root: Path, name: str) -> bool:
    with suppress(QuestwalkError):
        return git(root, "cat-file", "--filters", f"HEAD:./{name}") == read_bytes(root / name)
    return False


def _free_name(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.old{number or ''}") for number in count())
    return next(name for name in names if not name.exists(follow_symlinks=False))
