"""One learner's machine: a sandbox with its shell, its files and its filtered network."""

import functools
import posixpath
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self
lazy import io
lazy import tarfile

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.sandbox.jobs import Jobs
from pytest_questwalk.sandbox.keyboard import Keyboard
from pytest_questwalk.sandbox.network import Network
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.protocol import HOME, Backend, SandboxError
from pytest_questwalk.sandbox.resident import Resident
from pytest_questwalk.sandbox.shell import Shell
from pytest_questwalk.settings import Settings

MAX_READ_BYTES = 16 << 20
MAX_COPY_BYTES = 128 << 20


class Machine:
    """Start it, use it and close it in one thread, which bubblewrap's life is tied to; `kill` from any."""

    def __init__(self, backend: Backend, settings: Settings) -> None:
        limits = settings.limits
        self.backend, self.limits = backend, limits
        self._online = self._killed = False
        self._counters: dict[str, int] = {}
        self._network = Network(settings, backend, functools.partial(_ask_new_sandbox, backend))
        try:
            self._sandbox = backend.start(limits)
        except OSError as error:
            raise SandboxError(f"the sandbox did not start: {error}") from error
        self.resident = Resident(self._sandbox, self._network.serve)
        try:
            self.shell = Shell(self._sandbox, self.resident, limits, self._network.traffic)
        except BaseException:
            self._sandbox.close()
            raise
        self.jobs = Jobs(self.shell)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.shell.has_left_its_first_terminal:
            self.kill()  # its reader would take the output of the next page in the same container
        elif not self._killed:
            self._killed = True
            self._sandbox.finish()
        self.resident.join()
        self.shell.close()
        self._sandbox.close()

    def kill(self) -> None:
        if not self._killed:
            self._killed = True
            self._sandbox.kill()

    @property
    def cwd(self) -> str:
        return self.shell.terminal.cwd

    @property
    def went_online(self) -> bool:
        """Whether anything outside the sandbox was reached: a host or a package index."""
        return self._network.was_used

    def run(
        self,
        command: str,
        seconds: float | None = None,
        answers: Iterable[str] = (),
        *,
        transcript: str = "",
        local: bool = False,
        endless: bool = False,
    ) -> Outcome:
        """Type a command at the terminal. `local` says that it cannot use the network, so need not be watched."""
        keyboard = Keyboard(answers, transcript)
        seconds = seconds or self.limits.command_seconds
        run = functools.partial(self.shell.run, command, seconds, keyboard, endless=endless)
        scripts = self._network.begin_command(command)
        if local:
            return self.jobs.around(command, run)
        self.go_online()
        for script in scripts:
            self.exec(["sh", "-c", script], seconds=self.limits.quest_seconds)
        # With nothing left running, the counters stand where the last command left them.
        before = self._counters if self._counters and not self.jobs.running else self._network_counters()
        outcome = self.jobs.around(command, run)
        after = self._counters = self._network_counters()
        self._network.describe(outcome)
        outcome.went_outside = after.get("outbound") != before.get("outbound")
        outcome.unanswered = after.get("unanswered") != before.get("unanswered")
        return outcome

    def ended_jobs(self) -> dict[int, Outcome]:
        """The jobs that ended since this was last asked, each with its status, if known, and all its output."""
        return self.jobs.ended()

    def await_jobs(self, seconds: float) -> None:
        """Wait while a job works or sleeps towards an end, but not for one that idly serves."""
        self.jobs.wait(seconds)

    def job_output(self, job: int) -> str:
        return self.jobs.output(job)

    def go_online(self) -> None:
        """Start listening for connections to the proxy."""
        if not self._online:
            self._online = True
            for port in self._network.ports:
                self.resident.call(None, "listen", port)

    def resolve(self, path: str) -> str:
        """The absolute form of a path as the learner would type it now."""
        for spelling in ("~", "$HOME", "${HOME}"):
            if path == spelling or path.startswith(spelling + "/"):
                path = HOME + path.removeprefix(spelling)
        return posixpath.normpath(posixpath.join(self.cwd, path))

    def read(self, path: str) -> bytes | None:
        """The first 16 MiB of a regular file, or None if there is none that the learner can read."""
        return self.resident.call(bytes | None, "read", self.resolve(path), MAX_READ_BYTES)

    def write(self, path: str, data: bytes) -> None:
        """Make the file and its folders. Raises `RefusedError` where the learner could not."""
        self.resident.call(None, "write", self.resolve(path), data)

    def files(self, top: str = HOME) -> list[str]:
        """Absolute paths, nearest first, a folder's with a final slash; not inside .git or installed packages."""
        return self.resident.call(list[str], "files", self.resolve(top))

    def exec(self, argv: Sequence[str], stdin: bytes = b"", seconds: float = 60) -> tuple[int, bytes]:
        """Run a program beside the terminal, in the home folder. Returns its status and all that it printed."""
        self._counters = {}
        return self.resident.call(tuple[int, bytes], "execute", argv, stdin, seconds, seconds=seconds)

    def ports(self) -> list[int]:
        """Where the learner's programs listen."""
        listening: list[int] = self.resident.call(list[int], "ports")
        return [port for port in listening if port not in self._network.ports]

    def copy_in(self, folder: Path) -> None:
        """Copy a folder's content into the home folder. Links stay links, so nothing outside it is read."""
        code, said = self.exec(["tar", "-x", "--no-same-owner", "-C", HOME], _archive(folder))
        if code:
            raise SandboxError(f"cannot copy into the sandbox: {said.decode(errors='replace').strip()}", folder)

    def _network_counters(self) -> dict[str, int]:
        return self.resident.call(dict[str, int], "network_counters")


@functools.cache
def _ask_new_sandbox(backend: Backend, argv: Sequence[str]) -> str:
    """What a program prints where no page has been, and without our variables; empty if it fails."""
    with Machine(backend, Settings()) as machine:
        code, said = machine.exec(["sh", "-c", 'env -i PATH="$PATH" HOME=/tmp "$@" 2>/dev/null', "sh", *argv])
    return "" if code else said.decode(errors="replace")


def _archive(folder: Path) -> bytes:
    buffer = io.BytesIO()

    def writable(member: tarfile.TarInfo) -> tarfile.TarInfo:
        if buffer.tell() + member.size > MAX_COPY_BYTES:
            raise QuestwalkError(f"more than {MAX_COPY_BYTES >> 20} MiB to copy into the sandbox", folder)
        member.mode |= 0o200
        return member

    try:
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for path in sorted(folder.iterdir()):
                archive.add(path, path.name, filter=writable)
    except OSError as error:
        raise QuestwalkError(f"cannot read it: {error.strerror}", error.filename or folder) from error
    return buffer.getvalue()
