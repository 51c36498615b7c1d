"""The harness's end of the helper that lives in the sandbox. It starts on first use; its replies are untrusted."""

import itertools
import marshal
import queue
import socket
import threading
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from pytest_questwalk.errors import QuestwalkError
from pytest_questwalk.sandbox import protocol
from pytest_questwalk.sandbox.hooks import TERMINAL_DESCRIPTOR
from pytest_questwalk.sandbox.inside.mux import MESSAGE, Mux
from pytest_questwalk.sandbox.observation import Observation
from pytest_questwalk.sandbox.protocol import Sandbox, SandboxError

PATIENCE_SECONDS = 60
MAX_STREAMS = 128
MARSHAL_VERSION = 4  # which every Python reads. Only requests use it: replies are untrusted.
FIRST_TERMINAL_STREAM = 1 << 31


class RefusedError(QuestwalkError):
    """The sandbox's system refused an operation, such as a write to a read-only folder."""


class Reply(msgspec.Struct):
    result: msgspec.Raw
    error: str | None = None


class Resident:
    def __init__(self, sandbox: Sandbox, on_connection: Callable[[socket.socket, int], None]) -> None:
        self._sandbox, self._on_connection = sandbox, on_connection
        self._mux = Mux(sandbox.receive, sandbox.send)
        self._replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._terminal_numbers = itertools.count(FIRST_TERMINAL_STREAM)
        self._reader: threading.Thread | None = None
        self._calling = threading.Lock()
        self._ended = False
        self._unsent = {"observe": ("waits", "observe"), "snapshots": ("snapshots",)}
        """Modules that most pages never need, each with the files that it takes."""

    def call[T](self, shape: type[T] | Any, operation: str, *arguments: object, seconds: float = 0) -> T:
        """`seconds` is how long the operation itself may take."""
        if (module := operation.partition(".")[0]) in self._unsent:
            self.call(None, "load", _sources(*self._unsent.pop(module)))
        with self._calling:
            try:
                self._wake()
                self._mux.send(MESSAGE, 0, marshal.dumps([operation, *arguments], MARSHAL_VERSION))
                reply = msgspec.json.decode(self._replies.get(timeout=PATIENCE_SECONDS + seconds) or b"", type=Reply)
                if reply.error is not None:
                    raise RefusedError(reply.error)
                result: T = msgspec.json.decode(reply.result, type=shape)
            except (OSError, queue.Empty, msgspec.DecodeError) as error:
                self._sandbox.kill()
                raise SandboxError("the sandbox died, or stopped answering") from error
        return result

    def look(self, shell: int) -> Observation:
        return self.call(Observation, "observe.look", shell, TERMINAL_DESCRIPTOR)

    def signal(self, name: str, *, group: int = 0, session: int = 0) -> None:
        self.call(None, "observe.send_signal", name, group, session)

    def open_terminal(self, argv: Sequence[str], size: tuple[int, int] = (protocol.ROWS, protocol.COLUMNS)) -> int:
        """Start a program on a terminal of its own. The caller closes the descriptor."""
        ours, bridged = socket.socketpair()
        number = next(self._terminal_numbers)
        with ours:
            self._mux.bridge(number, bridged.detach())
            try:
                self.call(None, "terminal", number, argv, size)
            except RefusedError as error:
                raise SandboxError(f"the sandbox could not open another terminal: {error}") from error
            return ours.detach()

    def join(self) -> None:
        """Call once the sandbox has been killed."""
        if self._reader:
            self._reader.join(PATIENCE_SECONDS)

    def _wake(self) -> None:
        if self._ended:
            raise queue.Empty
        if not self._reader:
            self._reader = threading.Thread(target=self._read, daemon=True)
            self._reader.start()
            self._sandbox.send(_program())
            if not self._replies.get(timeout=PATIENCE_SECONDS):
                raise queue.Empty

    def _read(self) -> None:
        try:
            for kind, number, payload in self._mux.frames():
                if kind == MESSAGE:
                    if self._replies.qsize() > 1:
                        raise queue.Full
                    self._replies.put(payload)
                elif len(self._mux.streams) < MAX_STREAMS and number not in self._mux.streams and payload.isdigit():
                    ours, bridged = socket.socketpair()
                    self._mux.bridge(number, bridged.detach())
                    threading.Thread(target=self._on_connection, args=(ours, int(payload)), daemon=True).start()
        except queue.Full, OSError, ValueError:
            self._sandbox.kill()
        self._ended = True
        self._replies.put(None)


@cache
def _sources(*names: str) -> bytes:
    """Those modules of `inside`, as one script."""
    folder = Path(__file__).with_name("inside")
    script = ""
    for name in names:
        full_name, source = f"{__package__}.inside.{name}", (folder / f"{name}.py").read_text(encoding="utf-8")
        script += f"module = sys.modules[{full_name!r}] = type(sys)({name!r})\nexec({source!a}, vars(module))\n"
    return script.encode()


def _program() -> bytes:
    """The helper, preceded by its length, as `AWAIT_HELPER` expects."""
    script = _sources("mux", "procfs", "serve") + b"module.main()\n"
    return b"%d\n%b" % (len(script), script)
