"""One sandbox and its history, shared by the pages of a chain. The sandbox starts when first needed."""

import contextlib
import shlex
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.sandbox.machine import Machine
from pytest_questwalk.sandbox.protocol import HOME, Backend, SandboxError
from pytest_questwalk.settings import Settings
from pytest_questwalk.verdict.history import History
from pytest_questwalk.walk.earlier_pages import EarlierPages
from pytest_questwalk.walk.turns import Turn
lazy from pytest_questwalk.sandbox.snapshot import Snapshot


class Session:
    def __init__(
        self, backend: Callable[[], Backend], settings: Settings, files: Path | None, earlier_pages: EarlierPages
    ) -> None:
        self.earlier_pages = earlier_pages
        self._backend, self.settings, self._files = backend, settings, files
        self.history = History()
        self.started: Machine | None = None
        self.turn: Turn | None = None
        self.drivers: dict[str, bytes] = {}
        """What was last written to each file that runs a language's code."""
        self.primed: set[str] = set()
        """The languages whose preamble has been run."""
        self._cancelled = False
        self._lock = threading.Lock()
        self._before_exercise: tuple[Snapshot, int] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.turn:
            self.turn.end()
        with self._lock:
            machine, self.started = self.started, None
        if machine:
            machine.__exit__()

    @property
    def machine(self) -> Machine:
        if not self.started and not self._cancelled:
            self.started = Machine(self._backend(), self.settings)
            if self._files:
                self.started.copy_in(self._files)
            for name, value in self.settings.values.items():
                if name.isidentifier():
                    self.started.run(f"export {name}={shlex.quote(value)}", local=True)
        if self._cancelled or not self.started:
            raise SandboxError("the walk was interrupted")
        return self.started

    @property
    def folder(self) -> str:
        return self.started.cwd if self.started else HOME

    def await_turn(self, *, runs: bool) -> None:
        """A page that `runs` something has its sandbox started meanwhile."""
        if self.turn:
            if runs:
                self.machine.shell.on_rest = self.turn.step_aside
            self.turn.wait()

    def cancel(self) -> None:
        """From any thread."""
        with self._lock:
            self._cancelled = True
            if self.started:
                self.started.kill()

    def begin_exercise(self) -> None:
        """The lesson goes on from where it was, whether or not the reader does an exercise."""
        if not self._before_exercise:
            machine = self.machine
            with contextlib.suppress(QuestwalkError):  # too much to set aside: the exercise then stays done
                self._before_exercise = Snapshot(machine), len(self.history.events)

    def end_exercise(self) -> None:
        if self._before_exercise:
            (snapshot, index), self._before_exercise = self._before_exercise, None
            with snapshot:
                snapshot.restore()
            self.history.forget_since(index)
