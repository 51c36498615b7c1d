"""A container, and one page's stay in it. See inside/keeper.py for the other end."""

import contextlib
import os
import select
import shlex
import socket
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from docker.errors import DockerException

from pytest_questwalk.sandbox import nobody, protocol
from pytest_questwalk.sandbox.engine import Engine, engine_faults, read_frame
from pytest_questwalk.sandbox.inside.mux import CHUNK, DATA, HEADER
from pytest_questwalk.sandbox.protocol import HOME

ENGINE_FAULTS = (DockerException, OSError)
START_SECONDS, CLEARING_SECONDS = 60, 10
STANDARD_ERROR = 2
EMPTIED = {HOME: 0o755, "/tmp": 0o1777}
KEEPER_VARIABLE = "QUESTWALK_KEEPER"
RUN_KEEPER = f"import os; exec(os.environ['{KEEPER_VARIABLE}'])"
ENTRY_POINT = ("python3", "-ISc", RUN_KEEPER)
END_OF_HELPER = HEADER.pack(DATA, 0, CHUNK + 1)  # too large a frame ends the helper's channel

# The engine's terminal lasts as long as the program that it started. This one gives the terminal up for each page's
# shell to take, and becomes nobody, so no page can end it. First it replaces the name files that an engine gives.
HOLD_TERMINAL = f"""import fcntl, os, signal, termios
for path, text in {protocol.NAME_FILES!a}.items():
    with open(path, "w") as file: file.write(text)
    os.chmod(path, 0o644)
os.write(os.open("/proc/self/comm", os.O_WRONLY), b"getty")
signal.signal(signal.SIGHUP, signal.SIG_IGN)
fcntl.ioctl(0, termios.TIOCNOTTY)
os.fchmod(0, 0o666)
os.setuid({nobody.ID})
print("held")
while True: signal.pause()"""
LAUNCHER = (
    f"mkdir {shlex.join(protocol.HOME_FOLDERS)}; {protocol.FURNISH_HOME};"
    f"stty rows {protocol.ROWS} cols {protocol.COLUMNS}; exec setsid -c {shlex.join(protocol.SHELL)}"
)


def keeper_program(word: bytes, doors: Sequence[str], writable: Sequence[str]) -> str:
    source = (Path(__file__).with_name("inside") / "keeper.py").read_text(encoding="utf-8")
    arguments = (word, ["sh", "-c", LAUNCHER], EMPTIED, list(doors), list(writable))
    return f"{source}\nrun({list(ENTRY_POINT[1:])!a}, *{arguments!a})"


class Container:
    def __init__(self, engine: Engine, identity: str, word: bytes) -> None:
        self._engine, self._api, self._id, self.word = engine, engine.api, identity, word
        self.spoiled = False
        self.control = engine.stream(f"/containers/{identity}/attach?stdin=1&stdout=1&stderr=1&stream=1")
        self._frames = self.control.makefile("rb")
        engine.start(identity)
        holder = ["python3", "-ISc", HOLD_TERMINAL]
        started = self._api.exec_create(identity, holder, stdin=True, tty=True, user=f"0:{nobody.ID}", workdir="/")
        self.terminal = engine.stream(f"/exec/{started['Id']}/start", {"Tty": True})
        if not (self._await_on_terminal(b"held", START_SECONDS) and self.await_empty()):
            self.let_go()
            raise ConnectionError("the image has no python3 that runs")

    def begin_page(self) -> bool:
        """False if the container has gone."""
        try:
            self.control.sendall(b"\n")
            self.terminal.sendall(b"\n" + self.word + b"?\n")
        except OSError:
            return False
        return self._await_on_terminal(self.word + b"!", START_SECONDS)

    def receive(self) -> bytes:
        while (frame := read_frame(self._frames))[0] == STANDARD_ERROR:
            self.spoiled = True
        return frame[1]

    def await_empty(self, tail: bytes = b"") -> bool:
        with contextlib.suppress(OSError):
            while not tail.endswith(self.word) and (data := self.receive()):
                tail = tail[-len(self.word) :] + data
        return tail.endswith(self.word)

    def written_bytes(self) -> int:
        with engine_faults("the Docker engine stopped answering"):
            found = self._api.containers(filters={"id": self._id}, size=True)
        return sum(container.get("SizeRw") or 0 for container in found)

    def kill(self) -> None:
        self.spoiled = True
        with contextlib.suppress(*ENGINE_FAULTS):
            self._api.kill(self._id)
        for stream in (self.control, self.terminal):
            with contextlib.suppress(OSError):
                stream.shutdown(socket.SHUT_RDWR)

    def remove(self) -> None:
        self.kill()
        self._engine.remove(self._id)
        self.let_go()

    def let_go(self) -> None:
        """The engine then closes the input of process 1, and removes the container."""
        for stream in (self._frames, self.control, self.terminal):
            stream.close()

    def _await_on_terminal(self, text: bytes, seconds: float) -> bool:
        seen, deadline, waiting = b"", time.monotonic() + seconds, select.poll()
        waiting.register(self.terminal, select.POLLIN)
        with contextlib.suppress(OSError):
            while text not in seen and waiting.poll(max(0, deadline - time.monotonic()) * 1000):
                if not (data := os.read(self.terminal.fileno(), 1 << 16)):
                    break
                seen = seen[-len(text) :] + data
        return text in seen


class Stay:
    """The sandbox of one page. Afterwards the container goes to `hand_on`, if it is as new."""

    def __init__(self, container: Container, hand_on: Callable[[Container], None]) -> None:
        self._container, self._hand_on = container, hand_on
        self.terminal = container.terminal.fileno()
        self._sending = threading.Lock()
        self._helper_runs = self._finished = self._handed_on = False
        self._emptied: bool | None = None
        self._patience = threading.Timer(CLEARING_SECONDS, self.kill)
        self._patience.daemon = True

    def complaint(self) -> str:
        return ""

    def send(self, data: bytes) -> None:
        with self._sending:
            if self._finished:
                raise BrokenPipeError
            self._helper_runs = True
            self._container.control.sendall(data)

    def receive(self) -> bytes:
        data = self._container.receive()
        if not self._finished:
            return data
        self._emptied = self._container.await_empty(data)
        return b""

    def uncapped_disk_bytes(self) -> int:
        return self._container.written_bytes()

    def kill(self) -> None:
        if not self._handed_on:
            self._container.kill()

    def finish(self) -> None:
        if self._container.spoiled:
            self.kill()
            return
        self._patience.start()
        with self._sending, contextlib.suppress(OSError):
            self._finished = True
            self._container.control.sendall(END_OF_HELPER if self._helper_runs else b"0\n")

    def close(self) -> None:
        if self._finished and not self._helper_runs:  # else the helper's reader has done this
            self._emptied = self._container.await_empty()
        self._patience.cancel()
        if self._emptied and not self._container.spoiled:
            self._handed_on = True
            self._hand_on(self._container)
        else:
            self._container.remove()
