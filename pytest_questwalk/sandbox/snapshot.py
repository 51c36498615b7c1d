"""Putting the learner's files and shell back as they were, so that what is tried leaves no trace on later steps."""

import contextlib
import shlex
from typing import Self

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.sandbox.hooks import STATE_FILE
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.protocol import HOME, UID, SandboxError
from pytest_questwalk.sandbox.resident import RefusedError

FOLDERS = (HOME, "/tmp")


class Snapshot:
    """The home folder, /tmp, and the shell's folder, variables, functions, aliases and options.

    Only what differs is restored, so running servers keep their files. Jobs that were started since are stopped.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine, self._shell = machine, machine.shell
        try:
            self._number: int = machine.resident.call(int, "snapshots.take", FOLDERS)
        except RefusedError as error:
            raise QuestwalkError(f"the learner's files cannot be set aside: {error.cause}") from error
        self._state_file = f"{STATE_FILE}-{self._number}"
        self._shell.keep_state(self._state_file)
        terminal = self._shell.terminal
        self._folder, self._pid = shlex.quote(terminal.cwd), terminal.pid
        self._jobs = machine.jobs.running.keys()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(SandboxError):
            self._machine.resident.call(None, "snapshots.drop", self._number)

    def restore(self) -> list[str]:
        """Returns the paths that had changed."""
        self._machine.jobs.stop([number for number in self._machine.jobs.running if number not in self._jobs])
        try:
            changed = self._restore_files()
        except RefusedError:  # over files that root made
            self._machine.exec(["sudo", "-n", "chown", "-hR", "--from=0", str(UID), *FOLDERS])
            try:
                changed = self._restore_files()
            except RefusedError as error:
                raise SandboxError(f"what was tried in the sandbox could not be undone: {error.cause}") from error
        self._shell.restore_state(self._state_file, self._folder, self._pid)
        return changed

    def _restore_files(self) -> list[str]:
        return self._machine.resident.call(list[str], "snapshots.restore", self._number)
