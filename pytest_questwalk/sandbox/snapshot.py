"""Putting the learner's files back as they were, so that what a model tries leaves no trace on the page's steps."""

import os
from typing import Self

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.protocol import HOME, SandboxError

FOLDERS = (HOME, "/tmp")
HARNESS_FILES = "/tmp/.questwalk-*"
LIST = ("find", *FOLDERS, "-mindepth", "1", "-path", HARNESS_FILES, "-prune", "-o", "-type", "s", "-o")
DESCRIBE = ("-type", "d", "-printf", r"%p\0d %m\0", "-o", "-printf", r"%p\0%y %m %s %C@\0")


class Snapshot:
    """Only what differs is restored, so the terminal and running servers keep their folders."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._archive = HARNESS_FILES.replace("*", f"{os.urandom(4).hex()}.tar")
        self._before = self._listing()
        if self._tar("-c", list(self._before)):
            self.__exit__()
            raise QuestwalkError("the learner's files cannot be set aside: the disk is too full, or one is unreadable")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._machine.exec(["rm", "-f", self._archive])

    def restore(self) -> list[str]:
        """Returns the paths that had changed."""
        after = self._listing()
        changed = sorted(
            path for path in self._before.keys() | after.keys() if self._before.get(path) != after.get(path)
        )
        if not changed:
            return []
        strangers = [path for path in changed if path in after and after[path][:1] != self._before.get(path, b"")[:1]]
        self._machine.exec(["xargs", "-0r", "rm", "-rf", "--"], b"\0".join(strangers))
        lost = [path for path in changed if path in self._before]
        if (lost and self._tar("-xp", lost)) or self._listing().keys() & set(strangers) - set(lost):
            raise SandboxError("what the agent changed in the sandbox could not be undone")
        return [path.decode(errors="replace") for path in changed]

    def _listing(self) -> dict[bytes, bytes]:
        fields = self._machine.exec(["sh", "-c", '"$@" 2>/dev/null', "sh", *LIST, *DESCRIBE])[1].split(b"\0")
        return dict(zip(fields[::2], fields[1::2], strict=False))

    def _tar(self, mode: str, paths: list[bytes]) -> bool:
        """True if it failed. Status 1 only says that a file grew meanwhile, as a server's log does."""
        options = ["--format=posix", "-C", "/", "--no-recursion", "--null", "--verbatim-files-from", "-T", "-"]
        names = b"".join(path.lstrip(b"/") + b"\0" for path in paths)
        return self._machine.exec(["tar", mode, "-f", self._archive, *options], names)[0] > 1
