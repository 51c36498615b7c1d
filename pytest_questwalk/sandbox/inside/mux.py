"""Requests and many byte streams over one channel. Both ends of the channel run this."""

from __future__ import annotations

import _socket
import _thread
import os
import struct
from _queue import SimpleQueue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

MESSAGE, OPEN, DATA, TAKEN = range(4)
HEADER = struct.Struct("!BII")
CHUNK = 1 << 18
MAX_FRAME = 1 << 28
MAX_UNDELIVERED = 3


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


class Stream:
    """One chunk is under way in each direction, so a stalled reader holds up nobody else."""

    def __init__(self) -> None:
        self.arrived: SimpleQueue[bytes] = SimpleQueue()
        self.taken: SimpleQueue[None] = SimpleQueue()
        self.delivered: SimpleQueue[None] = SimpleQueue()

    def note_taken(self) -> None:
        if self.taken.empty():
            self.taken.put(None)


class Mux:
    def __init__(self, receive: Callable[[], bytes], send: Callable[[bytes], object]) -> None:
        self._receive, self._send = receive, send
        self._sending = _thread.allocate_lock()
        self._ended = False
        self.streams: dict[int, Stream] = {}

    def send(self, kind: int, number: int, payload: bytes = b"") -> None:
        with self._sending:
            self._send(HEADER.pack(kind, number, len(payload)) + payload)

    def frames(self) -> Iterator[tuple[int, int, bytes]]:
        """Serve the streams, and yield the other frames, until the channel ends or breaks the rules."""
        try:
            for kind, number, payload in self._read_frames():
                if kind in (MESSAGE, OPEN):
                    yield kind, number, payload
                elif (stream := self.streams.get(number)) and kind == DATA:
                    if stream.arrived.qsize() >= MAX_UNDELIVERED:
                        return
                    stream.arrived.put(payload)
                elif stream:
                    stream.note_taken()
        except (OSError, ValueError):
            return
        finally:
            self._ended = True
            for stream in list(self.streams.values()):
                stream.note_taken()
                stream.arrived.put(b"")

    def bridge(self, number: int, descriptor: int, announce: bytes | None = None) -> None:
        """Join a socket or terminal, which is closed afterwards, to the stream of that number."""
        stream = self.streams[number] = Stream()
        if announce is not None:
            self.send(OPEN, number, announce)
        _thread.start_new_thread(self._carry, (number, stream, descriptor))

    def _read_frames(self) -> Iterator[tuple[int, int, bytes]]:
        buffer = bytearray()
        while data := self._receive():
            buffer += data
            while len(buffer) >= HEADER.size:
                kind, number, size = HEADER.unpack_from(buffer)
                end = HEADER.size + size
                if size > (MAX_FRAME if kind == MESSAGE else CHUNK):
                    return
                if len(buffer) < end:
                    break
                yield kind, number, bytes(buffer[HEADER.size : end])
                del buffer[:end]

    def _carry(self, number: int, stream: Stream, descriptor: int) -> None:
        _thread.start_new_thread(self._deliver, (number, stream, descriptor))
        _unless_closed(self._send_all_of, descriptor, number, stream)
        _unless_closed(self.send, DATA, number)
        stream.delivered.get()
        del self.streams[number]
        os.close(descriptor)

    def _send_all_of(self, descriptor: int, number: int, stream: Stream) -> None:
        while not self._ended and (data := os.read(descriptor, CHUNK)):
            self.send(DATA, number, data)
            stream.taken.get()

    def _deliver(self, number: int, stream: Stream, descriptor: int) -> None:
        while not self._ended and (data := stream.arrived.get()):
            _unless_closed(write_all, descriptor, data)  # with the reader gone, the rest is dropped
            _unless_closed(self.send, TAKEN, number)
        _unless_closed(_shut_down, descriptor, _socket.SHUT_RDWR if self._ended else _socket.SHUT_WR)
        stream.delivered.put(None)


def _shut_down(descriptor: int, how: int) -> None:
    connection = _socket.socket(fileno=descriptor)
    try:
        connection.shutdown(how)
    finally:
        connection.detach()


def _unless_closed(act: Callable[..., object], *arguments: object) -> None:
    try:
        act(*arguments)
    except OSError:
        return
