"""Decides, from what the kernel shows, why a command has not ended."""

import re
import time
from collections import Counter
from collections.abc import Callable
from typing import Literal

from pytest_questwalk.sandbox.observation import TICK_SECONDS, Observation, Process, nears_an_end, ports_of
from pytest_questwalk.sandbox.traffic import Traffic
from pytest_questwalk.settings import Limits

Finding = Literal[
    "input", "pager", "shell", "looping", "serving", "refused", "timeout", "flood", "memory", "disk", "died"
]

PAGERS = frozenset({"less", "more", "most", "pager", "man", "info", "top", "htop"})
SHELLS = frozenset({"bash", "sh", "dash"})
FIRST_LOOK_SECONDS = 0.02
STILL_SECONDS = 0.25
RELAYED_STILL_SECONDS = 3
HOPELESS_SECONDS = 1
NAPPING_SERVER_SECONDS = 5
KEYS_IN_TRANSIT_SECONDS = 2
DISK_CHECK_SECONDS = 1
LOOP_CPU_SECONDS = 0.15
LOOP_REPEATS = 3
POLLING_SHARE = 0.25
"""Of a command's limit."""
MIN_POLLING_SECONDS = 3
POLLING_CPU_SECONDS = 0.5
SEEN_TO_PRINT_BYTES = 64 << 10
DAY_SECONDS = 86400
ALWAYS_LOOP = re.compile(
    r"\s*(?:while\s+(?:true|:|\[\[?\s+\w+\s+\]\]?)|until\s+false)[ \t]*[;\n].*\bdone\s*", re.DOTALL
)
WAY_OUT = re.compile(r"\b(?:break|exit|return|kill|exec|read)\b")
# What can change from one round of a loop to the next and not show among the shell's variables.
UNSEEN_CHANGE = re.compile(r"SECONDS|RANDOM|EPOCH|%\(|\bfor\s+_\s|\bshift\b")


