"""What the kernel knows of the sandbox's processes: who works, who listens, who waits for the keyboard."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import termios
import time

from pytest_questwalk.sandbox.inside.procfs import descriptors, listeners, names, read, status, tcp_in_use
from pytest_questwalk.sandbox.inside.waits import wait_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

PAGE_BYTES, TICKS_A_SECOND = os.sysconf("SC_PAGE_SIZE"), os.sysconf("SC_CLK_TCK")
TERMINALS = ("/dev/pts/", "/dev/console", "/dev/tty")
FORKED_WITHOUT_EXEC = 0x40

_last_listed: dict[str, Any] = {}


def look(shell: int, descriptor: int) -> dict[str, Any]:
    """The fields of `Observation`. `descriptor` is where the shell keeps its terminal open."""
    terminal = f"/proc/{shell}/fd/{descriptor}"
    was_read = "reading" in _keyboard(terminal, [])
    table = dict(_statuses())
    held = {pid: list(descriptors(pid).values()) for pid in table}
    listening = _listeners({target for each in held.values() for target in each if target.startswith("socket:")})
    front_group = int(table[shell][5]) if shell in table else 0
    front = [pid for pid, fields in table.items() if int(fields[2]) == front_group]
    processes = [_describe(pid, fields, held[pid], listening) for pid, fields in table.items()]
    keyboard = _keyboard(terminal, front)
    if not was_read:  # a reader that came during this look may be missing from it, or still bear its shell's name
        keyboard.pop("reading", None)
    return {
        "processes": processes,
        "front_group": front_group,
        "last_pid": read("/proc/loadavg").rpartition(" ")[2],
        **keyboard,
    }


def show(shell: int, descriptor: int, text: str) -> None:
    """Write to the shell's terminal, behind all that has been printed there."""
    terminal = os.open(f"/proc/{shell}/fd/{descriptor}", os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
    try:
        os.write(terminal, text.encode())
    finally:
        os.close(terminal)


def send_signal(name: str, group: int, session: int) -> None:
    """Signal a process group, or a whole session. Groups are stopped first, so that nothing forks away."""
    groups = {int(fields[2]) for _, fields in _statuses() if session and int(fields[3]) == session} | {group}
    for sent in ("SIGSTOP", name) if session else (name,):
        for target in groups - {0, 1}:
            try:
                os.killpg(target, getattr(_signal, sent))
            except OSError:
                continue


def _listeners(sockets: set[str]) -> dict[str, int]:
    """They are listed again only once a socket has come or gone, or has begun to listen."""
    if not sockets:
        return {}
    state = (sockets, tcp_in_use())
    if state != _last_listed.get("state"):
        _last_listed.update(state=state, ports=listeners())
    found: dict[str, int] = _last_listed["ports"]
    return found


def _statuses() -> Iterator[tuple[int, list[str]]]:
    for name in names("/proc"):
        fields = status(f"/proc/{name}") if name.isdigit() and name != "1" else []
        if fields and fields[0] != "Z":
            yield int(name), fields


def _describe(pid: int, fields: list[str], held: list[str], listening: dict[str, int]) -> dict[str, Any]:
    folder = f"/proc/{pid}"
    argv = read(f"{folder}/cmdline").rstrip("\0").split("\0")
    threads = [f"{folder}/task/{name}" for name in names(f"{folder}/task")]
    busy = fields[0] in "RD" or any(status(thread)[:1] in (["R"], ["D"]) for thread in threads)
    sizes = read(f"{folder}/statm").split() or ["0"] * 3
    caught = int(fields[31])
    return {
        "pid": pid,
        "parent": int(fields[1]),
        "group": int(fields[2]),
        "session": int(fields[3]),
        "argv": argv,
        "age": time.clock_gettime(time.CLOCK_BOOTTIME) - int(fields[19]) / TICKS_A_SECOND,
        "busy": busy,
        "stopped": fields[0] == "T",
        "cpu_seconds": sum(map(int, fields[11:15])) / TICKS_A_SECOND,
        "memory": (int(sizes[1]) - int(sizes[2])) * PAGE_BYTES,
        "bytes_read": read(f"{folder}/io").partition("\n")[0],
        "ports": sorted({listening[target] for target in held if target in listening}),
        "has_socket": any(target.startswith("socket:") for target in held),
        "has_alarm": bool(caught >> _signal.SIGALRM - 1 & 1) or "anon_inode:[timerfd]" in held,
        "watches_files": "anon_inode:inotify" in held,
        "is_set_up": bool(caught >> _signal.SIGURG - 1 & 1 or int(fields[6]) & FORKED_WITHOUT_EXEC),
        "waits": [] if busy or fields[0] == "T" else [wait_of(thread, argv) for thread in threads],
    }


def _keyboard(path: str, front: list[int]) -> dict[str, bool]:
    try:
        terminal = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    except OSError:
        return {}
    try:
        os.read(terminal, 0)  # takes nothing, and fails only while another reader holds the terminal's read lock
        key_by_key = not termios.tcgetattr(terminal)[3] & termios.ICANON
        return {"key_by_key": key_by_key, "watched": any(map(_watches_terminal, front))}
    except (OSError, termios.error) as error:
        return {"reading": isinstance(error, BlockingIOError)}
    finally:
        os.close(terminal)


def _watches_terminal(pid: int) -> bool:
    """Whether an event loop of this process watches the terminal for input."""
    links = descriptors(pid)
    for descriptor, target in links.items():
        if target == "anon_inode:[eventpoll]":
            for words in map(str.split, read(f"/proc/{pid}/fdinfo/{descriptor}").splitlines()):
                if words[0] == "tfd:" and links.get(words[1], "").startswith(TERMINALS) and int(words[3], 16) & 1:
                    return True
    return False
