"""Unwrapping the Markdown that an agent changed, and no other."""

import hashlib
import os
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.git import git
from pytest_questwalk.prose.text import is_prose_file
from pytest_questwalk.prose.unwrap import unwrap_files


def prose_hashes(root: Path) -> dict[Path, bytes]:
    try:
        names = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split(b"\0")
        paths = [root / os.fsdecode(name) for name in names]
    except QuestwalkError:  # not a repository
        paths = list(root.rglob("*"))
    readable = (path for path in paths if is_prose_file(path) and path.is_file() and os.access(path, os.R_OK))
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in readable}


def unwrap_changed(root: Path, before: dict[Path, bytes]) -> list[str]:
    """Never fails a call that has been paid for: returns a notice for each file that it had to leave."""
    notices = []
    for path, digest in prose_hashes(root).items():
        try:
            if before.get(path) != digest:
                unwrap_files(root, [path])
        except QuestwalkError as error:
            notices.append(f"not unwrapped: {error}")
    return notices