class Watch:
    """For one command. `why` explains the last finding that ends it."""

    def __init__(
        self, command: str, seconds: float, limits: Limits, traffic: Traffic, uncapped_disk_bytes: Callable[[], int]
    ) -> None:
        self._command, self._seconds, self._limits = command, seconds, limits
        self._traffic, self._uncapped_disk_bytes = traffic, uncapped_disk_bytes
        self.began = self._moved = self._looked = self._disk_checked = time.monotonic()
        self._spent = self._cpu_seconds = self._keys_due = self._loop_cpu_seconds = 0.0
        self._dozing_since = (self.began, 0.0)
        self._activity: object = None
        self._progress: object = None
        self._loop_inputs: object = None
        self._loop_states: Counter[bytes] = Counter()
        self.why = ""
        self.is_endless = False
        """It runs until Ctrl-C, so it need only be seen to print."""

    def pause(self) -> float:
        """How long to wait before the next look: most commands end without one, and long ones need few."""
        now = time.monotonic()
        return min(0.5, FIRST_LOOK_SECONDS + now - self.began, 0.1 + (now - self._moved + now - self.began) / 20)

    def rests(self, seen: Observation) -> bool:
        """Whether the command is a long one that leaves the processor to others."""
        return self._looked - self.began > HOPELESS_SECONDS and not any(each.busy for each in seen.processes)

    def typed(self) -> None:
        self._moved = time.monotonic()
        self._keys_due = self._moved + KEYS_IN_TRANSIT_SECONDS

    def note_loop_state(self, state: bytes) -> None:
        """The shell's variables and functions, as asked for after a finding of `looping`."""
        if not UNSEEN_CHANGE.search(self._command + state.decode(errors="replace")):
            self._loop_states[state] += 1

    def finding(self, seen: Observation, printed: int, *, has_started: bool) -> Finding | None:
        """`has_started`: the shell has taken the line, so it is not the line that it waits for."""
        now = time.monotonic()
        self._keep_time(seen, printed, now)
        if not seen.front_group:
            return "died"
        still = now - self._moved
        found = self._over_limit(seen, printed, now)
        if found or not has_started:
            return found
        return self._waiting_for(seen, still) or self._endless(seen, still, printed)

    def _keep_time(self, seen: Observation, printed: int, now: float) -> None:
        """Time lost to a loaded machine, or to a package index, does not count against the limit."""
        front = seen.front + seen.relayed
        awaits_another = any(each.has_socket for each in front) and any(each.busy for each in seen.processes)
        is_busy = awaits_another or any(each.busy for each in front)
        progress = (printed, [(each.pid, each.cpu_seconds, each.bytes_read) for each in front])
        if progress != self._progress:
            self._moved, self._keys_due = now, 0
        elif is_busy or self._traffic.downloads:
            self._moved = now
        cpu_seconds, passed = sum(each.cpu_seconds for each in seen.processes), now - self._looked
        if not self._traffic.downloads:
            self._spent += min(passed, max(0, cpu_seconds - self._cpu_seconds)) if is_busy else passed
        self._progress, self._cpu_seconds, self._looked = progress, cpu_seconds, now

    def _over_limit(self, seen: Observation, printed: int, now: float) -> Finding | None:
        limits = self._limits
        if printed > limits.output_mib << 20:
            return self._because("flood", f"it printed more than the limit of {limits.output_mib} MiB")
        if self.is_endless and printed > SEEN_TO_PRINT_BYTES:
            return self._because("flood", "it goes on printing")
        if sum(each.memory for each in seen.processes) > limits.memory_mib << 20:
            return self._because("memory", f"it used more than the limit of {limits.memory_mib} MiB of memory")
        if now - self._disk_checked > DISK_CHECK_SECONDS:
            self._disk_checked = now
            if self._uncapped_disk_bytes() > limits.disk_mib << 20:
                return self._because("disk", f"it wrote more than the limit of {limits.disk_mib} MiB")
        if self._spent > self._seconds or now - self.began > max(self._seconds, limits.quest_seconds):
            return self._because("timeout", f"it was still running at its limit of {self._seconds:g} s")
        return None

    def _waiting_for(self, seen: Observation, still: float) -> Finding | None:
        front, age = seen.front, self._looked - self.began
        if ports := ports_of(front):
            # A script that starts a server and sleeps before it calls it has more to do.
            has_more_to_do = self._spent < NAPPING_SERVER_SECONDS and nears_an_end(front, age, NAPPING_SERVER_SECONDS)
            is_idle = still > STILL_SECONDS or (self._spent > NAPPING_SERVER_SECONDS and self._is_ticking(front))
            return self._because("serving", f"it serves on port {ports[0]}") if is_idle and not has_more_to_do else None
        if self._traffic.latest.refused and still > STILL_SECONDS:
            return self._because("refused", "it waits to try a refused host again")
        if self._looked < self._keys_due:
            return None
        if seen.reading or seen.may_want_keys:
            if any(each.name in PAGERS for each in front):
                return "pager"
            if len(front) == 1 and _is_new_shell(front[0]):
                return "shell"
        # A relay always watches the keyboard, so that says little unless all that it runs is a shell at its prompt.
        is_at_work = not all(map(_is_new_shell, seen.relayed))
        patience = RELAYED_STILL_SECONDS if is_at_work else STILL_SECONDS
        if seen.reading or (seen.may_want_keys and still > patience and not self._traffic.connections):
            return self._because("input", "it waits for a person to type")
        return None

    def _is_ticking(self, front: list[Process]) -> bool:
        """A server that watches files, or logs a heartbeat, is never quite still."""
        return not self._traffic.downloads and not any(each.busy or each.age < 1 for each in front)

    def _endless(self, seen: Observation, still: float, printed: int) -> Finding | None:
        is_always_loop = ALWAYS_LOOP.fullmatch(self._command) and not WAY_OUT.search(self._command)
        if is_always_loop and self._looked - self.began > HOPELESS_SECONDS:
            return self._because("timeout", "its loop has a condition that is always true, and no way out")
        if max(self._loop_states.values(), default=0) >= LOOP_REPEATS:
            return self._because("timeout", "its loop goes round and round, and no variable changes")
        left = max(self._seconds - self._spent - HOPELESS_SECONDS, HOPELESS_SECONDS)
        if still > HOPELESS_SECONDS and not self._traffic.connections and seen.lies_still(left):
            naps = [wait for each in seen.front for wait in each.waits if wait.kind == "nap"]
            nap = min(((wait.seconds or 0) + still * wait.is_rest for wait in naps), default=DAY_SECONDS)
            if nap < DAY_SECONDS:
                return self._because("timeout", f"it sleeps for {nap:.0f} s, and its limit is {self._seconds:g} s")
            return self._because("timeout", "it waits for something that nothing is left to bring about")
        if self._polls(seen, printed):
            return self._because("timeout", f"it polls in silence, and its limit is {self._seconds:g} s")
        return "looping" if self._shell_loops(seen) else None

    def _polls(self, seen: Observation, printed: int) -> bool:
        """Whether the same processes keep waking to look for something, while all else in the sandbox is idle."""
        traffic = self._traffic.downloads or self._traffic.connections
        activity = (printed, seen.last_pid, traffic)
        since, cpu_seconds = self._dozing_since
        if activity != self._activity or traffic or self._cpu_seconds - cpu_seconds > POLLING_CPU_SECONDS:
            self._activity, self._dozing_since = activity, (self._looked, self._cpu_seconds)
            return False
        waits = [wait.seconds for each in seen.front for wait in each.waits]
        awaits_an_end = any(wait is None or TICK_SECONDS < wait < self._seconds for wait in waits)
        patience = max(POLLING_SHARE * self._seconds, MIN_POLLING_SECONDS)
        return self._looked - since > patience and bool(waits) and not awaits_an_end

    def _shell_loops(self, seen: Observation) -> bool:
        """Whether the shell has been computing on its own, starting no program and reading nothing."""
        shell = next(iter(seen.front), None)
        others = [each for each in seen.processes if each is not shell and not each.stopped]
        if not shell or shell.pid != shell.session or any(each.busy or each.session == shell.pid for each in others):
            self._loop_states.clear()
            return False
        inputs = (seen.last_pid, shell.bytes_read)
        if inputs != self._loop_inputs:
            self._loop_inputs, self._loop_cpu_seconds = inputs, shell.cpu_seconds
        if shell.cpu_seconds - self._loop_cpu_seconds < LOOP_CPU_SECONDS:
            return False
        self._loop_inputs = None
        return shell.is_set_up

    def _because(self, finding: Finding, why: str) -> Finding:
        self.why = why
        return finding


def _is_new_shell(process: Process) -> bool:
    return process.name in SHELLS and not process.is_set_up and all(word[:1] == "-" for word in process.argv[1:])
