"""The filtering proxy: the only way out of a sandbox. It runs in the harness, one call per connection."""

import contextlib
import socket
import threading
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit
lazy import ssl

import h11

from pytest_questwalk.sandbox.hosts import HostRules, split_authority
from pytest_questwalk.sandbox.packages.clients import PROXY_PORT
from pytest_questwalk.sandbox.replies import CHUNK, answer
from pytest_questwalk.sandbox.traffic import Traffic

CONNECT_SECONDS = 20
IDLE_SECONDS = 300
TLS_HANDSHAKE = b"\x16"
MAX_HELLO_BYTES = 1 << 16
HOP_HEADERS = {b"host", b"connection", b"keep-alive", b"upgrade", b"proxy-connection", b"proxy-authorization"}


@dataclass(frozen=True)
class Proxy:
    rules: HostRules
    traffic: Traffic
    gateway: Callable[[socket.socket, h11.Request], bool]
    """Answers a request that is meant for a package index, and says whether it was."""

    def serve(self, client: socket.socket, port: int) -> None:
        """`port` is where the connection arrived in the sandbox."""
        with client, contextlib.suppress(OSError, ValueError, h11.ProtocolError):
            client.settimeout(IDLE_SECONDS)
            if port == PROXY_PORT:
                self._serve_request(client)
            elif (host := self.rules.forwarded_ports.get(port)) and (server := self._connect(client, host, port)):
                with server:
                    _splice(client, server)

    def _serve_request(self, client: socket.socket) -> None:
        reader = h11.Connection(h11.SERVER)
        request = _next_event(reader, client)
        if not isinstance(request, h11.Request) or self.gateway(client, request):
            return
        tunnel, target = request.method == b"CONNECT", request.target.decode()
        url = urlsplit("//" + target if tunnel else target)
        parts = split_authority(url.netloc) if tunnel or url.scheme == "http" else None
        if not parts:
            answer(client, 400, "not a request for a proxy")
            return
        host, port = parts[0], parts[1] or 80
        if not (server := self._connect(client, host, port)):
            return
        with server:
            if tunnel:
                client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
                self._tunnel(client, server, host, port, reader.trailing_data[0])
            else:
                _forward(reader, request, client, server, url.netloc)

    def _connect(self, client: socket.socket, host: str, port: int) -> socket.socket | None:
        """Connect to the very address that was checked, so a second look-up cannot change it."""
        try:
            addresses = self.rules.addresses(host, port)
            if addresses:
                self.traffic.reached_a_host = True
                return _first_that_answers(addresses, port)
        except OSError as error:
            reason = f"{host}:{port} is allowed but could not be reached ({error.strerror or error})"
            self.traffic.latest.network_error = reason
            answer(client, 502, f"cannot reach {host}")
            return None
        entry = self.rules.entry_for(host, port)
        self.traffic.latest.refused.append(entry)
        answer(client, 403, f"the sandbox may not reach {host}; allow it with --walk-allow-host {entry}")
        return None

    def _tunnel(self, client: socket.socket, server: socket.socket, host: str, port: int, early: bytes) -> None:
        """One address often serves many sites, so what goes through must be meant for the allowed one."""
        if not self.rules.is_whole_port(host, port):
            early = early or client.recv(CHUNK)
            if not early.startswith(TLS_HANDSHAKE):
                reader = h11.Connection(h11.SERVER)
                reader.receive_data(early)
                if isinstance(request := _next_event(reader, client), h11.Request):
                    _forward(reader, request, client, server, host)
                return
            early, wanted = read_hello(client, early)
            if (wanted or host).lower() != host:
                self.traffic.latest.refused.append(str(wanted))
                return
        server.sendall(early)
        _splice(client, server)


def read_hello(client: socket.socket, received: bytes) -> tuple[bytes, str | None]:
    """Read a TLS client's greeting, and let OpenSSL say which server it asks for."""
    names: list[str | None] = []
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.sni_callback = lambda _socket, name, _context: names.append(name)
    incoming = ssl.MemoryBIO()
    handshake = context.wrap_bio(incoming, ssl.MemoryBIO(), server_side=True)
    incoming.write(received)
    while True:
        try:
            handshake.do_handshake()
        except ssl.SSLError as error:  # with no certificate it cannot go past the greeting
            if names:
                return received, names[0]
            more = isinstance(error, ssl.SSLWantReadError) and len(received) < MAX_HELLO_BYTES and client.recv(CHUNK)
            if not more:
                raise
            incoming.write(more)
            received += more


def _first_that_answers(addresses: list[str], port: int) -> socket.socket:
    for address in addresses[:-1]:
        with contextlib.suppress(OSError):
            return socket.create_connection((address, port), CONNECT_SECONDS)
    return socket.create_connection((addresses[-1], port), CONNECT_SECONDS)


def _next_event(reader: h11.Connection, client: socket.socket) -> object:
    while (event := reader.next_event()) is h11.NEED_DATA:
        reader.receive_data(client.recv(CHUNK))
    return event


def _forward(
    reader: h11.Connection, request: h11.Request, client: socket.socket, server: socket.socket, authority: str
) -> None:
    """Pass on this one request under the allowed name; a second one could name another site."""
    url = urlsplit(request.target.decode())
    headers = [(name, value) for name, value in request.headers.raw_items() if name.lower() not in HOP_HEADERS]
    headers = [(b"Host", authority.encode()), (b"Connection", b"close"), *headers]
    target = (url.path or "/") + (f"?{url.query}" if url.query else "")
    writer = h11.Connection(h11.CLIENT)

    def send_request() -> None:
        with contextlib.suppress(OSError, h11.ProtocolError):
            server.sendall(writer.send(h11.Request(method=request.method, target=target, headers=headers)))
            while isinstance(event := _next_event(reader, client), h11.Data):
                server.sendall(writer.send(event))
            server.sendall(writer.send(h11.EndOfMessage()))

    server.settimeout(IDLE_SECONDS)
    threading.Thread(target=send_request, daemon=True).start()
    _copy(server, client)


def _splice(client: socket.socket, server: socket.socket) -> None:
    server.settimeout(IDLE_SECONDS)
    upward = threading.Thread(target=_copy, args=(client, server), daemon=True)
    upward.start()
    _copy(server, client)
    upward.join()


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(CHUNK):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
