"""Writing our results where the user's own files may lie. A file that we did not write is never replaced."""

import contextlib
import os
import re
import sys
from pathlib import Path

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import write_atomic

HEAD_BYTES = 4096
IGNORE_HEADER = "# Written by pytest-questwalk.\n/.gitignore\n"


def check_output(path: Path, ours: bytes) -> None:
    """Refuse, before any work is done, what `write_output` would refuse."""
    if path.is_dir():
        raise QuestwalkError("this is a folder; name a file to write", path)
    if path.is_file() and not _own_stream(path) and path.stat().st_size and not starts_as(path, ours):
        raise QuestwalkError("questwalk did not write this file, and will not replace it; name another", path)


def write_output(path: Path, content: str | bytes, ours: bytes) -> None:
    """`ours` is a pattern for the start of such a file as we write it. Pipes and devices are written into."""
    check_output(path, ours)
    descriptor = _own_stream(path)
    if not descriptor and (path.is_file() or not path.exists()):
        write_atomic(path, content)
        return
    sys.stdout.flush()
    try:
        with os.fdopen(os.dup(descriptor), "wb") if descriptor else path.open("wb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise QuestwalkError(f"cannot write the file: {error.strerror}", path) from error


def starts_as(path: Path, pattern: bytes) -> bool:
    try:
        with path.open("rb") as file:
            return bool(re.match(pattern, file.read(HEAD_BYTES), re.DOTALL))
    except OSError:
        return False


def hide_from_git(folder: Path, *names: str) -> None:
    """Keep these names in a reports folder out of `git status`. The user's own files there still show."""
    path = folder / ".gitignore"
    if not path.exists():
        write_atomic(path, IGNORE_HEADER)
    if starts_as(path, re.escape(IGNORE_HEADER.encode())):
        lines = path.read_text(encoding="utf-8").splitlines()
        if new := [f"/{name}" for name in names if f"/{name}" not in lines]:
            write_atomic(path, "\n".join([*lines, *new, ""]))


def _own_stream(path: Path) -> int | None:
    """Standard output or error, if the path names it. Opened anew, a redirected one would be overwritten."""
    for descriptor in (1, 2):
        with contextlib.suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None
