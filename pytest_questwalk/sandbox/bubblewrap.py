"""The embedded back end: the host's programs, read-only, inside new namespaces."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import termios
from functools import cached_property
from pathlib import Path

from pytest_questwalk.sandbox import keyrings, protocol
from pytest_questwalk.sandbox.protocol import HOME, HOSTNAME, UID, USER, SandboxError
from pytest_questwalk.settings import Limits

NOBODY = 65534
SHIMS = "/opt/questwalk/bin"
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
NO_ROOT_NOTICE = "sudo: this sandbox has no root"

SUDO = f"""#!/bin/sh
while [ $# -gt 0 ]; do
  case $1 in -u|-g|-p) shift 2;; --) shift; break;; -*) shift;; *) break;; esac
done
[ $# -gt 0 ] && env "$@" && exit
status=$?
echo "{NO_ROOT_NOTICE}, so that ran as {USER}" >&2
exit $status
"""
GENERATED_FILES = {
    "/etc/passwd": f"root:x:0:0:root:/root:/bin/bash\n{USER}:x:{UID}:{UID}:Learner:{HOME}:/bin/bash\n"
    f"nobody:x:{NOBODY}:{NOBODY}:nobody:/nonexistent:/usr/sbin/nologin\n",
    "/etc/group": f"root:x:0:\n{USER}:x:{UID}:\nnogroup:x:{NOBODY}:\n",
    "/etc/hosts": f"127.0.0.1 localhost {HOSTNAME}\n::1 localhost\n",
    "/etc/hostname": f"{HOSTNAME}\n",
    "/etc/resolv.conf": "nameserver 127.0.0.1\n",
    "/etc/shells": "/bin/sh\n/bin/bash\n",
    f"{SHIMS}/sudo": SUDO,
}
# Parts of /etc that belong to the installed programs and say nothing of the machine or its owner.
PROGRAM_DATA = ("alternatives", "ld.so.cache", "ssl/certs", "pki/ca-trust/extracted", "java-*", "manpath.config")
# Parts of /usr where people keep settings and checkouts.
PRIVATE = ("/usr/etc", "/usr/local/etc", "/usr/src", "/usr/local/src", "/usr/local/var")

FORBIDDEN_NAMESPACES = """This system may forbid user namespaces. Any one of these lets you go on:
  - on Ubuntu 23.10 or later: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
  - on older Debian: sudo sysctl kernel.unprivileged_userns_clone=1
  - in a container: start it with --security-opt seccomp=unconfined --security-opt apparmor=unconfined
    --security-opt systempaths=unconfined
  - use Docker instead: run `questwalk image`, then walk with --sandbox docker"""


class Bubblewrap(protocol.Backend):
    name = "bwrap"
    has_root = False
    root_remedy = "questwalk image --sandbox bwrap"

    def __init__(self, why: str) -> None:
        self.why = why
        program = shutil.which("bwrap")
        if not program or not shutil.which("python3", path=SYSTEM_PATH):
            raise SandboxError("the sandbox needs bubblewrap and a system Python: sudo apt install bubblewrap python3")
        self._program = program
        self._system, self._seccomp = _system_mounts(), keyrings.seccomp_filter()

    @cached_property
    def version(self) -> str:
        return subprocess.run([self._program, "--version"], capture_output=True, text=True).stdout.strip()

    def start(self, limits: Limits) -> Jail:
        with contextlib.ExitStack() as inherited:
            files = {path: _pipe_holding(text.encode()) for path, text in GENERATED_FILES.items()}
            seccomp = _pipe_holding(self._seccomp)
            terminal, learner_side = os.openpty()
            for descriptor in (*files.values(), seccomp, learner_side):
                inherited.callback(os.close, descriptor)
            termios.tcsetwinsize(learner_side, (protocol.ROWS, protocol.COLUMNS))
            control, far_end = socket.socketpair()
            inherited.enter_context(far_end)
            info = os.dup(inherited.enter_context(tempfile.TemporaryFile()).fileno())
            argv = [self._program, "--info-fd", str(info), "--seccomp", str(seccomp), *self._system]
            argv += [*_own_mounts(limits, files), "sh", "-c", _first_process(limits)]
            if os.geteuid() == 0:  # the kernel exempts root from process limits, and root's files would be ours
                os.fchown(learner_side, NOBODY, NOBODY)
                argv = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", *argv]
            process = subprocess.Popen(
                argv,
                stdin=far_end.fileno(),
                stdout=learner_side,
                stderr=learner_side,
                pass_fds=(info, seccomp, *files.values()),
                env=protocol.ENVIRONMENT | {"PATH": f"{SHIMS}:{SYSTEM_PATH}"},
                start_new_session=True,
            )
        return Jail(process, terminal, control, info)


class Jail:
    def __init__(self, process: subprocess.Popen[bytes], terminal: int, control: socket.socket, info: int) -> None:
        self._process, self.terminal, self._control, self._info = process, terminal, control, info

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

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._control.close()
        os.close(self.terminal)
        os.close(self._info)


def advice(said: str) -> str:
    """How to go on, given what bubblewrap printed instead of starting."""
    if "Unknown option" in said:
        return "Install bubblewrap 0.8 or later, or walk with --sandbox docker."
    refused = ("namespace", "uid map", "Operation not permitted", "Permission denied")
    return FORBIDDEN_NAMESPACES if "bwrap:" in said and any(sign in said for sign in refused) else ""


def _pipe_holding(data: bytes) -> int:
    """For less than a page of data. Conda's Python has no `os.memfd_create`."""
    reader, writer = os.pipe()
    os.write(writer, data)
    os.close(writer)
    return reader


def _system_mounts() -> list[str]:
    options = ["--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent", "--as-pid-1"]
    options += ["--uid", str(UID), "--gid", str(UID), "--hostname", HOSTNAME, "--ro-bind", "/usr", "/usr"]
    for folder in map(Path, ("/bin", "/sbin", "/lib", "/lib32", "/lib64")):
        if folder.exists():
            how = ("--symlink", str(folder.readlink())) if folder.is_symlink() else ("--ro-bind", str(folder))
            options += [*how, str(folder)]
    options += ["--dir", "/etc", "--symlink", "/usr/lib/os-release", "/etc/os-release"]
    for pattern in PROGRAM_DATA:
        for path in Path("/etc").glob(pattern):
            options += ["--ro-bind", str(path), str(path)]
    for folder in _private_folders():
        options += ["--tmpfs", str(folder), "--remount-ro", str(folder)]
    return options


def _private_folders() -> list[Path]:
    candidates = {Path.home().resolve(), Path.cwd(), *map(Path, PRIVATE)}
    inside = {path for path in candidates if Path("/usr") in path.parents and any(path.glob("*"))}
    inside -= set(map(Path, ("/usr/local", "/usr/lib", *SYSTEM_PATH.split(":"))))
    return sorted(path for path in inside if inside.isdisjoint(path.parents))


def _own_mounts(limits: Limits, files: dict[str, int]) -> list[str]:
    options = ["--proc", "/proc", "--dev", "/dev", "--dir", SHIMS]
    for folder, mode in ((HOME, "0755"), ("/tmp", "1777"), ("/dev/shm", "1777")):
        options += ["--size", str(limits.disk_mib << 20), "--perms", mode, "--tmpfs", folder]
    for folder in (*protocol.HOME_FOLDERS, "/var/log", "/srv", "/mnt", "/run"):
        options += ["--dir", folder]
    for path, descriptor in files.items():
        options += ["--perms", "0755" if path.startswith(SHIMS) else "0644", "--file", str(descriptor), path]
    return [*options, "--symlink", "/tmp", "/var/tmp", "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", HOME]


def _first_process(limits: Limits) -> str:
    return (
        f"umask 022; ulimit -c 0; ulimit -d {limits.memory_mib << 10};"
        f"ulimit -u {limits.processes} 2>/dev/null || ulimit -p {limits.processes};"  # bash's spelling, then dash's
        f"setsid -f -c {' '.join(protocol.SHELL)} <&1; exec >&0 2>/dev/null; {protocol.AWAIT_HELPER}"
    )
