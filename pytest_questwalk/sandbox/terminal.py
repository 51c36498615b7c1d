"""Typing at one interactive shell, and telling its prompts from what commands print."""

import os
import re
import select
import time
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Literal

from pytest_questwalk.sandbox import hooks

KEPT_BYTES = 32 << 10
MAX_MARK_BYTES = 8 << 10
STATUSES = re.compile(r"[0-9]{1,9}(?: +[0-9]{1,9})*")
LINE_EDITING = frozenset({"emacs", "vi"})
MARK_END = b"\a"


@dataclass(frozen=True, slots=True)
class Mark:
    """`start`: a command begins. `more`: bash wants another line. `done`: a prompt. `exit`, `closed`: no shell.

    `kept`: the shell has written its state, as a signal asked. `ended`: so has the server that it then went back to.
    """

    kind: Literal["start", "more", "done", "exit", "closed", "kept", "ended"]
    statuses: tuple[int, ...] = ()
    """The command's, then those of its pipeline's parts."""


class Capture:
    """The start and the end of an output, however long it grows."""

    def __init__(self) -> None:
        self.size = 0
        self._kept = bytearray()

    def add(self, data: bytes) -> None:
        self.size += len(data)
        self._kept += data
        del self._kept[KEPT_BYTES:-KEPT_BYTES]

    def text(self) -> str:
        kept, cut = self._kept, self.size - len(self._kept)
        if cut:
            kept = kept[:KEPT_BYTES] + f"\n[{cut} bytes cut]\n".encode() + kept[KEPT_BYTES:]
        return kept.decode(errors="replace").replace("\r\n", "\n")


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.session = 0
        """The first shell's process."""
        self.pid = 0
        """The shell that shows its prompt now, which a page may have started inside the first."""
        self.cwd = self.version = ""
        self.status = self.prompts = self.synced = self._last_sync = 0
        self.needs_repair = False
        self._word = f"7770;{os.urandom(6).hex()}"
        self._mark_start = f"\x1b]{self._word};".encode()
        self._is_bash, self._prompt_is_due, self._echo_is_due = True, False, False
        self._unread = b""
        self._untyped = bytearray()
        self._poll = select.poll()
        self._poll.register(descriptor, select.POLLIN)
        os.set_blocking(descriptor, False)

    def set_up(self, name: str, pid: int, then: str = ":") -> None:
        """Give our hooks to the shell of that name that has just started."""
        script = hooks.as_line(hooks.BASH if name == "bash" else hooks.SH, self._word)
        self.type(f"{script}; {hooks.GUARD_EXIT if name == 'bash' and pid == self.session else ':'}; {then}\n")

    def enter(self, line: str) -> None:
        # sh has no way to mark a command's start, so the echo of its line stands in.
        self._echo_is_due = not self._is_bash and line.strip()[:1] not in ("", "#")
        self.type(line + "\n")

    def type(self, text: str) -> None:
        self._untyped += text.encode(errors="replace")
        self._flush()

    def interrupt(self) -> None:
        self._untyped.clear()
        self.type("\x03")

    def new_sync(self) -> tuple[int, str]:
        """A numbered mark for someone to print. Once it is read, so is all that came before it."""
        self._last_sync += 1
        return self._last_sync, f"{self._mark_start.decode()}sync;{self._last_sync}\a"

    def wait(self, capture: Capture, seconds: float, sync: int | None = None) -> Mark | None:
        """Collect output up to the next mark. None if the time runs out, or that sync mark comes first."""
        deadline, is_late = time.monotonic() + seconds, False
        while not (mark := self._take_mark(capture, sync)):
            if is_late or self.synced == sync:
                return None
            remaining = deadline - time.monotonic()
            is_late = remaining <= 0  # even then, what has arrived is read
            if self._untyped:
                self._flush()
            if (
                self._poll.poll(max(0, min(remaining * 1000, 1) if self._untyped else remaining * 1000))
                and not self._read()
            ):
                return Mark("closed")
        return mark

    def wait_for(self, kinds: Container[str], capture: Capture, seconds: float, sync: int | None = None) -> Mark | None:
        """Like `wait`, but passes over other marks, except `closed`."""
        deadline = time.monotonic() + seconds
        while mark := self.wait(capture, deadline - time.monotonic(), sync):
            if mark.kind in kinds or mark.kind == "closed":
                return mark
        return None

    def await_prompt(self, capture: Capture, seconds: float) -> bool:
        mark = self.wait_for(("done",), capture, seconds)
        return bool(mark and mark.kind == "done")

    def listen(self, capture: Capture, seconds: float) -> None:
        """Collect what jobs print while the shell is at its prompt."""
        self.wait_for((), capture, seconds)

    def marks_until_closed(self, capture: Capture) -> Iterator[Mark]:
        """For a terminal that nobody types at any more. Closes it at the end."""
        while not (mark := self.wait(capture, 3600)) or mark.kind != "closed":
            if mark:
                yield mark
        os.close(self.descriptor)

    def _read(self) -> bool:
        """False once the terminal is closed."""
        try:
            data = os.read(self.descriptor, 1 << 16)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        self._unread += data
        return bool(data)

    def _flush(self) -> None:
        try:
            del self._untyped[: os.write(self.descriptor, self._untyped)]
        except BlockingIOError:
            pass
        except OSError:
            self._untyped.clear()  # the next read reports the closed terminal

    def _take_mark(self, capture: Capture, sync: int | None = None) -> Mark | None:
        if self._echo_is_due:
            _, ended, self._unread = self._unread.partition(b"\n")
            self._echo_is_due = not ended
            return Mark("start") if ended else None
        while self.synced != sync:
            before, found, rest = self._unread.partition(self._mark_start)
            if not found:
                escape = before.rfind(b"\x1b", -len(self._mark_start))
                held = escape if escape >= 0 and self._mark_start.startswith(before[escape:]) else len(before)
                capture.add(before[:held])
                self._unread = before[held:]
                return None
            capture.add(before)
            body, ended, self._unread = rest.partition(MARK_END)
            if not ended:
                self._unread = found + rest if len(rest) < MAX_MARK_BYTES else b""
                return None
            if mark := self._parse(body.decode(errors="replace")):
                return mark
        return None

    def _parse(self, body: str) -> Mark | None:
        kind, *fields = body.split(";", 5)
        if fields and not STATUSES.fullmatch(fields[0]):
            return None
        statuses = tuple(map(int, fields[0].split())) if fields else ()
        match (kind, *fields):
            case [("start" | "more") as plain] | [("exit" | "kept" | "ended") as plain, _]:
                return Mark(plain, statuses)
            case ["sync", _]:
                self.synced = statuses[0]
            case ["done", _, pid, options, version, cwd] if STATUSES.fullmatch(pid):
                self.pid, self.version, self.cwd = int(pid.split()[0]), version or self.version, cwd
                self.session, self._is_bash = self.session or self.pid, bool(version)
                self._prompt_is_due, self.needs_repair = True, not LINE_EDITING.isdisjoint(options.split(":"))
                return self._prompt(statuses)
            case ["prompt", _] if self._prompt_is_due:
                self._prompt_is_due = False
            case ["prompt", _]:  # the other hook did not run
                self.needs_repair = True
                return self._prompt(statuses)
        return None

    def _prompt(self, statuses: tuple[int, ...]) -> Mark:
        self.status, self.prompts = statuses[0], self.prompts + 1
        return Mark("done", statuses)
