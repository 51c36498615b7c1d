"""The embedded back end: new namespaces around the host's programs, or around the learner image."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import termios
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pytest_questwalk.sandbox import nobody, protocol, seccomp
from pytest_questwalk.sandbox.protocol import HOME, HOSTNAME, UID, Backend, SandboxError
from pytest_questwalk.sandbox.variables import variables_of
from pytest_questwalk.settings import Limits
lazy from pytest_questwalk.sandbox.trees import unpack

SHIMS = f"{protocol.ADDED}/bin"
TREE = "tree"
# The hard limit counts memory that is only reserved, half a gigabyte for each thread of Node.js. Use is watched apart.
RESERVABLE = 4
ISOLATION = ("--unshare-all", "--unshare-user", "--die-with-parent", "--as-pid-1", "--hostname", HOSTNAME)
LEARNER = ("--uid", str(UID), "--gid", str(UID), "--cap-drop", "ALL", "--chdir", HOME)

FORBIDDEN_NAMESPACES = """This system may forbid user namespaces. Any one of these lets you go on:
  - on Ubuntu 23.10 or later: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
  - on older Debian: sudo sysctl kernel.unprivileged_userns_clone=1
  - in a container: start it with --security-opt seccomp=unconfined --security-opt apparmor=unconfined
    --security-opt systempaths=unconfined
  - use Docker instead: run `questwalk image`, then walk with --sandbox docker"""


@dataclass(frozen=True, kw_only=True)
class Layout:
    """One sandbox's files. They are set up in the order of these fields."""

    before: Sequence[str] = ()
    """A command that prepares mounts and then runs its arguments."""
    mounts: Sequence[str]
    files: Mapping[str, str] = field(default_factory=dict)
    read_only: Sequence[str]
    sources: Sequence[Path]
    """The host's folders and files that the mounts read."""
    programs: Sequence[str]
    """The folders on PATH."""


class Bubblewrap(Backend):
    name = "bwrap"

    def __init__(self, why: str) -> None:
        self.why = why
        program = shutil.which("bwrap")
        if not program:
            raise SandboxError("the sandbox needs bubblewrap (sudo apt install bubblewrap) or a Docker engine")
        self._program, self._seccomp = program, seccomp.without_keyrings()

    @abstractmethod
    def layout(self, limits: Limits) -> Layout: ...

    @property
    def version(self) -> str:
        return self._version

    @cached_property
    def _version(self) -> str:
        return subprocess.run([self._program, "--version"], capture_output=True, text=True).stdout.strip()

    def keep_layer(self, archive: Path) -> None:
        with archive.open("rb") as stream:
            unpack(stream, archive.with_name(TREE))
        archive.unlink()

    def start(self, limits: Limits) -> Jail:
        layout = self.layout(limits)
        try:
            unprivileged = nobody.command_prefix(self._program, tuple(layout.sources))
        except SandboxError as error:
            raise SandboxError(f"the sandbox did not start: {error}\n{advice(error.cause)}".strip()) from error
        with contextlib.ExitStack() as inherited:
            files = {path: _pipe_holding(text.encode()) for path, text in layout.files.items()}
            filtered = _pipe_holding(self._seccomp)
            terminal, learner_side = os.openpty()
            for descriptor in (*files.values(), filtered, learner_side):
                inherited.callback(os.close, descriptor)
            termios.tcsetwinsize(learner_side, (protocol.ROWS, protocol.COLUMNS))
            if unprivileged:
                os.fchown(learner_side, nobody.ID, nobody.ID)
            control, far_end = socket.socketpair()
            inherited.enter_context(far_end)
            info = os.dup(inherited.enter_context(tempfile.TemporaryFile()).fileno())
            # Not the terminal, where the echo of what we type would run through its words.
            errors, errors_there = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
            inherited.callback(os.close, errors_there)
            argv = [*unprivileged, *layout.before, self._program, "--info-fd", str(info), "--seccomp", str(filtered)]
            argv += [*ISOLATION, *LEARNER, *layout.mounts, *_finishing_options(layout, files)]
            # Set for the inside alone: the page's PATH or LD_PRELOAD must not steer the host's programs.
            for name, value in variables_of(self.additions, layout.programs).items():
                argv += ["--setenv", name, value]
            process = subprocess.Popen(
                [*argv, "/bin/sh", "-c", _first_process(limits)],
                stdin=far_end.fileno(),
                stdout=learner_side,
                stderr=errors_there,
                pass_fds=(info, filtered, *files.values()),
                env={"PATH": ":".join(protocol.SYSTEM_PATH)},
                start_new_session=True,
            )
        return Jail(process, terminal, control, info, errors)


class Jail:
    def __init__(
        self, process: subprocess.Popen[bytes], terminal: int, control: socket.socket, info: int, errors: int
    ) -> None:
        self._process, self.terminal, self._control = process, terminal, control
        self._info, self._errors = info, errors

    def complaint(self) -> str:
        try:
            said = os.read(self._errors, 1 << 16).decode(errors="replace").strip()
        except BlockingIOError:
            return ""
        return f"{said}\n{advice(said)}".strip()

    def send(self, data: bytes) -> None:
        self._control.sendall(data)

    def receive(self) -> bytes:
        return self._control.recv(1 << 16)

    def uncapped_disk_bytes(self) -> int:
        return 0

    def kill(self) -> None:
        if self._process.poll() is not None:
            return
        first = re.search(rb'"child-pid": (\d+)', os.pread(self._info, 1024, 0))
        with contextlib.suppress(ProcessLookupError):
            # Only process 1 if we can, so that bubblewrap reaps it: a container's init may never.
            os.kill(int(first[1]) if first else -self._process.pid, signal.SIGKILL)

    finish = kill

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._control.close()
        for descriptor in (self.terminal, self._info, self._errors):
            os.close(descriptor)


def advice(said: str) -> str:
    """How to go on, given what bubblewrap printed instead of starting."""
    if "Unknown option" in said:
        return "Install bubblewrap 0.8 or later, or walk with --sandbox docker."
    refused = ("namespace", "uid map", "Operation not permitted", "Permission denied")
    return FORBIDDEN_NAMESPACES if re.search("bwrap:|unshare:", said) and any(sign in said for sign in refused) else ""


def _pipe_holding(data: bytes) -> int:
    """For less than a page of data. Conda's Python has no `os.memfd_create`."""
    reader, writer = os.pipe()
    os.write(writer, data)
    os.close(writer)
    return reader


def _finishing_options(layout: Layout, files: Mapping[str, int]) -> list[str]:
    options = []
    for path, descriptor in files.items():
        mode = "0755" if layout.files[path].startswith("#!") else "0644"
        options += ["--perms", mode, "--file", str(descriptor), path]
    for folder in layout.read_only:
        options += ["--remount-ro", folder]
    return options


def _first_process(limits: Limits) -> str:
    return (
        f"exec 2>&1; umask 022; ulimit -c 0; ulimit -d {RESERVABLE * limits.memory_mib << 10};"
        f"ulimit -u {limits.processes} 2>/dev/null || ulimit -p {limits.processes};"  # bash's spelling, then dash's
        f"{protocol.FURNISH_HOME};"
        f"setsid -f -c {' '.join(protocol.SHELL)} <&1; exec >&0 2>/dev/null; {protocol.AWAIT_HELPER}"
    )
