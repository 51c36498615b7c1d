"""The learner's shell: runs one command at a time, and is there for the next whatever that one did."""

import contextlib
import os
import re
import shlex
import signal
import threading
import time
from collections.abc import Callable, Iterator

from pytest_questwalk.sandbox import bubblewrap
from pytest_questwalk.sandbox.keyboard import Keyboard
from pytest_questwalk.sandbox.outcome import Outcome
from pytest_questwalk.sandbox.protocol import SHELL, Sandbox, SandboxError
from pytest_questwalk.sandbox.resident import Observation, Resident
from pytest_questwalk.sandbox.terminal import STATE_FILE, Capture, Mark, Terminal
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.sandbox.watch import Watch
from pytest_questwalk.settings import Limits

START_SECONDS = 60
INTERRUPT_SECONDS = 0.4
SETTLE_SECONDS = 5
# A terminal takes lines of 4095 bytes at most, and acts on control characters.
UNTYPEABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]|^[^\n]{1000}", re.MULTILINE)


class Shell:
    def __init__(self, sandbox: Sandbox, resident: Resident, limits: Limits) -> None:
        self._sandbox, self._resident, self._limits = sandbox, resident, limits
        self._servers: list[int] = []
        self.terminal = self._attach(os.dup(sandbox.terminal))

    def run(
        self, command: str, seconds: float, keyboard: Keyboard | None = None, was_refused: Callable[[], bool] = bool
    ) -> Outcome:
        """Type the command line by line, so that bash itself says where it ends and nothing waits on its input."""
        watch = Watch(self._limits, seconds, self._sandbox.uncapped_disk_bytes, was_refused)
        capture, keyboard, outcome = Capture(), keyboard or Keyboard(), Outcome("exited", 0)
        for line in _typeable_lines(command):
            outcome = self._enter(line, capture, watch, keyboard) or outcome
            if outcome.ending not in ("exited", "unfinished") or outcome.closed_shell:
                break
        if outcome.ending == "unfinished" or (watch.pressed_keys and outcome.ending == "exited"):
            self._stop(Capture())  # Ctrl-C also drops a key that nobody read
        outcome.answered = keyboard.answered
        outcome.output, outcome.seconds = capture.text(), time.monotonic() - watch.began
        return outcome

    def follow_job(self, outcome: Outcome) -> None:
        """Add to the outcome what the job just put in the background says at first, and its status if it dies."""
        outcome.output += self._settle()
        ended = self.run("kill -0 $! 2>/dev/null || wait $! 2>/dev/null", START_SECONDS)
        if ended.exit_code and outcome.output.strip().count("\n"):  # the first line is the job's number
            outcome.exit_code = ended.exit_code

    def _settle(self) -> str:
        """Wait as long as a person's typing would take: until nothing is computing. Returns what was printed."""
        deadline, calm, capture = time.monotonic() + SETTLE_SECONDS, 0, Capture()
        while calm < 3 and time.monotonic() < deadline:
            calm = 0 if self._resident.look(self.terminal.pid).any_busy else calm + 1
            self.terminal.wait(capture, 0.015)
        return capture.text()

    def stop_servers(self) -> bool:
        """Close the terminals in which servers were left. Says whether there were any."""
        servers, self._servers = self._servers, []
        for session in servers:
            self._resident.signal(signal.SIGKILL, session=session)
        if servers:
            self._settle()
        return bool(servers)

    def keep_state(self) -> None:
        """Write variables, functions and aliases to `STATE_FILE`, for another terminal to read."""
        self.run("__qw_keep 2>/dev/null", START_SECONDS)

    def close(self) -> None:
        os.close(self.terminal.descriptor)

    def _enter(self, line: str, capture: Capture, watch: Watch, keyboard: Keyboard) -> Outcome | None:
        """None for a line that bash takes as empty."""
        self.terminal.type(line + "\n")
        before_start = Capture()
        mark = self._next_mark(before_start, watch, Keyboard())
        started = isinstance(mark, Mark) and mark.kind == "start"
        while isinstance(mark, Mark) and mark.kind == "start":
            mark = self._next_mark(capture, watch, keyboard)
        if isinstance(mark, Outcome):
            return mark
        if mark.kind == "more":
            return Outcome("unfinished")
        if mark.kind != "done":
            self._reopen()
            return Outcome("exited", mark.statuses[0], closed_shell=True) if mark.statuses else Outcome("died")
        if started:
            return Outcome("exited", mark.statuses[0], pipeline=mark.statuses[1:])
        complaint = re.search(r"^bash: .*(?:syntax error|unexpected).*", before_start.text(), re.MULTILINE)
        if complaint:
            capture.add(complaint[0].encode() + b"\n")
        return Outcome("syntax", 2) if complaint else None

    def _next_mark(self, capture: Capture, watch: Watch, keyboard: Keyboard) -> Mark | Outcome:
        """Wait for bash, doing what a learner would in the meantime. An outcome means that we gave up."""
        while not (mark := self.terminal.wait(capture, watch.pause())):
            seen = self._resident.look(self.terminal.pid)
            finding = watch.finding(seen, capture.size)
            if finding and (mark := self.terminal.wait(capture, 0.001)):
                break
            if finding == "shell":  # `exec bash` and the like: carry on in the new shell
                self.terminal.set_up("true")
                capture = Capture()
            elif finding == "pager":
                self.terminal.type("q")
                watch.pressed_keys = True
            elif finding == "input" and (keys := keyboard.reply(capture.text())):
                self.terminal.type(keys)
                watch.typed()
            elif finding == "serving":
                self._leave_serving(seen)
                return Outcome("serving", ports=seen.front_ports)
            elif finding:
                self._stop(Capture(), everything=finding in ("memory", "disk"))
                return Outcome(finding)
        return mark

    def _stop(self, discarded: Capture, *, everything: bool = False) -> None:
        """Get a prompt back: by Ctrl-C, else by killing the command, else in a new terminal."""
        self.terminal.interrupt()
        stopped = self._prompt(discarded, INTERRUPT_SECONDS)
        if not stopped:
            group = self._resident.look(self.terminal.pid).front_group
            if group and group != self.terminal.pid:
                self._resident.signal(signal.SIGKILL, group=group)
                stopped = self._prompt(discarded, 5 * INTERRUPT_SECONDS)
        if stopped and not everything:
            self._resynchronise()
            return
        if stopped:
            self.keep_state()
        self._resident.signal(signal.SIGKILL, session=self.terminal.pid)
        self._reopen()

    def _resynchronise(self) -> None:
        """A Ctrl-C that crossed with the command's own end leaves a spare prompt; read up to one that we can name."""
        self.terminal.type("(exit 213) && :\n")
        while (mark := self._prompt(Capture(), START_SECONDS)) and mark.statuses[0] != 213:
            pass
        if not mark:
            self._resident.signal(signal.SIGKILL, session=self.terminal.pid)
            self._reopen()

    def _prompt(self, capture: Capture, seconds: float) -> Mark | None:
        deadline = time.monotonic() + seconds
        while mark := self.terminal.wait(capture, deadline - time.monotonic()):
            if mark.kind not in ("start", "more"):
                return mark if mark.kind == "done" else None
        return None

    def _leave_serving(self, seen: Observation) -> None:
        """Open a second terminal in the same state, as the page's reader would."""
        self._resident.signal(signal.SIGSTOP, group=seen.front_group)
        if seen.front_group != self.terminal.pid and self._prompt(Capture(), 5 * INTERRUPT_SECONDS):
            self.keep_state()
            self.terminal.type("fg\n")
            self.terminal.wait(Capture(), INTERRUPT_SECONDS)
        self._resident.signal(signal.SIGCONT, group=seen.front_group)
        self._servers.append(self.terminal.pid)
        self._reopen()

    def _reopen(self) -> None:
        old = self.terminal
        restore = f"{{ source {STATE_FILE}; builtin cd {shlex.quote(old.cwd)}; }} 2>/dev/null; true"
        self.terminal = self._attach(self._resident.open_terminal(SHELL), restore)
        threading.Thread(target=_drain, args=(old.descriptor,), daemon=True).start()

    def _attach(self, descriptor: int, then: str = "") -> Terminal:
        terminal, said = Terminal(descriptor), Capture()
        terminal.set_up(then)
        while (mark := terminal.wait(said, START_SECONDS)) and mark.kind != "closed":
            if mark.kind == "done":
                return terminal
        os.close(descriptor)
        reason = "\n".join(line for line in visible(said.text()).splitlines() if "__qw_" not in line)
        raise SandboxError(f"the sandbox did not start: {reason or 'no prompt'}\n{bubblewrap.advice(reason)}".strip())


def _typeable_lines(command: str) -> Iterator[str]:
    if not UNTYPEABLE.search(command):
        yield from command.split("\n")
        return
    data = command.encode(errors="replace")
    yield "eval \\"
    for start in range(0, len(data), 900):
        yield "$'" + "".join(f"\\x{byte:02x}" for byte in data[start : start + 900]) + "'\\"
    yield "''"


def _drain(descriptor: int) -> None:
    """Programs left on an old terminal must never stall on their output."""
    os.set_blocking(descriptor, True)
    with contextlib.suppress(OSError):
        while os.read(descriptor, 1 << 16):
            pass
    os.close(descriptor)
