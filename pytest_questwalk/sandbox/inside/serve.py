"""The resident helper. As process 1 it cannot be killed from inside, and its end is the sandbox's end.

Most pages start it. So it and its modules take `_socket` for `socket`, and so on: the usual modules bring `re`, `enum`
and `collections` along, which would treble the start. What few pages need is imported where it is used.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import binascii
import itertools
import marshal
import os
import sys
from _json import encode_basestring_ascii
from _queue import SimpleQueue

from pytest_questwalk.sandbox.inside.mux import MESSAGE, Mux, write_all
from pytest_questwalk.sandbox.inside.procfs import network_counters, ports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

PACKAGE = "pytest_questwalk.sandbox.inside."
OWN_NAME = "/proc/self/comm"
UNLISTED_FOLDERS = {".git", "node_modules", "__pycache__", "site-packages", ".cache", ".npm"}
MAX_LISTED = 20_000
MAX_RETURNED = 128 << 20


class Helper:
    def __init__(self, mux: Mux) -> None:
        self._mux = mux
        self._numbers = itertools.count(1)

    def listen(self, port: int) -> None:
        """Carry each connection to this port out to the harness."""
        listener: Any = _socket.socket()
        listener.setsockopt(_socket.SOL_SOCKET, _socket.SO_REUSEADDR, 1)
        listener.bind(("127.0.0.1", port))
        listener.listen(128)

        def accept() -> None:
            while True:
                try:
                    self._mux.bridge(next(self._numbers), listener._accept()[0], str(port).encode())
                except (OSError, RuntimeError):
                    continue

        _thread.start_new_thread(accept, ())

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


def execute(argv: list[str], stdin: bytes, seconds: float) -> tuple[int, str]:
    import subprocess

    try:
        done = subprocess.run(argv, input=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=seconds)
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


def write(path: str, data: bytes) -> None:
    if not os.path.isdir(folder := os.path.dirname(path)):
        os.makedirs(folder, exist_ok=True)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NONBLOCK, 0o666)
    try:
        write_all(descriptor, data)
    finally:
        os.close(descriptor)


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


def load(script: bytes) -> None:
    exec(script, {"sys": sys})


def main() -> None:
    if os.access(OWN_NAME, os.W_OK):  # in Docker it is named already
        write(OWN_NAME, b"init")  # so that a page's `pkill python3` finds only its own
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    os.umask(0o022)
    _thread.stack_size(1 << 18)
    mux = Mux(lambda: os.read(0, 1 << 16), lambda data: write_all(1, data))
    helper = Helper(mux)
    offered: list[Callable[..., Any]] = [ports, network_counters, execute, read, write, files, load]
    offered += [helper.listen, helper.terminal]
    operations = {function.__name__: function for function in offered}

    requests: SimpleQueue[bytes] = SimpleQueue()
    _thread.start_new_thread(_answer, (mux, requests, operations))
    mux.send(MESSAGE, 0, b"ready")  # anything sent sooner would be lost in the buffer that read this program
    for _, _, payload in mux.frames():
        requests.put(payload)


def _answer(mux: Mux, requests: SimpleQueue[bytes], operations: dict[str, Callable[..., Any]]) -> None:
    """In a thread of its own, so that streams keep flowing during a long operation."""
    while True:
        operation, *arguments = marshal.loads(requests.get())
        try:
            module, _, name = operation.rpartition(".")
            function = getattr(sys.modules[PACKAGE + module], name) if module else operations[name]
            reply = {"result": function(*arguments)}
        except Exception as error:
            reply = {"result": None, "error": getattr(error, "strerror", None) or repr(error)}
        mux.send(MESSAGE, 0, _as_json(reply).encode())
        _reap_orphans()


def _reap_orphans() -> None:
    """They come to process 1."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return


def _as_json(value: object) -> str:
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{_as_json(key)}:{_as_json(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(_as_json, value)) + "]"
    return "null" if value is None else repr(value).lower()


def _encoded(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()
