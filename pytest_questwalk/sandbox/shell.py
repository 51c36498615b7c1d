"""The learner's shell: runs one command at a time, and is there for the next whatever that one did."""

import os
import re
import shlex
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pytest_questwalk.sandbox.hooks import STATE_FILE, STOPPED_STATUS, TERMINAL_DESCRIPTOR
from pytest_questwalk.sandbox.interrupting import INTERRUPT_SECONDS, PATIENCE_SECONDS, interrupt, resynchronise
from pytest_questwalk.sandbox.keyboard import Keyboard
from pytest_questwalk.sandbox.observation import Observation, ports_of
from pytest_questwalk.sandbox.outcome import Ending, Outcome
from pytest_questwalk.sandbox.protocol import SHELL, Sandbox, SandboxError
from pytest_questwalk.sandbox.resident import RefusedError, Resident
from pytest_questwalk.sandbox.terminal import Capture, Mark, Terminal
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.sandbox.traffic import Traffic
from pytest_questwalk.sandbox.watch import Finding, Watch
from pytest_questwalk.settings import Limits

ASIDE_SECONDS = 10
MAX_STATE_BYTES = 1 << 20
# A terminal takes lines of 4095 bytes at most, and acts on control characters.
UNTYPEABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]|^[^\n]{1000}", re.MULTILINE)
SYNTAX_COMPLAINT = re.compile(r"^-?bash: .*(?:syntax error|unexpected).*", re.MULTILINE)
HISTORY_COMPLAINT = re.compile(
    r"^-?bash: .*: (?:event not found|bad word specifier|unrecognized history modifier|substitution failed)$",
    re.MULTILINE,
)


@dataclass(slots=True)
class Run:
    """One command under way."""

    watch: Watch
    keyboard: Keyboard
    printed: Capture
    has_spare_keys: bool = False


