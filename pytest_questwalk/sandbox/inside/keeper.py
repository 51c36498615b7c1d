"""Process 1 of a container, which serves one page after another for as long as it can undo all that they did.

It undoes processes, the terminal's state, the home folder and /tmp. On any other change it exits, and the container
goes with it. It tells the harness when the container is empty by writing the container's secret word.
"""

from __future__ import annotations

import _thread
import contextlib
import ctypes
import fcntl
import os
import select
import signal
import sys
import termios

TERMINAL = "/dev/pts/0"
PR_SET_DUMPABLE, PR_SET_NAME = 4, 15
IN_CHANGED, IN_OPEN = 0xFCE, 0x20
TIOCNXCL = 0x540D
HELD = ("inuse", "tw")
DEFAULT_SIGNALS = (signal.SIGCHLD, signal.SIGPIPE, signal.SIGXFSZ)


def run(
    options: list[str], word: bytes, shell: list[str], folders: dict[str, int], doors: list[str], writable: list[str]
) -> None:
    """Opening one of the `doors` may lead anywhere, as sudo does. `folders` are emptied, and given these modes."""
    libc, afresh = ctypes.CDLL(None), dict(os.environ)
    libc.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)  # the page, though the same user, can neither trace us nor reach our files
    libc.prctl(PR_SET_NAME, b"init", 0, 0, 0)
    del os.environ["QUESTWALK_KEEPER"]
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.umask(0o022)
    alarm, at_first = _alarm(libc, doors, writable), _inherited()
    while True:
        _kill_all()
        _check_kernel_tables()
        for folder, mode in folders.items():
            _empty(folder, mode)
        os.write(1, word)
        _read_line()
        terminal = os.open(TERMINAL, os.O_RDWR | os.O_NOCTTY)
        settings = termios.tcgetattr(terminal)
        _start_shell(terminal, word, shell)
        helper_size = int(_read_line())
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        if helper_size:
            exec(sys.stdin.buffer.read(helper_size), {"sys": sys})
        _kill_all()
        if alarm is None or select.select([alarm], [], [], 0)[0] or _inherited() != at_first:
            os._exit(1)
        fcntl.ioctl(terminal, TIOCNXCL)
        termios.tcflow(terminal, termios.TCOON)
        termios.tcflush(terminal, termios.TCIOFLUSH)
        termios.tcsetattr(terminal, termios.TCSANOW, settings)
        os.close(terminal)
        if helper_size:  # only this ends its threads and listeners
            os.execve(sys.executable, [sys.executable, *options], afresh)


def _alarm(libc: ctypes.CDLL, doors: list[str], writable: list[str]) -> int | None:
    """A descriptor that becomes readable once the page has gone where we cannot clear up; None if we cannot tell."""
    alarm: int = libc.inotify_init1(os.O_CLOEXEC)
    watches = [(path, IN_OPEN) for path in doors] + [(path, IN_CHANGED) for path in writable]
    if alarm < 0 or any(libc.inotify_add_watch(alarm, os.fsencode(path), events) < 0 for path, events in watches):
        return None

    def report() -> None:
        """At once, since root could later change the code that we load."""
        select.select([alarm], [], [])
        os.write(2, b"spoiled")

    _thread.start_new_thread(report, ())
    return alarm


def _start_shell(terminal: int, word: bytes, shell: list[str]) -> None:
    """The word passes through the terminal both ways first, so nothing of the page before is still under way."""
    while word + b"?" not in os.read(terminal, 1 << 13):
        pass
    os.write(terminal, word + b"!")
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # orphans come to process 1
    streams = [(os.POSIX_SPAWN_DUP2, terminal, stream) for stream in range(3)]
    os.posix_spawnp(shell[0], shell, os.environ, file_actions=streams, setsigdef=DEFAULT_SIGNALS)


def _read_line() -> bytes:
    line = sys.stdin.buffer.readline()
    if not line:
        os._exit(0)
    return line


def _kill_all() -> None:
    with contextlib.suppress(ChildProcessError):
        while True:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(-1, signal.SIGKILL)
            os.wait()


def _inherited() -> object:
    """What a page can change of this process, and would so pass on to the next."""
    scheduling = (os.getpriority(os.PRIO_PROCESS, 0), os.sched_getaffinity(0), os.sched_getscheduler(0))
    return scheduling, _read("/proc/self/limits")


def _check_kernel_tables() -> None:
    """A connection that is still closing would keep its port from the next page."""
    for line in (_read("/proc/net/sockstat") + _read("/proc/net/sockstat6")).splitlines():
        words = line.split()
        if line.startswith("TCP") and any(words[at + 1] != "0" for at, name in enumerate(words) if name in HELD):
            os._exit(1)
    if any(_read(f"/proc/sysvipc/{kind}").count("\n") > 1 for kind in ("msg", "sem", "shm")):
        os._exit(1)


def _empty(folder: str, mode: int) -> None:
    if os.stat(folder).st_mode & 0o7777 != mode:
        os.chmod(folder, mode)
    if any(not name.startswith("security.") for name in os.listxattr(folder)):
        os._exit(1)
    for entry in list(os.scandir(folder)):
        _remove(entry)


def _remove(entry: os.DirEntry[str]) -> None:
    if entry.is_dir(follow_symlinks=False):
        os.chmod(entry.path, 0o700)
        for inner in list(os.scandir(entry.path)):
            _remove(inner)
        os.rmdir(entry.path)
    else:
        os.unlink(entry.path)


def _read(path: str) -> str:
    try:
        with open(path, encoding="ascii") as file:
            return file.read()
    except FileNotFoundError:
        return ""
