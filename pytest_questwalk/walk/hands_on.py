"""A terminal in the sandbox, in the state just before one line of a page."""

import contextlib
import os
import select
import shutil
import sys
import termios
import tty
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import structs

from pytest_questwalk import site
from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.files import page_name
from pytest_questwalk.page.steps import PlannedStep
from pytest_questwalk.sandbox.hooks import STATE_FILE
from pytest_questwalk.sandbox.inside.mux import write_all
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.terminal_text import visible, without_side_effects
from pytest_questwalk.walk import player
from pytest_questwalk.walk.quest import Walker
from pytest_questwalk.walk.state import PageWalk

START_FILE = "/tmp/.questwalk-start"
START = rf"""{{ source {STATE_FILE}; cd "$PWD"; }} 2>/dev/null
PS1='\[\e[1;32m\]\u@\h\[\e[0m\]:\[\e[1;34m\]\w\[\e[0m\]\$ '
"""


def open_terminal(walker: Walker, path: Path, line: int, before: Sequence[Path]) -> None:
    text = site.read_source(path)
    if not 0 < line <= text.count("\n") + 1:
        raise QuestwalkError("the page has no such line", path, line)
    plan = site.load_plan(path, walker.root, text)
    with walker.session() as session:
        for earlier in before:
            if error := walker.walk_in(session, earlier, recorded=False).error:
                raise QuestwalkError(error)
        walk = PageWalk(page_name(path, walker.root), path, walker.root, plan, session)
        player.play(walk, _steps_before(plan.steps, line))
        machine = session.machine
        print(f"In the {machine.backend.name} sandbox, just before {path}:{line}. `exit` throws it away.")
        print("Next on the page:", visible(text.split("\n")[line - 1].strip()), flush=True)
        _hand_over(machine)


def _steps_before(steps: list[PlannedStep], line: int) -> Iterator[PlannedStep]:
    for step in steps:
        if step.lines[1] >= line:
            if commands := [command for command in step.commands if command.line < line and command.shell]:
                yield structs.replace(step, commands=commands, promise=None, must_fail=False)
            return
        yield step


def _hand_over(machine: Machine) -> None:
    machine.go_online()
    machine.shell.keep_state()
    machine.write(START_FILE, START.encode())
    columns, rows = shutil.get_terminal_size()
    terminal = machine.resident.open_terminal(["bash", "--rcfile", START_FILE, "-i"], (rows, columns))
    sources, unfinished = [terminal, sys.stdin.fileno()], b""
    with _raw_keyboard():
        while True:
            if terminal in select.select(sources, [], [])[0]:
                if not (output := os.read(terminal, 1 << 16)):
                    break
                safe, unfinished = without_side_effects(unfinished + output)
                write_all(sys.stdout.fileno(), safe)
            elif keys := os.read(sources[1], 4096):
                write_all(terminal, keys)
            else:
                write_all(terminal, b"\nexit\n")
                sources.pop()
    os.close(terminal)


@contextlib.contextmanager
def _raw_keyboard() -> Iterator[None]:
    if not sys.stdin.isatty():
        yield
        return
    saved = termios.tcgetattr(sys.stdin)
    tty.setraw(sys.stdin, termios.TCSANOW)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, saved)
