"""The proxy's and the gateway's own replies. Each ends its connection."""

import io
import socket
from typing import IO
lazy from http import HTTPStatus

CHUNK = 1 << 18


def answer(client: socket.socket, status: int, text: str) -> None:
    body = f"questwalk: {text}\n".encode()
    answer_with(client, status, "text/plain", len(body), io.BytesIO(body))


def answer_with(client: socket.socket, status: int, content_type: str, size: int, body: IO[bytes] | None) -> None:
    head = (
        f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\n"
        f"Content-Type: {content_type}\r\nContent-Length: {size}\r\nConnection: close\r\n\r\n"
    )
    client.sendall(head.encode())
    while body and (chunk := body.read(CHUNK)):
        client.sendall(chunk)
