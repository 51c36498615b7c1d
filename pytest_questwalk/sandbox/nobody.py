"""Root hands bubblewrap to the user nobody: the kernel exempts root from process limits, and root owns the system."""

import contextlib
import os
import re
import socket
import stat
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pytest_questwalk.sandbox.protocol import SYSTEM_PATH, SandboxError

ID = 65534


@cache
def command_prefix(bubblewrap: str, sources: tuple[Path, ...]) -> tuple[str, ...]:
    """Runs a command as nobody, who can then reach `sources` even below /root. Empty for an ordinary user."""
    if os.geteuid():
        return ()
    closed = {source: folder for source in sources if (folder := _first_closed_folder(source))}
    if not closed:
        return ("setpriv", f"--reuid={ID}", f"--regid={ID}", "--clear-groups")
    mounts = ["--dev-bind", "/", "/"]
    for folder in set(closed.values()):
        mounts += ["--tmpfs", str(folder)]
    for source in closed:
        mounts += ["--dir", str(source.parent), "--ro-bind", str(source), str(source)]
    user, mount = (f"/proc/{os.getpid()}/fd/{descriptor}" for descriptor in _namespaces(bubblewrap, mounts))
    return ("nsenter", f"--user={user}", f"--mount={mount}", f"--setuid={ID}", f"--setgid={ID}")


def _first_closed_folder(path: Path) -> Path | None:
    return next((folder for folder in reversed(path.parents) if not folder.stat().st_mode & stat.S_IXOTH), None)


def _namespaces(bubblewrap: str, mounts: Sequence[str]) -> list[int]:
    """A user namespace and a mount namespace, which last as long as this process holds them open."""
    with contextlib.ExitStack() as stack:
        (info, info_there), (mapped, mapped_there) = socket.socketpair(), socket.socketpair()
        for end in (info, info_there, mapped, mapped_there):
            stack.enter_context(end)
        argv = [bubblewrap, "--unshare-user", "--info-fd", str(info_there.fileno())]
        argv += ["--userns-block-fd", str(mapped_there.fileno()), *mounts, "sh", "-c", "echo; read -r _"]
        holder = subprocess.Popen(
            argv,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=(info_there.fileno(), mapped_there.fileno()),
            env={"PATH": ":".join(SYSTEM_PATH)},
        )
        stack.enter_context(holder)
        stack.callback(mapped.close)
        info_there.close()
        if child := re.search(rb'"child-pid": (\d+)', stack.enter_context(info.makefile("rb")).read()):
            process = Path("/proc", child[1].decode())
            for name in ("uid_map", "gid_map"):
                (process / name).write_text(_identity_map(name))
            mapped.close()
            if holder.stdout and holder.stdout.readline():
                return [os.open(process / "ns" / kind, os.O_RDONLY) for kind in ("user", "mnt")]
        raise SandboxError(holder.communicate()[1].decode(errors="replace").strip())


def _identity_map(name: str) -> str:
    """Every user or group that we have keeps its number."""
    ranges = (line.split() for line in Path("/proc/self", name).read_text().splitlines())
    return "".join(f"{first} {first} {count}\n" for first, _, count in ranges)
