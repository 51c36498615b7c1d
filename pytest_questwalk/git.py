"""Running git on the host, on the user's own repository."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError


def git(root: Path, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
    """Git's standard output. A failure is an error with git's own words."""
    try:
        done = subprocess.run(["git", "-C", root, *arguments], input=stdin, capture_output=True, env=env)
    except FileNotFoundError as error:
        raise QuestwalkError("git is not installed") from error
    if done.returncode:
        raise QuestwalkError(f"git {arguments[0]}: {done.stderr.decode(errors='replace').strip()}", root)
    return done.stdout


def commit_of(root: Path, ref: str) -> str:
    """The commit that a ref names. A ref is never read as an option."""
    try:
        return git(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").decode().strip()
    except QuestwalkError as error:
        raise QuestwalkError(f"cannot find the git ref {ref!r} ({error.cause})", root) from error


def changed_files(top: Path, ref: str) -> set[Path]:
    """What was changed, added or deleted since `ref` in the work tree at `top`, uncommitted work included."""
    names = git(top, "diff", "--name-only", "--no-renames", "-z", commit_of(top, ref), "--")
    names += git(top, "ls-files", "--others", "--exclude-standard", "-z")
    return {top / os.fsdecode(name) for name in names.split(b"\0") if name}
