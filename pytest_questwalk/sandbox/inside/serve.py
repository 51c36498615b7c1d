"""The resident helper. As process 1 it cannot be killed from inside, and its end is the sandbox's end."""

from __future__ import annotations

import binascii
import contextlib
import itertools
import json
import os
import queue
import signal
import socket
import sys
import threading
from collections.abc import Callable

from pytest_questwalk.sandbox.inside.mux import MESSAGE, Mux, write_all
from pytest_questwalk.sandbox.inside.procfs import network_counters, ports

TYPE_CHECKING = False  # importing typing would slow the start of every sandbox
if TYPE_CHECKING:
    from typing import Any

PACKAGE = "pytest_questwalk.sandbox.inside."
UNLISTED_FOLDERS = {".git", "node_modules", "__pycache__", "site-packages", ".cache", ".npm"}
MAX_LISTED = 20_000
MAX_RETURNED = 128 << 20


class Helper:
    def __init__(self, mux: Mux) -> None:
        self._mux = mux
        self._numbers = itertools.count(1)

    def listen(self, port: int) -> None:
        """Carry each connection to this port out to the harness."""
        listener = socket.create_server(("127.0.0.1", port), backlog=128)

        def accept() -> None:
            while True:
                with contextlib.suppress(OSError, RuntimeError):
                    self._mux.bridge(next(self._numbers), listener.accept()[0].detach(), str(port).encode())

        threading.Thread(target=accept, daemon=True).start()

    def terminal(self, number: int, argv: list[str], size: list[int]) -> None:
        """Start a program on a new terminal, joined to the stream of that number."""
        import fcntl
        import struct
        import subprocess
        import termios

        outer, inner = os.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", *size, 0, 0))
        subprocess.run(["setsid", "-f", "-c", *argv], stdin=inner, stdout=inner, stderr=inner, check=True)
        os.close(inner)
        self._mux.bridge(number, outer)


def execute(argv: list[str], stdin: str, seconds: float) -> tuple[int, str]:
    import subprocess

    try:
        data = binascii.a2b_base64(stdin)
        done = subprocess.run(argv, input=data, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=seconds)
    except subprocess.TimeoutExpired:
        return 124, ""
    except OSError as error:
        return 127, _encoded(str(error).encode())
    return done.returncode, _encoded(done.stdout[:MAX_RETURNED])


def read(path: str, limit: int) -> str | None:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    with open(path, "rb") as file:
        return _encoded(file.read(limit))


def write(path: str, data: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NONBLOCK, 0o666), "wb") as file:
        file.write(binascii.a2b_base64(data))


def files(top: str) -> list[str]:
    """Paths below a folder, nearest first. A folder's ends in a slash."""
    found: list[str] = []
    for folder, folders, names in os.walk(top):
        found += [f"{folder}/{name}/" for name in folders] + [f"{folder}/{name}" for name in names]
        folders[:] = sorted(set(folders) - UNLISTED_FOLDERS)
        if len(found) > MAX_LISTED:
            break
    return [
        os.fsencode(path).decode(errors="replace") for path in sorted(found, key=lambda path: (path.count("/"), path))
    ]


def load(script: str) -> None:
    exec(script, {"sys": sys})


def main() -> None:
    with contextlib.suppress(OSError), open("/proc/self/comm", "w") as name:
        name.write("init")  # so that a page's `pkill python3` finds only its own
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.umask(0o022)
    threading.stack_size(1 << 18)
    mux = Mux(lambda: os.read(0, 1 << 16), lambda data: write_all(1, data))
    helper = Helper(mux)
    offered: list[Callable[..., Any]] = [ports, network_counters, execute, read, write, files, load]
    offered += [helper.listen, helper.terminal]
    operations = {function.__name__: function for function in offered}
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_answer, args=(mux, requests, operations), daemon=True).start()
    mux.send(MESSAGE, 0, b"ready")  # anything sent sooner would be lost in the buffer that read this program
    for _, _, payload in mux.frames():
        requests.put(payload)


def _answer(mux: Mux, requests: queue.SimpleQueue[bytes], operations: dict[str, Callable[..., Any]]) -> None:
    """In a thread of its own, so that streams keep flowing during a long operation."""
    while True:
        operation, *arguments = json.loads(requests.get())
        try:
            module, _, name = operation.rpartition(".")
            function = getattr(sys.modules[PACKAGE + module], name) if module else operations[name]
            reply = {"result": function(*arguments)}
        except Exception as error:
            reply = {"result": None, "error": getattr(error, "strerror", None) or repr(error)}
        mux.send(MESSAGE, 0, json.dumps(reply).encode())
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass  # orphans come to process 1


def _encoded(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()
