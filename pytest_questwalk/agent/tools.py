"""The tools `run`, `read` and `write` over one sandbox. They are a model's only hands."""

import shlex
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Struct

from pytest_questwalk.ai.tools import Tool
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.evidence.records import FileEdit
from pytest_questwalk.sandbox.machine import MAX_READ_BYTES, Machine
from pytest_questwalk.sandbox.terminal_text import visible
from pytest_questwalk.settings import Positive

SHOWN_OUTPUT = 8_000
SHOWN_FILE = 40_000
# Beside the terminal, so that no alias, function or variable of the model's can stand in for a page's command.
# `timeout` leads a process group, which lets us end whatever the command leaves running.
BESIDE_THE_TERMINAL = """
command=$(cat); cd -- "$1" || exit; set -o pipefail
{ timeout -k 1 "$2" bash -c "$command" </dev/null 2>&1 & wait $!; status=$?; kill -KILL -- -$!; exit $status
} 2>/dev/null | head -c 1M
"""


class Run(Struct):
    command: str


class Read(Struct):
    path: str
    first_line: Positive = 1


class Deed(NamedTuple):
    """One use of a tool, as the harness saw it."""

    text: str
    exit_code: int
    output: str
    seconds: float


def machine_tools(machine: Machine, witness: Callable[[Deed], None] = lambda _: None) -> list[Tool[Any]]:
    """Paths are relative to the terminal's current folder. `witness` is told of everything that is done."""
    hands = _Hands(machine, witness)
    return [
        Tool(
            "run",
            "Run a bash command in the current folder, with no input. Each call has a new shell: "
            "`cd`, variables and background jobs end with it.",
            Run,
            hands.run,
        ),
        Tool("read", "Read a text file, from `first_line` on.", Read, hands.read),
        Tool(
            "write",
            "Write a text file and its folders; a path that ends in / makes only a folder. "
            "With `replacing`, which must occur exactly once in the file, "
            "`content` takes the place of that passage alone.",
            FileEdit,
            hands.write,
        ),
    ]


def shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[{len(text) - limit} characters cut]\n{text[-(limit // 2) :]}"


class _Hands:
    def __init__(self, machine: Machine, witness: Callable[[Deed], None]) -> None:
        self._machine, self._witness = machine, witness

    def run(self, given: Run) -> str:
        started, limit = time.monotonic(), self._machine.limits.command_seconds
        argv = ["bash", "-c", BESIDE_THE_TERMINAL, "run", self._machine.cwd, str(limit)]
        exit_code, printed = self._machine.exec(argv, given.command.encode(), limit + 5)
        output = shortened(visible(printed.decode(errors="replace")), SHOWN_OUTPUT)
        self._witness(Deed(given.command, exit_code, output, time.monotonic() - started))
        return f"exit code {exit_code}{' (out of time)' if exit_code == 124 else ''}\n{output}"

    def read(self, given: Read) -> str:
        text = "\n".join(self._content(given.path).decode(errors="replace").split("\n")[given.first_line - 1 :])
        if len(text) > SHOWN_FILE:
            shown = text[:SHOWN_FILE].rpartition("\n")[0] or text[:SHOWN_FILE]
            next_line = given.first_line + shown.count("\n") + 1
            text = f"{shown}\n[There is more: read again from line {next_line}.]"
        self._witness(Deed(f"read {given.path}", 0, shortened(text, SHOWN_OUTPUT), 0.0))
        return text

    def write(self, given: FileEdit) -> str:
        if given.path.endswith("/"):
            return self.run(Run(f"mkdir -p -- {shlex.quote(self._machine.resolve(given.path))}"))
        content = given.content.encode()
        if given.replacing:
            content = _replaced(self._content(given.path), given.replacing.encode(), content)
        self._machine.write(_checked(given.path), content)
        self._witness(Deed(f"write {given.path}", 0, shortened(given.content, SHOWN_OUTPUT), 0.0))
        return f"Wrote {self._machine.resolve(given.path)}."

    def _content(self, path: str) -> bytes:
        content = self._machine.read(_checked(path))
        if content is None:
            raise QuestwalkError("no such file, or it cannot be read", path)
        if len(content) >= MAX_READ_BYTES:
            raise QuestwalkError("too large for this tool; use `run`", path)
        return content


def _checked(path: str) -> str:
    if "\0" in path:
        raise QuestwalkError("a path cannot hold a NUL character")
    return path


def _replaced(whole: bytes, old: bytes, new: bytes) -> bytes:
    if b"\r\n" in whole:  # a model writes bare line feeds
        old, new = (text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n") for text in (old, new))
    if (count := whole.count(old)) != 1:
        raise QuestwalkError(f"nothing was written: `replacing` occurs {count} times in the file, not once")
    return whole.replace(old, new)
