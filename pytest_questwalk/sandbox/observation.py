"""One look at a sandbox's processes, and what can be told from it."""

from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

import msgspec

# A program that holds a port and wakes again and again is taken for a server once it is this old.
YOUNG_SECONDS = 2.5
TICK_SECONDS = 1
HOUSEKEEPING_SECONDS = 5
SERVER_POLL_SECONDS = 0.5
V8_TIMER_SECONDS = (8, 30)
ALWAYS_CATCH_ALARMS = ("bash", "csplit", "node", "sort")  # to clean up, not because they set one


class Wait(NamedTuple):
    """`nap` is a plain sleep, `poll` is select or poll, and `events` is epoll."""

    kind: Literal["nap", "poll", "events", "other", "unknown"]
    seconds: float | None
    """Its whole length; None where the kernel does not let us see it."""
    is_rest: bool
    """The seconds are those that are left."""

    @property
    def is_v8s_own(self) -> bool:
        """V8 adds a tenth of a second to its own timers, so a program's round one is never taken for them."""
        return any(round_one < (self.seconds or 0) <= round_one + 0.11 for round_one in V8_TIMER_SECONDS)


class Process(msgspec.Struct):
    pid: int
    parent: int
    group: int
    session: int
    argv: list[str]
    age: float
    busy: bool
    """A thread is running, or would be on a machine with less to do."""
    stopped: bool
    cpu_seconds: float
    """With those of its children that have ended."""
    memory: int
    bytes_read: str
    ports: list[int]
    has_socket: bool
    has_alarm: bool
    watches_files: bool
    is_set_up: bool
    """For a shell: it has our hooks, or is a subshell."""
    waits: list[Wait]
    """One for each thread, unless it is busy or stopped."""

    @property
    def name(self) -> str:
        return PurePosixPath(self.argv[0]).name.removeprefix("-") if self.argv else ""

    def sleeps_past(self, seconds: float, *, has_child: bool) -> bool:
        """Whether it is sure to lie still for that long, unless another process wakes it."""
        if self.busy or (self.has_alarm and not self.stopped and self.name not in ALWAYS_CATCH_ALARMS):
            return False
        # V8 keeps long timers for collecting garbage. They end no watch on files, and no wait for a child.
        if self.watches_files or (has_child and self.name == "node"):
            return all((wait.seconds or 0) > HOUSEKEEPING_SECONDS for wait in self.waits)
        waits = (wait for wait in self.waits if not (self.name == "node" and wait.is_v8s_own))
        return all((wait.seconds or 0) > seconds + (0 if wait.is_rest else self.age) for wait in waits)


class Observation(msgspec.Struct):
    processes: list[Process]
    front_group: int
    """The process group that holds the terminal; 0 if the shell is gone."""
    last_pid: str
    reading: bool = False
    """A program is blocked in a read of the terminal."""
    watched: bool = False
    """An event loop watches the terminal."""
    key_by_key: bool = False

    @property
    def front(self) -> list[Process]:
        return [process for process in self.processes if process.group == self.front_group]

    @property
    def relayed(self) -> list[Process]:
        """What the front runs on a terminal of its own making, as apt runs dpkg."""
        parents = {process.pid: process.session for process in self.front}
        sessions = {each.session for each in self.processes if parents.get(each.parent, each.session) != each.session}
        return [process for process in self.processes if process.session in sessions]

    @property
    def may_want_keys(self) -> bool:
        kinds = {wait.kind for process in self.front for wait in process.waits}
        return self.watched or (self.key_by_key and not kinds.isdisjoint(("poll", "unknown")))

    def lies_still(self, seconds: float) -> bool:
        """Whether nothing will stir for that long.

        Another user's processes cannot be seen into. Outside the command, they count only if it has a socket.
        """
        sessions = {process.session for process in self.front + self.relayed}
        parents = {process.parent for process in self.processes}
        may_ask_another = any(process.has_socket for process in self.front)

        def is_apart(process: Process) -> bool:
            is_hidden = {wait.kind for wait in process.waits} == {"unknown"}
            return is_hidden and process.session not in sessions and not may_ask_another

        return all(
            each.sleeps_past(seconds, has_child=each.pid in parents) or is_apart(each) for each in self.processes
        )


def ports_of(processes: Iterable[Process]) -> list[int]:
    return sorted({port for process in processes for port in process.ports})


def nears_an_end(processes: list[Process], age: float, within: float) -> bool:
    """Whether a job works, or waits for a timer that runs out in time, rather than idly serving."""
    serves = bool(ports_of(processes))

    def is_promising(process: Process, wait: Wait) -> bool:
        if wait.seconds is None:
            return age < YOUNG_SECONDS or (wait.kind == "nap" and not serves)
        if serves and wait.seconds <= TICK_SECONDS:
            return age < YOUNG_SECONDS and not (wait.kind == "poll" and wait.seconds <= SERVER_POLL_SECONDS)
        return wait.seconds - (process.age if process.name == "sleep" else 0) <= within

    return any(process.busy or any(is_promising(process, wait) for wait in process.waits) for process in processes)