class Shell:
    def __init__(self, sandbox: Sandbox, resident: Resident, limits: Limits, traffic: Traffic) -> None:
        self._sandbox, self.resident, self._limits, self._traffic = sandbox, resident, limits, traffic
        self.on_rest: Callable[[], object] = lambda: None
        """Called while a long command only sleeps or waits."""
        self.terminal = self._first = self._attach(os.dup(sandbox.terminal))

    @property
    def has_left_its_first_terminal(self) -> bool:
        """A thread then goes on reading that one until it closes."""
        return self.terminal is not self._first

    def run(self, command: str, seconds: float, keyboard: Keyboard, *, endless: bool = False) -> Outcome:
        """After an ending of `serving`, the server holds the terminal until `move_aside` is called."""
        outcome = self._run(command, seconds, keyboard, endless=endless)
        if outcome.ending == "exited" and "trap" in command and self.terminal.pid == self.terminal.session:
            self.tell("__qw_guard_exit")
        return outcome

    def tell(self, script: str) -> str:
        """Run something of the harness's own, which leaves `$?` and the history as they were. Returns its output."""
        line = f"{{ {script}; __qw_return {self.terminal.status}; }} 2>/dev/null && :"
        return self._run(line, PATIENCE_SECONDS, Keyboard()).output

    def keep_state(self, path: str = STATE_FILE) -> None:
        """Write variables, functions, aliases and options to a file, for a shell to read."""
        self.tell(f"__qw_keep {path}")

    def restore_state(self, path: str, folder: str, pid: int) -> None:
        """`pid` is the shell that wrote the file. One that was entered since is left."""
        if self.terminal.pid in (pid, self.terminal.session):
            self.tell(f"__qw_forget; {_restoring(path, folder)}")
        else:
            self._reopen(_restoring(path, folder))

    def status_of(self, pid: int) -> int | None:
        """Of a job of this shell that has ended; None if the shell has forgotten it."""
        asked = f"wait {pid} 2>&{TERMINAL_DESCRIPTOR}; echo __qw_status=$? >&{TERMINAL_DESCRIPTOR}"
        said = self.tell(asked)
        status = re.search(r"__qw_status=(\d+)", said)
        return int(status[1]) if status and "not a child" not in said else None

    def look(self) -> Observation:
        return self.resident.look(self.terminal.session)

    def catch_up(self, printed: Capture) -> Mark | None:
        """Read all that has been printed so far, however slowly it travels; or up to a mark, which is returned."""
        number, text = self.terminal.new_sync()
        try:
            self.resident.call(None, "observe.show", self.terminal.session, TERMINAL_DESCRIPTOR, text)
        except RefusedError:  # the terminal is closed, or full
            return self.terminal.wait(printed, INTERRUPT_SECONDS)
        return self.terminal.wait(printed, PATIENCE_SECONDS, sync=number)

    def move_aside(self, group: int) -> Terminal:
        """Leave a server its terminal, which is returned, and go on in a second one in the same state."""
        old = self.terminal
        if group != old.pid:
            self.resident.signal("SIGURG", group=old.pid)
            self.resident.signal("SIGSTOP", group=group)
            # bash wakes the server itself, with `fg`, which would take another job if we came first.
            if old.wait_for(("kept", "exit"), Capture(), ASIDE_SECONDS) != Mark("kept", (STOPPED_STATUS,)):
                self.resident.signal("SIGCONT", group=group)
        self.terminal = self._open(_restoring(STATE_FILE, '"$PWD"'))
        return old

    def close(self) -> None:
        os.close(self.terminal.descriptor)

    def _run(self, command: str, seconds: float, keyboard: Keyboard, *, endless: bool = False) -> Outcome:
        """Type the command line by line, so that bash itself says where it ends and nothing waits on its input."""
        watch = Watch(command, seconds, self._limits, self._traffic, self._sandbox.uncapped_disk_bytes)
        watch.is_endless = endless
        run, outcome = Run(watch, keyboard, Capture()), Outcome("exited", 0)
        for line in _typeable_lines(command):
            outcome = self._enter(line, run) or outcome
            if outcome.ending not in ("exited", "unfinished") or outcome.closed_shell:
                break
        if outcome.ending == "unfinished" or (run.has_spare_keys and outcome.ending == "exited"):
            self._stop()  # Ctrl-C also drops a key that nobody read
        outcome.answered, outcome.dialogue = keyboard.answered, keyboard.dialogue
        outcome.output, outcome.seconds = run.printed.text(), time.monotonic() - watch.began
        return outcome

    def _enter(self, line: str, run: Run) -> Outcome | None:
        """None for a line that bash takes as empty."""
        self.terminal.enter(line)
        echoed = Capture()
        mark = self._next_mark(run, echoed)
        started = isinstance(mark, Mark) and mark.kind == "start"
        if started and ("!" in line or line.startswith("^")):  # bash shows what history made of the line
            run.printed.add(echoed.text().partition(line + "\n")[2].encode())
        while isinstance(mark, Mark) and mark.kind == "start":
            mark = self._next_mark(run, run.printed)
        if isinstance(mark, Outcome):
            return mark
        if mark.kind in ("exit", "closed"):
            self._reopen()
            return Outcome("exited", mark.statuses[0], closed_shell=True) if mark.statuses else Outcome("died")
        if not started and (refusal := self._refusal(echoed.text(), run)):
            return refusal
        if mark.kind == "more":
            return Outcome("unfinished")
        if self.terminal.needs_repair:
            self._repair()
        return Outcome("exited", mark.statuses[0], pipeline=mark.statuses[1:]) if started else None

    def _refusal(self, said: str, run: Run) -> Outcome | None:
        history = HISTORY_COMPLAINT.search(said)
        if not (complaint := history or SYNTAX_COMPLAINT.search(said)):
            return None
        run.printed.add(complaint[0].encode() + b"\n")
        if history:
            self._stop()  # bash drops this line alone, and may be waiting for the rest
        return Outcome("syntax", 1 if history else 2)

    def _next_mark(self, run: Run, printed: Capture) -> Mark | Outcome:
        """Wait for bash, doing what a learner would in the meantime. An outcome means that we gave up."""
        while True:
            mark = self.terminal.wait(printed, run.watch.pause())
            if not mark:
                seen = self.look()
                finding = run.watch.finding(seen, printed.size, has_started=printed is run.printed)
                if not finding:
                    if run.watch.rests(seen):
                        self.on_rest()
                    continue
                # A shell at its prompt also waits for input, so only what it printed before can tell.
                mark = None if finding in ("flood", "looping") else self.catch_up(printed)
                if not mark and (outcome := self._act_on(finding, seen, run)):
                    return outcome
            if mark and mark.kind == "kept":
                run.watch.note_loop_state(self.resident.call(bytes | None, "read", STATE_FILE, MAX_STATE_BYTES) or b"")
            elif mark and mark.kind != "ended":
                return mark

    def _act_on(self, finding: Finding, seen: Observation, run: Run) -> Outcome | None:
        """None to go on waiting."""
        match finding:
            case "shell":
                run.printed = Capture()  # it holds the new shell's prompt
                self.terminal.set_up(seen.front[0].name, seen.front_group)
                is_ready = self.terminal.await_prompt(Capture(), PATIENCE_SECONDS)
                return Outcome("exited", 0) if is_ready else self._give_up("died", run)
            case "serving":
                return Outcome("serving", ports=ports_of(seen.front), why=run.watch.why)
            case "looping":
                self.resident.signal("SIGURG", group=seen.front_group)
            case "pager":
                run.has_spare_keys = True
                self._type("q", run)
            case "input" if keys := run.keyboard.reply(run.printed.text()):
                self._type(keys, run)
            case "input" if seen.front_group == self.terminal.pid:
                prompts, terminal = self.terminal.prompts, self.terminal
                outcome = self._give_up(finding, run)
                # If only the mended hooks marked a prompt, both had gone, and the shell was at its prompt all along.
                return Outcome("exited", 0) if terminal.prompts == prompts + 1 else outcome
            case _:
                return self._give_up(finding, run)
        return None

    def _type(self, keys: str, run: Run) -> None:
        self.terminal.type(keys)
        run.watch.typed()

    def _give_up(self, ending: Ending, run: Run) -> Outcome:
        if ending == "died":
            self._reopen()
        else:
            self._stop()
        if ending in ("memory", "disk"):
            self.keep_state()
            self.resident.signal("SIGKILL", session=self.terminal.session)
            self._reopen()
        return Outcome(ending, why=run.watch.why)

    def _repair(self) -> None:
        self.terminal.enter(f"{{ __qw_repair; __qw_return {self.terminal.status}; }} 2>/dev/null && :")
        self.terminal.await_prompt(Capture(), PATIENCE_SECONDS)

    def _stop(self) -> None:
        """Get a prompt back, in a new terminal if need be."""
        if not (interrupt(self.terminal, self.resident) and resynchronise(self.terminal)):
            self.resident.signal("SIGKILL", session=self.terminal.session)
            self._reopen()

    def _reopen(self, then: str = "") -> None:
        old = self.terminal
        self.terminal = self._open(then or _restoring(STATE_FILE, shlex.quote(old.cwd)))
        # Programs left on an old terminal must never stall on their output.
        threading.Thread(target=deque, args=(old.marks_until_closed(Capture()), 0), daemon=True).start()

    def _open(self, then: str) -> Terminal:
        return self._attach(self.resident.open_terminal(SHELL), f"{{ {then}; }} 2>/dev/null || :")

    def _attach(self, descriptor: int, then: str = ":") -> Terminal:
        terminal, said = Terminal(descriptor), Capture()
        terminal.set_up("bash", terminal.session, then)
        if terminal.await_prompt(said, PATIENCE_SECONDS):
            return terminal
        os.close(descriptor)
        shown = "\n".join(line for line in visible(said.text()).splitlines() if "__qw_" not in line).strip()
        raise SandboxError(f"the sandbox did not start: {self._sandbox.complaint() or shown or 'no prompt'}")


def _restoring(path: str, folder: str) -> str:
    """`folder` is quoted. Going there must not change where `cd -` leads."""
    return f". {path}; __qw_back=${{OLDPWD-}}; cd -- {folder} >/dev/null; OLDPWD=$__qw_back"


def _typeable_lines(command: str) -> Iterator[str]:
    if not UNTYPEABLE.search(command):
        yield from command.split("\n")
        return
    data = command.encode(errors="replace")
    yield "eval \\"
    for start in range(0, len(data), 900):
        yield "$'" + "".join(f"\\x{byte:02x}" for byte in data[start : start + 900]) + "'\\"
    yield "''"
